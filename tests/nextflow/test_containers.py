"""Every process inside the image, under Apptainer and under Podman, with one launch on Slurm."""

import shutil
from contextlib import nullcontext
from pathlib import Path

import anndata
import numpy as np
import polars as pl
import pytest
import slurm
from images import built_image
from pipeline import EXAMPLE, assert_same_results, config, nextflow, pipeline
from support import ROOT, shared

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
ENGINES = ["apptainer", "podman"]
MODULES = {path.name for path in (ROOT / "modules/local").iterdir()}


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
    return ["--input", data, "--samples", EXAMPLE / "samples.tsv", "--offline", "--clocks", "hannum"]


@pytest.mark.parametrize("engine", ENGINES)
def test_every_stage_runs_in_the_image(engine, common, tmp_path):
    image, mirror = built_image(), shared("data/annotation")
    on_cluster = engine == "apptainer"
    with slurm.cluster() if on_cluster else nullcontext({}) as pointer:
        staged = pipeline(
            tmp_path,
            *common,
            *["-profile", f"{engine},slurm" if on_cluster else engine],
            *config(tmp_path, SITE + CLUSTER * on_cluster),
            *[
                "--mirror",
                mirror,
                "--platforms",
                "27k",
                "--method",
                "morel-dnn",
                "--epochs",
                2,
                "--self_check",
                "false",
            ],
            env=image.environment | pointer,
        )
    filled = read_h5ad(staged.outdir / "betas.h5ad")
    assert filled.meta["stages"]["block"]["method"] == "morel-dnn"
    assert filled.cpgs["pos"].count() > 0
    if on_cluster:
        assert sorted(staged.tasks["native_id"].cast(pl.Int32)) == list(range(1, staged.tasks.height + 1))
    assert set(staged.stages()) == MODULES - {"run", "shard_split", "shard_fill", "shard_gather"}
    assert_ran_inside(staged, engine, image)


@pytest.mark.parametrize("engine", ENGINES)
def test_shards_and_one_task_agree_in_the_image(engine, common, tmp_path):
    image = built_image()
    common += ["-profile", engine, *config(tmp_path, SITE), "--annotation", EXAMPLE / "annotation.tsv"]
    common += ["--multiqc", "false", "--tsv", "false", "--image", image.sif if engine == "apptainer" else image.name]
    environment = image.environment | {"NXF_APPTAINER_CACHEDIR": str(tmp_path)}  # So only --image finds the SIF.
    sharded = pipeline(tmp_path, *common, "--shards", 2, outdir="sharded", env=environment)
    whole = pipeline(tmp_path, *common, "--one_task", outdir="whole", env=environment)
    assert sharded.stages().count("shard_fill") == 2
    assert whole.stages() == ["run"]
    assert_same_results(sharded.outdir, whole.outdir)
    assert np.isfinite(anndata.read_h5ad(whole.outdir / "betas.h5ad").X).mean() > 0.99
    for launch in (sharded, whole):
        assert_ran_inside(launch, engine, image)


def test_another_pipeline_includes_the_workflow_and_a_module(tmp_path):
    image = built_image()
    arguments = ["run", ROOT / "examples/include/main.nf", "-with-podman", image.name, *config(tmp_path, SITE)]
    output = nextflow(tmp_path, *arguments, env=image.environment)
    made = dict(line.split(": ") for line in output.splitlines() if line.startswith(("Clock scores", "Standard err")))
    assert set(pl.read_csv(made["Clock scores"], separator="\t")["clock"]) == {"horvath2013", "hannum"}
    assert 0 < pl.read_csv(made["Standard errors"], separator="\t", null_values="NA")["sim01"].max() < 0.5
    assert f"{ROOT}/bin" not in Path(made["Clock scores"]).with_name(".command.run").read_text()
