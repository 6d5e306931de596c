"""Run the pipeline in real Nextflow, and compare what it publishes with what `methylfill run` writes."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import polars as pl
import pytest
from comparing import assert_same_matrix, assert_same_table
from support import ROOT

EXAMPLE = ROOT / "assets/example"
TIMEOUT = 1500
PIPELINE_ONLY = ("pipeline_info/", "status.tsv", "multiqc/multiqc_")
# As from Nextflow 26.04, where every parameter arrives as text.
NO_TYPE_DETECTION = {"NXF_DISABLE_PARAMS_TYPE_DETECTION": "true"}


def environment(folder, extra=None):
    merged = os.environ | (extra or {})
    path = os.pathsep.join([str(Path(sys.executable).parent), str(ROOT / ".tools/bin"), merged["PATH"]])
    if not shutil.which("nextflow", path=path):
        pytest.skip("Nextflow is absent; scripts/install_nextflow.sh installs it")
    fixed = {"PATH": path, "NXF_OFFLINE": "true", "NXF_ANSI_LOG": "false", "XDG_CACHE_HOME": str(folder / "cache")}
    return {name: value for name, value in merged.items() if not name.startswith("METHYLFILL_")} | fixed


def start(folder, *arguments, env=None, **options):
    return subprocess.Popen(
        ["nextflow", *map(str, arguments)],
        cwd=folder,
        env=environment(folder, env),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )


def nextflow(folder, *arguments, env=None, succeeds=True):
    """Everything that Nextflow printed."""
    with start(folder, *arguments, env=env) as process:
        try:
            output, _ = process.communicate(timeout=TIMEOUT)
        finally:
            process.terminate()
    assert (process.returncode == 0) == succeeds, output
    return output


@dataclass(frozen=True)
class Launch:
    output: str
    outdir: Path
    tasks: pl.DataFrame  # The trace, with each task's `stage`.

    def stages(self, **equal):
        return sorted(self.tasks.filter(True, **equal)["stage"])


def pipeline(folder, *arguments, outdir="results", **options):
    output = nextflow(folder, "run", ROOT, "--outdir", outdir, *arguments, **options)
    trace = read_table(max((folder / outdir).glob("pipeline_info/execution_trace_*.txt")))
    stage = pl.col("process").str.extract(r"(?:METHYLFILL_|:)(\w+)$").str.strip_prefix("METHYLFILL_").str.to_lowercase()
    return Launch(output, folder / outdir, trace.with_columns(stage=stage))


def config(folder, text):
    """The arguments that add this text to the configuration."""
    (folder / "site.config").write_text(text)
    return ["-c", folder / "site.config"]


def read_table(path):
    return pl.read_csv(path, separator="\t", infer_schema=False)


def files_in(folder):
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in names if not name.startswith(PIPELINE_ONLY))


def assert_same_results(published, expected):
    assert files_in(published) == files_in(expected)
    assert_same_matrix(published / "betas.h5ad", expected / "betas.h5ad")
    for name in files_in(expected):
        if name.endswith((".tsv", ".tsv.gz")):
            assert_same_table(published / name, expected / name)
