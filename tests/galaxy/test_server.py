"""The tools and the workflow on a real Galaxy, whose jobs run inside the image. One server serves the whole file."""

import json
import re
import subprocess
import tarfile
import xml.etree.ElementTree as ET
import zipfile

import anndata
import numpy as np
import polars as pl
import pytest
import yaml
from browser import browser_page
from comparing import assert_same_matrix, assert_same_table
from galaxy_server import WRAPPERS, planemo, program, running_galaxy, wait_for
from playwright.sync_api import expect
from proxy import small_mirror
from support import ROOT, methylfill, shared

pytestmark = pytest.mark.system

PATIENCE_MS = 300_000
DATA = WRAPPERS / "test-data"
WORKFLOW = WRAPPERS / "workflows/methylfill.gxwf.yml"
TESTS = {
    f"methylfill_{macro.get('name').removesuffix('_tests')}": len(macro.findall("test"))
    for macro in ET.parse(WRAPPERS / "tests.xml").getroot()
    if macro.get("name").endswith("_tests")
}
# galaxy-tool-test, but polling less often: at its own rate the server does little else than answer.
TOOL_TESTER = """
import functools
from galaxy.tool_util.verify import interactor, script
interactor.wait_on = functools.partial(interactor.wait_on, delta=3)
script.main()
"""


@pytest.fixture(scope="module")
def annotation(tmp_path_factory):
    """The 27K array's, and one downloaded profile of the atlas."""
    folder, mirror = tmp_path_factory.mktemp("annotation"), small_mirror(tmp_path_factory.mktemp("mirror"))
    methylfill("annotation", "fetch", "27k", "--mirror", mirror, "--offline", "-o", folder)
    return folder


@pytest.fixture(scope="module")
def galaxy(tmp_path_factory, annotation):
    with running_galaxy(tmp_path_factory.mktemp("galaxy"), annotation, allowlist="methylfill_run") as server:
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


def test_the_workflow_gives_the_numbers_of_run(galaxy, annotation, history, tmp_path):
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
    steps["steps"]["Clocks"]["state"]["clocks_choice"] = {"clocks": "some", "clocks_some": ["horvath2013"]}
    workflow = galaxy.post("workflows", workflow={"yaml_content": yaml.safe_dump(steps, sort_keys=False)})
    inputs = {
        "Methylation data": galaxy.collect(history, {path.name: galaxy.upload(history, path) for path in files}),
        "Positions on this server": "site",
        "CpG positions": galaxy.upload(history, positions),
    }
    started = galaxy.post(
        f"workflows/{workflow['id']}/invocations", history_id=history, inputs=inputs, inputs_by="name"
    )
    options = [
        "--annotation",
        positions,
        "--annotation-dir",
        annotation,
        "--min-measured",
        0,
        "--clocks",
        "horvath2013",
    ]
    methylfill("run", *files, *options, "--offline", "--outdir", tmp_path / "run")

    def outputs():
        invocation = galaxy.get(f"invocations/{started['id']}")
        assert invocation["state"] != "failed", invocation["messages"]
        return invocation["state"] in ("scheduled", "completed") and invocation["outputs"]

    made = wait_for(outputs, "the workflow's steps")
    assert set(made) >= set(steps["outputs"]) - {"Quality tables"}
    assert_same_matrix(galaxy.download(made["Filled matrix"], tmp_path / "galaxy.h5ad"), tmp_path / "run/betas.h5ad")
    theirs = anndata.read_h5ad(tmp_path / "run/betas.h5ad")
    assert len(np.unique(theirs.layers["source"])) > 1
    scores = galaxy.download(made["Clock scores"], tmp_path / "clocks.tsv")
    assert_same_table(scores, tmp_path / "run/clocks.tsv", ignoring=["note"])  # Its words are the form's.
    assert pl.read_csv(scores, separator="\t", null_values="NA")["score"].count() > 0

    shown = galaxy.finished(made["Filled matrix"])
    assert (shown["extension"], tuple(shown["metadata_shape"])) == ("h5ad", theirs.shape)


