"""The tools and the workflow on a real Galaxy, whose jobs run inside the image. One server serves the whole file."""

import json
import subprocess
import xml.etree.ElementTree as ET

import anndata
import numpy as np
import polars as pl
import pytest
import yaml
from browser import browser_page
from galaxy_server import WRAPPERS, planemo, program, running_galaxy, wait_for
from polars.testing import assert_frame_equal
from support import methylfill, shared

pytestmark = pytest.mark.system

DATA = WRAPPERS / "test-data"
WORKFLOW = WRAPPERS / "workflows/methylfill.gxwf.yml"
TESTS = {path.stem: len(ET.parse(path).findall("tests/test")) for path in sorted(WRAPPERS.glob("methylfill_*.xml"))}
# galaxy-tool-test, but polling less often: at its own rate the server does little else than answer.
TOOL_TESTER = """
import functools
from galaxy.tool_util.verify import interactor, script
interactor.wait_on = functools.partial(interactor.wait_on, delta=3)
script.main()
"""


@pytest.fixture(scope="module")
def galaxy(tmp_path_factory):
    """Its data table offers the 27K array's annotation."""
    annotation = tmp_path_factory.mktemp("annotation")
    methylfill("annotation", "fetch", "27k", "--mirror", shared("data/annotation"), "--offline", "-o", annotation)
    with running_galaxy(tmp_path_factory.mktemp("galaxy"), annotation) as server:
        yield server


@pytest.fixture
def history(galaxy, request):
    return galaxy.new_history(request.node.name)


