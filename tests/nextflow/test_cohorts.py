"""One launch on a samplesheet of real cohorts with awkward names, one of them broken."""

import json

import anndata
import numpy as np
import polars as pl
import pytest
import yaml
from pipeline import assert_same_results, config, pipeline, read_table
from support import methylfill, shared

from methylfill import __version__

pytestmark = pytest.mark.system

COLON = 'côlon "two" platforms; touch hacked'
GLIOMA = "one sample's $(touch hacked)"
FILE = 'bêta\'s "values" & `touch hacked`;.tsv'
FILES = {COLON: [f"z platform/{FILE}", f"a platform/{FILE}"], GLIOMA: ["glioma.parquet"], "broken": ["broken.tsv"]}
# As many of nf-core's site profiles do.
SITE = """
process {
    errorStrategy = 'terminate'
    withLabel: process_high {
        errorStrategy = 'finish'
    }
}
"""


def sample_name(number):
    return f'Zoë\'s "{number}" $(touch hacked)'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cohorts")
    data = folder / "my data"
    random = np.random.default_rng(0)
    colon = pl.read_parquet(shared("data/cohorts/colon.parquet"))
    colon.columns = ["probe_id", *map(sample_name, range(colon.width - 1))]
    colon = colon.with_columns(
        pl.when(pl.Series(random.random(colon.height) > 0.01)).then(pl.col(name)).alias(name)
        for name in colon.columns[1:]
    )
    narrow = colon.select("probe_id", *colon.columns[22:]).filter(random.random(colon.height) > 0.3)
    for name, table in zip(FILES[COLON], (colon.select(colon.columns[:22]), narrow), strict=True):
        (data / name).parent.mkdir(parents=True)
        table.write_csv(data / name, separator="\t")
    glioma = pl.read_parquet(shared("data/cohorts/glioma.parquet"))
    glioma.select(glioma.columns[:2]).write_parquet(data / "glioma.parquet")
    (data / "broken.tsv").write_text("probe_id\ta\tb\ncg00000029\t0.5\t0.4\ncg00000108\toops\t0.1\n")

    probes = pl.concat([colon["probe_id"], glioma["probe_id"]]).implode()
    annotation = pl.read_parquet(shared("data/annotation/human_hg38.parquet")).filter(pl.col("probe_id").is_in(probes))
    annotation.write_parquet(folder / "positions.parquet")

    # As a spreadsheet in much of Europe saves it.
    sheet = pl.DataFrame([{"Cohort": cohort, "File": name} for cohort, names in FILES.items() for name in names])
    sheet.write_csv(data / "sheet.csv", separator=";", include_bom=True, line_terminator="\r\n")
    return folder


@pytest.fixture(scope="module")
def launch(folder):
    options = ["--annotation", "positions.parquet", "--genome", "GRCh38", "--offline", "--seed", 7]
    options += config(folder, SITE)
    return pipeline(folder, "--input", "my data/sheet.csv", *options, outdir="my résults", succeeds=False)


@pytest.mark.parametrize("cohort", [COLON, GLIOMA], ids=["colon", "glioma"])
def test_each_cohort_equals_methylfill_run(folder, launch, cohort, tmp_path):
    inputs = [folder / "my data" / name for name in FILES[cohort]]
    options = ["--annotation", folder / "positions.parquet", "--genome", "GRCh38", "--offline", "--seed", 7]
    methylfill("run", *inputs, *options, "--outdir", tmp_path)
    assert_same_results(launch.outdir / cohort, tmp_path)


def test_a_broken_cohort_is_reported_and_stops_no_other(launch):
    status = read_table(launch.outdir / "status.tsv")
    assert status.select("cohort", "status", "stage").rows() == [
        (COLON, "completed", None),
        (GLIOMA, "completed", None),
        ("broken", "failed", "impute"),
    ]
    message = status["message"][2]
    assert "broken.tsv" in message
    assert "oops" in message
    assert message in launch.output
    assert not (launch.outdir / "broken").exists()


def test_names_come_through_unchanged_and_never_run(folder, launch):
    names = anndata.read_h5ad(launch.outdir / COLON / "betas.h5ad").obs_names
    assert list(names) == [sample_name(number) for number in range(42)]
    assert not list(folder.rglob("hacked"))


def test_a_cohort_takes_two_tasks_and_publishing_takes_no_space(launch):
    assert launch.stages(status="COMPLETED") == ["check_launch", "impute", "impute", "multiqc", "run", "run"]
    assert (launch.outdir / COLON / "betas.h5ad").stat().st_nlink == 2


def test_clock_scores_are_gathered(launch):
    gathered = read_table(launch.outdir / "clocks.tsv")
    assert gathered["cohort"].unique(maintain_order=True).to_list() == [COLON, GLIOMA]
    for cohort in (COLON, GLIOMA):
        assert gathered.filter(cohort=cohort).drop("cohort").equals(read_table(launch.outdir / cohort / "clocks.tsv"))


def test_multiqc_has_the_samples_of_every_cohort(launch):
    assert "Kinds of gap" in (launch.outdir / "multiqc/multiqc_report.html").read_text()
    assert read_table(launch.outdir / "multiqc/multiqc_data/multiqc_general_stats.txt").height == 43


def test_pipeline_info_records_the_run(launch):
    info = launch.outdir / "pipeline_info"
    versions = yaml.safe_load((info / "software_mqc_versions.yml").read_text())
    assert versions["METHYLFILL_IMPUTE"] == {"methylfill": __version__}
    assert versions["MULTIQC"]["multiqc"][0].isdigit()
    assert versions["Workflow"]["methylfill"] == __version__
    parameters = json.loads(next(info.glob("params_*.json")).read_text())
    assert (parameters["seed"], parameters["method"], parameters["offline"]) == (7, "boost", True)
    assert len(list(info.glob("*.html"))) == 3


def test_each_task_is_told_its_cpus(launch):
    for stage, cpus, workdir in launch.tasks.filter(pl.col("stage").is_in(["impute", "run"]))[
        "stage", "cpus", "workdir"
    ].rows():
        assert f"--threads {cpus} " in (launch.outdir / workdir / ".command.sh").read_text(), stage