def test_the_workflow_opens_cleanly_with_the_servers_positions_and_no_data_chosen(galaxy, history):
    galaxy.collect(history, {"results": galaxy.upload(history, DATA / "clocks.tsv")})
    workflow = galaxy.post("workflows", workflow={"yaml_content": WORKFLOW.read_text()})
    download = f"workflows/{workflow['id']}/download"
    editor = galaxy.get(download, style="editor")
    assert editor["upgrade_messages"] == {}
    for step in editor["steps"].values():
        assert set(step["input_connections"]) <= {field["name"] for field in step["inputs"]}, step["label"]
    steps = galaxy.get(download, style="run", history_id=history)["steps"]
    fields = {step["step_label"]: step["inputs"][0] for step in steps}
    assert (fields["Methylation data"]["value"], fields["Methylation data"]["optional"]) == (None, True)
    assert fields["Positions on this server"]["options"][0][1] == "site"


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


def test_annotate_fails_where_it_has_no_positions(galaxy, history):
    data = {"values": [galaxy.upload(history, DATA / "one_sample.csv")]}
    failed = galaxy.ended(galaxy.run("annotate", history, inputs=data, annotation_dir="none")["cpgs"])
    assert failed["state"] == "error"
    assert failed["misc_info"].strip().startswith("Fill in “Your own CpG positions”")


def test_a_target_platform_comes_from_the_servers_positions(galaxy, history, tmp_path):
    cut = tmp_path / "cut.csv"
    cut.write_text("".join(shared("data/native/horvath_single_sample_27k.csv").read_text().splitlines(True)[:2000]))
    data = {"values": [galaxy.upload(history, cut)]}
    known, absent = (
        galaxy.run("import", history, inputs=data, **{"target_choice|target": name}) for name in ("27k", "msa")
    )
    assert anndata.read_h5ad(galaxy.download(known["matrix"], tmp_path / "27k.h5ad")).n_vars == 27_578
    assert galaxy.ended(absent["matrix"])["misc_info"].strip().startswith("Choose “CpG positions on this server”")


def test_the_filled_table_does_not_come_back_as_measured(galaxy, history, tmp_path):
    data = {"values": [galaxy.upload(history, DATA / name) for name in ("platform1.tsv", "platform2.tsv")]}
    made = galaxy.run("run", history, inputs=data, trait="age", samples=galaxy.upload(history, DATA / "samples.tsv"))
    exported = galaxy.run("export", history, inputs={"values": [{"src": "hda", "id": made["matrix"]["id"]}]})
    source = anndata.read_h5ad(galaxy.download(made["matrix"], tmp_path / "filled.h5ad")).layers["source"]
    assert len(np.unique(source)) > 1
    assert galaxy.finished(made["cpg_tests"])["metadata_data_lines"] >= 300
    for table in (made["table"], exported["table"]):
        again = galaxy.run("import", history, inputs={"values": [{"src": "hda", "id": table["id"]}]})["matrix"]
        read_back = anndata.read_h5ad(galaxy.download(again, tmp_path / "again.h5ad"))
        np.testing.assert_array_equal(read_back.layers["source"], source)

    # A download leaves the marks behind.
    uploaded = galaxy.upload(history, galaxy.download(made["table"], tmp_path / "table.tsv.gz"))
    refused = galaxy.ended(galaxy.run("import", history, inputs={"values": [uploaded]})["matrix"])
    assert refused["state"] == "error"
    assert "Filled matrix" in refused["misc_info"]


def test_a_collection_of_idats_gives_a_report(galaxy, history, tmp_path):
    # Galaxy's collection builder cuts the extensions off.
    idats = {
        path.name.partition(".")[0]: galaxy.upload(history, path) for path in shared("data/idat").glob("*.idat.gz")
    }
    made = galaxy.run("run", history, inputs={"values": [galaxy.collect(history, dict(sorted(idats.items())))]})
    filled = anndata.read_h5ad(galaxy.download(made["matrix"], tmp_path / "filled.h5ad"))
    assert list(filled.obs_names) == [f"5318317007_{position}" for position in "ABC"]
    assert filled.n_vars >= 27_578
    assert "5318317007_C" in galaxy.download(made["report"], tmp_path / "report.html").read_text()