@pytest.fixture(scope="module")
def tool_tests(galaxy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tool-tests")
    command = [program("galaxy", "python"), "-c", TOOL_TESTER, "-u", galaxy.url, "-k", galaxy.key, "-a", galaxy.key]
    command += ["--parallel-tests", "8", "--no-history-cleanup", "--output-json", "results.json"]
    subprocess.run(command, cwd=folder, check=False)
    return [test["data"] for test in json.loads((folder / "results.json").read_text())["tests"]]


@pytest.mark.parametrize("tool", TESTS)
def test_a_tool_passes_its_own_tests_inside_the_image(tool_tests, tool):
    results = [result for result in tool_tests if result["tool_id"] == tool]
    assert len(results) == TESTS[tool] > 0
    for result in results:
        assert result["status"] == "success", json.dumps(result, indent=1)
        # A test that expects a failure also passes if no job could be made.
        assert "METHYLFILL_OFFLINE" in result["job"]["command_line"]


def test_the_workflow_passes_its_own_test(galaxy, tmp_path):
    server = ["--galaxy_url", galaxy.url, "--galaxy_admin_key", galaxy.key, "--galaxy_user_key", galaxy.key]
    planemo(tmp_path, "test", "--engine", "external_galaxy", "--no_shed_install", *server, WORKFLOW)
    assert json.loads((tmp_path / "tool_test_output.json").read_text())["summary"]["num_tests"] == 1


def test_the_workflow_gives_the_numbers_of_run(galaxy, history, tmp_path):
    colon = pl.read_parquet(shared("data/cohorts/colon.parquet"))
    half, row = colon.width // 2, pl.int_range(pl.len())
    colon[:, :half].filter(row % 7 != 0).write_parquet(tmp_path / "old.parquet")
    colon.select("probe_id", *colon.columns[half:]).filter(row % 7 != 1).write_parquet(tmp_path / "new.parquet")
    files, positions = (
        [tmp_path / "old.parquet", tmp_path / "new.parquet"],
        shared("data/annotation/human_hg38.parquet"),
    )

    steps = yaml.safe_load(WORKFLOW.read_text())
    steps["steps"]["Clocks"]["state"]["scoring"]["min_measured"] = "0"  # colon has two chromosomes, so few clock CpGs.
    workflow = galaxy.post("workflows", workflow={"yaml_content": yaml.safe_dump(steps, sort_keys=False)})
    inputs = {
        "Methylation data": galaxy.collect(history, {path.name: galaxy.upload(history, path) for path in files}),
        "Positions on this server": "site",
        "CpG positions": galaxy.upload(history, positions),
    }
    started = galaxy.post(
        f"workflows/{workflow['id']}/invocations", history_id=history, inputs=inputs, inputs_by="name"
    )
    methylfill("run", *files, "--annotation", positions, "--min-measured", 0, "--offline", "--outdir", tmp_path / "run")

    def outputs():
        invocation = galaxy.get(f"invocations/{started['id']}")
        assert invocation["state"] != "failed", invocation["messages"]
        return invocation["state"] in ("scheduled", "completed") and invocation["outputs"]

    made = wait_for(outputs, "the workflow's steps")
    assert set(made) >= set(steps["outputs"]) - {"Quality tables"}
    ours = anndata.read_h5ad(galaxy.download(made["Filled matrix"], tmp_path / "galaxy.h5ad"))
    theirs = anndata.read_h5ad(tmp_path / "run/betas.h5ad")
    assert (list(ours.obs_names), list(ours.var_names)) == (list(theirs.obs_names), list(theirs.var_names))
    assert len(np.unique(ours.layers["source"])) > 1
    np.testing.assert_array_equal(ours.X, theirs.X)
    for layer in ("source", "error"):
        np.testing.assert_array_equal(ours.layers[layer], theirs.layers[layer])
    scores = pl.read_csv(
        galaxy.download(made["Clock scores"], tmp_path / "clocks.tsv"), separator="\t", infer_schema=False
    )
    assert_frame_equal(scores, pl.read_csv(tmp_path / "run/clocks.tsv", separator="\t", infer_schema=False))
    assert scores["score"].cast(pl.Float64, strict=False).count() > 0

    shown = galaxy.finished(made["Filled matrix"])
    assert (shown["extension"], tuple(shown["metadata_shape"])) == ("h5ad", theirs.shape)


@pytest.mark.parametrize("as_collection", [True, False])
def test_samples_take_their_names_from_galaxy_unchanged(galaxy, history, tmp_path, as_collection):
    names = ['Zoë\'s "left" side', "b; $(touch made) & `ls` #end"]
    uploads = {
        name: galaxy.upload(history, DATA / file, None if as_collection else name)
        for name, file in zip(names, ("left.cov", "right.cov"), strict=True)
    }
    inputs = [galaxy.collect(history, uploads)] if as_collection else list(uploads.values())
    matrix = galaxy.run("import", history, inputs={"values": inputs})["matrix"]
    assert list(anndata.read_h5ad(galaxy.download(matrix, tmp_path / "betas.h5ad")).obs_names) == names
    command = galaxy.get(f"jobs/{galaxy.finished(matrix)['creating_job']}", full=True)["command_line"]
    assert "left" not in command
    assert "touch" not in command


def test_the_sites_annotation_is_the_default(galaxy, history, tmp_path):
    sample = galaxy.upload(history, shared("data/native/horvath_single_sample_27k.csv"))
    cpgs = galaxy.run("annotate", history, inputs={"values": [sample]})["cpgs"]
    table = pl.read_csv(galaxy.download(cpgs, tmp_path / "cpgs.tsv"), separator="\t", null_values="NA")
    assert table["pos"].count() > 0.99 * table.height > 20_000
    assert "Island" in table["relation"]


def test_a_user_runs_the_form_and_reads_the_report(galaxy):
    with browser_page() as page:
        page.set_default_timeout(300_000)
        page.goto(galaxy.url)
        history = page.request.get(f"{galaxy.url}/history/current_history_json").json()["id"]
        galaxy.finished(galaxy.upload(history, DATA / "one_sample.csv"))
        page.goto(f"{galaxy.url}/?tool_id=methylfill_run")
        page.locator("#execute").first.click()

        def report():
            contents = galaxy.get(f"histories/{history}/contents")
            return next((dataset for dataset in contents if dataset.get("extension") == "html"), None)

        page.goto(f"{galaxy.url}/datasets/{galaxy.finished(wait_for(report, 'the job'))['id']}/display/?preview=True")
        assert "hannum" in page.inner_text("body")
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert widths
        assert all(widths)
