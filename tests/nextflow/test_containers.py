"""Every process inside the image, under Apptainer and under Podman, with one launch on Slurm."""

import shutil
from pathlib import Path

import polars as pl
import pytest
import slurm
from images import built_image
from pipeline import EXAMPLE, assert_same_results, config, nextflow, pipeline
from proxy import mirror_behind_proxy, small_mirror
from support import ROOT, methylfill

from methylfill.formats.h5ad.storage import read_h5ad

pytestmark = pytest.mark.system

# CI runners lack a capability that Apptainer asks for by default, and no image may be pulled.
SITE = """
apptainer.runOptions = '--no-privs'
podman.runOptions = '--pull=never'
process.resourceLimits = [cpus: 1, memory: 3.GB]
"""
CLUSTER = """
process.scratch = true
process.stageInMode = 'copy'
executor.pollInterval = '500ms'
"""


def assert_ran_inside(launch, engine, image):
    for workdir in launch.tasks["workdir"]:
        wrapper = Path(workdir, ".command.run").read_text()
        assert f"{engine} {'exec' if engine == 'apptainer' else 'run'}" in wrapper
        assert (image.sif.name if engine == "apptainer" else image.name) in wrapper


@pytest.fixture
def common(tmp_path):
    data = tmp_path / "Zoë's data" / 'a "b" & c.tsv'
    data.parent.mkdir()
    shutil.copy(EXAMPLE / "betas.tsv", data)
    return ["--input", data, "--samples", EXAMPLE / "samples.tsv", "--clocks", "hannum"]


@pytest.fixture
def behind_proxy(tmp_path):
    """The arguments and the environment of a launch that must download its annotation."""
    with mirror_behind_proxy(small_mirror(tmp_path / "mirror"), tmp_path) as (mirror, environment):
        yield ["--mirror", mirror, "--platforms", "27k"], environment


def assert_downloaded(launch):
    assert read_h5ad(launch.outdir / "betas.h5ad").cpgs["pos"].count() > 0
    [workdir] = launch.tasks.filter(stage="annotation_fetch")["workdir"]
    assert list(Path(workdir).glob("annotation/resources/*Saliva*"))
    assert not any("secret-word" in path.read_text() for path in Path(workdir).glob(".command.*"))


def test_a_cluster_fills_each_kind_under_apptainer_behind_a_proxy(common, behind_proxy, tmp_path):
    image, (download, network) = built_image(), behind_proxy
    common += ["-profile", "apptainer,slurm", *config(tmp_path, SITE + CLUSTER), *download, "--task_per_kind"]
    common += ["--method", "morel-dnn", "--epochs", 2, "--self_check", "false"]
    with slurm.cluster() as pointer:
        launch = pipeline(tmp_path, *common, env=image.environment | pointer | network)
    assert read_h5ad(launch.outdir / "betas.h5ad").record["stages"]["block"]["method"] == "morel-dnn"
    assert sorted(launch.tasks["native_id"].cast(pl.Int32)) == list(range(1, launch.tasks.height + 1))
    assert launch.stages() == ["annotation_fetch", "check_launch", "morel", "multiqc", "osmi", "run", "sporadic"]
    assert_downloaded(launch)
    assert_ran_inside(launch, "apptainer", image)


def test_shards_under_podman_behind_a_proxy_give_the_numbers_of_the_host(common, behind_proxy, tmp_path):
    image, (download, network) = built_image(), behind_proxy
    methylfill("annotation", "fetch", "27k", "--mirror", tmp_path / "mirror", "--offline", "-o", tmp_path / "27k")
    methylfill("run", *common[1:], "--annotation-dir", tmp_path / "27k", "--offline", "-o", tmp_path / "host")
    # Podman would otherwise pass the proxy on by itself, which Docker does not.
    site = config(tmp_path, SITE.replace("--pull=never", "--pull=never --network=host --http-proxy=false"))
    common += ["-profile", "podman", *site, *download, "--multiqc", "false", "--shards", 2, "--image", image.name]
    launch = pipeline(tmp_path, *common, env=image.environment | network)
    assert launch.stages().count("shard_fill") == 2
    assert_same_results(launch.outdir, tmp_path / "host")
    assert_downloaded(launch)
    assert_ran_inside(launch, "podman", image)


def test_one_task_runs_in_the_sif_that_is_named(common, tmp_path):
    image = built_image()
    common += ["-profile", "apptainer", *config(tmp_path, SITE), "--offline", "--multiqc", "false", "--one_task"]
    environment = image.environment | {"NXF_APPTAINER_CACHEDIR": str(tmp_path)}  # So only --image finds the SIF.
    launch = pipeline(tmp_path, *common, "--image", image.sif, env=environment)
    assert launch.stages() == ["check_launch", "run"]
    assert read_h5ad(launch.outdir / "betas.h5ad").record["stages"]["block"]["method"] == "boost"
    assert_ran_inside(launch, "apptainer", image)


def test_another_pipeline_includes_the_workflow_and_a_module(tmp_path):
    image = built_image()
    arguments = ["run", ROOT / "examples/include/main.nf", "-with-podman", image.name, *config(tmp_path, SITE)]
    output = nextflow(tmp_path, *arguments, env=image.environment)
    made = dict(line.split(": ") for line in output.splitlines() if line.startswith(("Clock scores", "Standard err")))
    assert set(pl.read_csv(made["Clock scores"], separator="\t")["clock"]) == {"horvath2013", "hannum"}
    assert 0 < pl.read_csv(made["Standard errors"], separator="\t", null_values="NA")["sim01"].max() < 0.5
    assert f"{ROOT}/bin" not in Path(made["Clock scores"]).with_name(".command.run").read_text()


def test_the_other_modules_run_by_themselves_unless_switched_off(tmp_path):
    image = built_image()
    site = config(tmp_path, SITE + "process { withName: METHYLFILL_REFERENCE_BUILD { ext.when = false } }")
    script = Path(__file__).with_name("modules.nf")
    output = nextflow(tmp_path, "run", script, "-with-apptainer", image.sif, *site, env=image.environment)
    lines = [line.removeprefix("Emitted ").split(": ") for line in output.splitlines() if line.startswith("Emitted")]
    emitted = {name: files.split("/") for name, files in lines}
    assert emitted["annotation"] == ["Zoë's cohort.tsv"]
    assert emitted["html"] == ["Zoë's cohort.html"]
    assert emitted["ranking"] == ["ranking.tsv"]
    assert {"age_acceleration.tsv", "age_accuracy.tsv"} <= set(emitted["ages"])
    assert {"gaps.tsv", "warnings.tsv"} <= set(emitted["tables"])
    assert "methylfill_stats_mqc.json" in emitted["multiqc"]
    assert "panel" not in emitted