def test_an_r_file_is_imported(galaxy, history, tmp_path):
    data = {"values": [galaxy.upload(history, shared("data/idat/MsetEx.sub.rda"))]}
    matrix = galaxy.run("import", history, inputs=data, annotation_dir="none")["matrix"]
    assert anndata.read_h5ad(galaxy.download(matrix, tmp_path / "minfi.h5ad")).shape == (6, 600)


def test_no_form_preselects_a_dataset_and_every_upload_is_offered(galaxy, history, tmp_path):
    betas = pl.read_csv(DATA / "one_sample.csv")
    betas.write_parquet(tmp_path / "betas.parquet")
    betas.write_csv(tmp_path / "semicolons.txt", separator=";")
    betas.to_pandas().to_excel(tmp_path / "betas.xlsx", index=False)
    with tarfile.open(tmp_path / "GSE1_RAW.tar", "w") as archive:
        archive.add(DATA / "left.cov", "left.cov")
    files = [DATA / name for name in ("filled.h5ad", "left.cov", "one_sample.csv", "platform1.tsv")]
    files += [*tmp_path.iterdir(), shared("data/idat/MsetEx.sub.rda"), shared("data/idat/5318317007_A_Grn.idat.gz")]
    uploads = {galaxy.finished(upload)["id"] for upload in [galaxy.upload(history, path) for path in files]}

    for tool in ("run", "clocks"):  # test_forms.py checks that the others have the same fields.
        form = galaxy.get(f"tools/methylfill_{tool}/build", history_id=history)
        assert {field["name"]: field["value"] for field in dataset_fields(form["inputs"]) if field["value"]} == {}
        assert {offered["id"] for offered in form["inputs"][0]["options"]["hda"]} == uploads
        assert "inputs" in form["errors"]  # Galaxy starts no job until the user has chosen.


def dataset_fields(fields):
    """With those in sections, and those that a choice reveals."""
    for field in fields:
        yield from (
            [field] if field.get("type") == "data" else dataset_fields(field.get("cases") or field.get("inputs", []))
        )


class Visitor:
    """A user at a browser, in a history of their own."""

    def __init__(self, galaxy, page):
        self.galaxy, self.page = galaxy, page
        page.set_default_timeout(PATIENCE_MS)
        page.goto(galaxy.url)
        self.history = page.request.get(f"{galaxy.url}/history/create_new_current").json()["id"]
        page.reload()

    def datasets(self, title=""):
        contents = self.galaxy.get(f"histories/{self.history}/contents")
        return [item for item in contents if item["name"].startswith(title)]

    def upload(self, *paths):
        self.page.locator("#activity-upload").click()
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Choose local file").click()
        chooser.value.set_files(paths)
        self.page.get_by_role("button", name="Start").click()
        wait_for(lambda: len(self.datasets()) == len(paths), "the uploads")
        for dataset in self.datasets():
            self.galaxy.finished(dataset)
        self.page.locator("#btn-close:visible").click()

    def open_form(self, tool):
        self.page.get_by_role("link", name=f"methylfill {tool} ").first.click()
        expect(self.page.locator("#execute").first).to_be_disabled(timeout=PATIENCE_MS)  # It has no data yet.

    def field(self, label):
        return self.page.locator(".ui-form-element", has=self.page.get_by_text(label, exact=True))

    def choose(self, label, dataset):
        self.field(label).locator(".multiselect").click()
        with self.page.expect_response("**/build"):
            self.field(label).locator(".multiselect__option", has_text=dataset).first.click()
        self.page.keyboard.press("Escape")

    def press_run(self, title):
        """Gives the new dataset of this title, once its job has ended."""
        before = len(self.datasets(title))
        self.page.locator("#execute").first.click()
        return self.galaxy.ended(wait_for(lambda: self.datasets(title)[before:], "the job")[0])

    def in_history(self, dataset):
        return self.page.locator(f"#dataset-{dataset['id']}")

    def press_eye(self, dataset):
        """While the history still shows it as running, the eye leads to its details."""
        self.in_history(dataset).and_(self.page.locator("[data-state=ok]")).locator(".display-btn").click()

    def read_page(self, dataset):
        self.press_eye(dataset)
        body = self.page.frame_locator(f"iframe[src*='{dataset['id']}']").locator("body")
        expect(body).to_contain_text("Made by methylfill", timeout=PATIENCE_MS)
        return body


