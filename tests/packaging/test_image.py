"""The image, where a cluster is least kind to it."""

import os
import subprocess

import anndata
import numpy as np
import pytest
from images import built_image
from support import ROOT

from methylfill import __version__

pytestmark = pytest.mark.system

STRANGER = "54321:54321"


def confined(*command, options=()):
    """Run as a user whom the image does not know, with a read-only root, no home and no network."""
    image = built_image()
    podman = ["podman", "run", "--rm", "--pull=never", "--network=none", "--read-only", "--passwd=false"]
    podman += ["--user", STRANGER, "--env", "HOME=/nonexistent", *options, image.name]
    done = subprocess.run([*podman, *command], env=os.environ | image.environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_the_whole_run_works_confined_with_keras_and_multiqc(tmp_path):
    tmp_path.chmod(0o777)
    mounts = ["--volume", f"{ROOT}/galaxy/test-data:/data:ro", "--volume", f"{tmp_path}:/job", "--workdir", "/job"]
    run = "methylfill run /data/platform?.tsv --annotation /data/annotation.tsv --offline --outdir ."
    multiqc = "multiqc --no-version-check --no-ai --strict multiqc"
    done = confined("sh", "-c", f"{run} --method morel-dnn --epochs 2 && {multiqc}", options=mounts)

    assert "with morel-dnn" in done.stderr
    assert not np.isnan(anndata.read_h5ad(tmp_path / "betas.h5ad").X).any()
    assert (tmp_path / "report.html").stat().st_uid == 54321
    assert "sim01" in (tmp_path / "multiqc_report.html").read_text(encoding="utf-8")


def test_nothing_is_compiled_at_run_time():
    imports = "import methylfill.cli.main, methylfill.filling.fill, methylfill.reporting.page, sklearn.svm"
    trace = confined("python3", "-v", "-c", imports).stderr.splitlines()
    loaded = [line for line in trace if line.startswith("# code object from")]
    assert any("methylfill/filling/" in line for line in loaded)
    assert [line for line in loaded if not line.endswith(".pyc'")] == []


def test_it_has_what_the_pipeline_calls_and_no_copy_of_the_checkout():
    scripts = " ".join(script.name for script in ROOT.glob("bin/*.py"))
    check = f"for name in ps {scripts}; do command -v $name >/dev/null || exit 1; done; test ! -e /src"
    assert confined("sh", "-ec", f"{check}; methylfill --version").stdout == f"methylfill {__version__}\n"
