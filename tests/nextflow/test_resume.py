"""A run that is killed, resumed, and resumed again with other clocks."""

import os
import signal
import time

import pytest
from pipeline import EXAMPLE, NO_TYPE_DETECTION, TIMEOUT, assert_same_results, config, pipeline, read_table, start
from support import ROOT, methylfill

pytestmark = pytest.mark.system

OPTIONS = {"seed": 3, "max_error": 0.2, "max_sample_missing": 0.9, "min_measured": 0.5}
ARGUMENTS = ["-profile", "test", "--multiqc", "false", "--one_task", "false", "--task_per_kind"]
ARGUMENTS += [word for name, value in OPTIONS.items() for word in (f"--{name}", value)]
# MOREL waits for as long as `hold` exists. OSMI's first attempt ends as one that ran out of memory does.
SITE = """
executor.memory = 16.GB
process {
    resourceLimits = [cpus: 1, memory: 16.GB]
    withName: METHYLFILL_MOREL {
        beforeScript = 'touch FOLDER/reached; while [ -e FOLDER/hold ]; do sleep 0.1; done'
    }
    withName: METHYLFILL_OSMI {
        beforeScript = { task.attempt == 1 ? 'exit 137' : '' }
    }
}
"""


def test_resume_finishes_a_killed_run_and_repeats_only_what_changed(tmp_path):
    arguments = [*ARGUMENTS, *config(tmp_path, SITE.replace("FOLDER", str(tmp_path)))]
    (tmp_path / "hold").touch()
    with start(tmp_path, "run", ROOT, "--outdir", "results", *arguments, start_new_session=True) as first:
        deadline = time.monotonic() + TIMEOUT
        while not (tmp_path / "reached").exists() and first.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
        assert first.poll() is None, first.stdout.read()
        os.killpg(first.pid, signal.SIGKILL)
    (tmp_path / "hold").unlink()
    assert not (tmp_path / "results/betas.h5ad").exists()

    resumed = pipeline(tmp_path, *arguments, "-resume")
    assert {"check_launch", "sporadic"} == set(resumed.stages(status="CACHED"))
    assert resumed.tasks.filter(stage="osmi")["status", "memory"].rows() == [("FAILED", "8 GB"), ("COMPLETED", "16 GB")]
    methylfill(
        *[
            "run",
            EXAMPLE / "betas.tsv",
            "--samples",
            EXAMPLE / "samples.tsv",
            "--annotation",
            EXAMPLE / "annotation.tsv",
        ],
        *[word for name, value in OPTIONS.items() for word in (f"--{name.replace('_', '-')}", value)],
        *["--offline", "--outdir", tmp_path / "expected"],
    )
    assert_same_results(resumed.outdir, tmp_path / "expected")

    # The filling stays cached only if the parameters mean the same with type detection off.
    changed = pipeline(tmp_path, *arguments, "--clocks", "hannum", "--tsv", "false", "-resume", env=NO_TYPE_DETECTION)
    assert changed.stages(status="COMPLETED") == ["check_launch", "run"]
    assert changed.stages(status="CACHED") == ["morel", "osmi", "sporadic"]
    assert set(read_table(changed.outdir / "clocks.tsv")["clock"]) == {"hannum"}
    assert not (changed.outdir / "betas.tsv.gz").exists()
    assert read_table(changed.outdir / "status.tsv")["status"].to_list() == ["completed"]