@pytest.fixture
def visitor(galaxy):
    with browser_page(viewport={"width": 1400, "height": 1000}) as page:
        yield Visitor(galaxy, page)


def test_a_user_follows_the_first_tutorial_and_goes_on(visitor, tmp_path):
    page, tutorial = visitor.page, (ROOT / "docs/tutorials/one-sample.md").read_text(encoding="utf-8")
    methylfill(*re.search("^methylfill (simulate .*)", tutorial, re.MULTILINE)[1].split(), "--outdir", tmp_path)
    choices = re.findall(r"`(\w+\.tsv)` as \*([^*]+)\*", " ".join(tutorial.split()))
    assert len(choices) == 3
    visitor.upload(*(tmp_path / file for file, _ in choices))
    visitor.open_form("run")
    for file, label in choices:
        visitor.choose(label, file)
    visitor.press_eye(visitor.press_run("Summary and warnings"))
    age = page.get_by_text(re.compile("^hannum: ")).inner_text().split()[1]
    assert float(age) == pytest.approx(81.3, abs=5)

    report = visitor.read_page(*visitor.datasets("Report"))
    assert age in report.inner_text()
    assert not re.search(r"--[a-z]|Download", report.inner_text())
    widths = report.evaluate("() => [...document.images].map(image => image.naturalWidth)")
    assert widths
    assert all(widths)
    assert any(item["name"].endswith("Cell fractions") for item in visitor.datasets())

    # The server has not allowed this tool's HTML, so Galaxy shows its source.
    visitor.open_form("report")
    visitor.choose("Methylation data", "Filled matrix")
    visitor.choose("Clock scores", "Clock scores")
    unshown = visitor.press_run("Report")
    source = visitor.read_page(unshown).inner_text()
    assert "Download" in source[:300]
    assert f"hannum: {age} years" in source[: source.index("<style>")]
    visitor.in_history(unshown).locator(".content-title").click()
    with page.expect_download() as download:
        visitor.in_history(unshown).locator(".download-btn").click()
    (downloaded,) = zipfile.Path(download.value.path()).glob("*.html")

    visitor.open_form("clocks")
    visitor.choose("Methylation data", "Report")
    expect(visitor.field("Methylation data")).to_contain_text("Choose the Filled matrix", timeout=PATIENCE_MS)

    # Earlier releases of Galaxy show the page without its styles.
    page.goto("about:blank")
    page.set_content(re.sub(r'<style>.*?</style>| style="[^"]*"', "", downloaded.read_text("utf-8"), flags=re.DOTALL))
    expect(page.get_by_role("heading", name="Methods, for your paper")).to_be_visible()
    expect(page.get_by_role("row", name="hannum").first).to_contain_text(age)


def test_a_user_sees_the_remedy_in_the_history(visitor):
    visitor.upload(DATA / "percent.tsv")
    visitor.open_form("clocks")
    visitor.choose("Methylation data", "percent.tsv")
    failed = visitor.in_history(visitor.press_run("Summary and warnings"))
    failed.locator(".content-title").click()
    expect(failed).to_contain_text("set “The matrix holds” to “Percentages, 0 to 100”", timeout=PATIENCE_MS)
