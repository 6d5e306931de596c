import gzip
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from support import ROOT

from methylfill.core import grid
from methylfill.core.errors import MethylfillError
from methylfill.formats.h5ad.storage import read_h5ad
from methylfill.formats.small_tables import read_table
from methylfill.stages.registry import STAGES

EXAMPLE = ROOT / "assets" / "example"
QUICK = ("--method", "constant", "--clocks", "none")


def contents(folder):
    files = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}
    return {name: gzip.decompress(data) if name.endswith(".gz") else data for name, data in files.items()}


@pytest.fixture
def small(tmp_path):
    path = tmp_path / "small.tsv"
    path.write_text("probe_id\ta\tb\tc\ncg01\t0.1\tNA\t0.2\ncg02\t0.8\t0.9\t0.7\ncg03\t0.4\t0.5\t0.6\n")
    return path


def test_a_run_writes_its_files_and_nothing_else(result):
    expected = {str(path.relative_to(result)) for output in STAGES["run"].outputs for path in result.glob(output.file)}
    assert all(any(result.glob(output.file)) for output in STAGES["run"].outputs if not output.optional)
    assert set(contents(result)) == expected | {"betas.tsv.gz.marks.npz", "betas.csv", "samples.csv", "annotation.tsv"}
    assert {"betas.h5ad", "betas.tsv.gz", "clocks.tsv", "report.html", "summary.tsv", "qc/samples.tsv"} < expected


def test_the_summary_table_has_the_record_and_the_warnings(result):
    record, summary = read_h5ad(result / "betas.h5ad").record, read_table(result / "summary.tsv")
    facts = {(section, item): value for section, item, value in summary.rows()}
    assert int(facts["cells", "block"]) == record["cells"]["block"] > 0
    assert facts["block", "method"] == "boost"
    assert float(facts["block", "expected_mae"]) == pytest.approx(record["stages"]["block"]["check"]["mae"], abs=1e-4)
    assert {("warning", "failed-samples"), ("warning", "confounded:<script>site")} <= set(facts)


def test_no_table_holds_a_formula(result):
    for name, data in contents(result).items():
        if name.endswith((".tsv", ".tsv.gz")):
            cells = (cell.lstrip('"') for line in data.decode().splitlines() for cell in line.split("\t"))
            assert not any(cell.startswith("=") for cell in cells), name


def test_the_stages_in_a_chain_give_what_run_gives(cli, study, tmp_path):
    """Without a platform column and with filters, so that qc's sheet has groups and dropped samples to carry."""
    sheet, whole, chain = tmp_path / "sheet.csv", tmp_path / "whole", tmp_path / "chain"
    pl.read_csv(study / "samples.csv", infer_schema=False).drop("platform").write_csv(sheet)
    filters = ("--max-sample-missing", 0.2, "--max-cpg-missing", 0.9)
    annotation, clocks = ("--annotation", study / "annotation.tsv"), ("--clocks", "horvath2013,hannum")
    cli("run", study / "betas.csv", "--samples", sheet, *annotation, *filters, *clocks, "--outdir", whole)

    imported, table = tmp_path / "imported.h5ad", ("--annotation", tmp_path / "annotation.tsv")
    cli("import", study / "betas.csv", "--samples", sheet, "--output", imported)
    cli("annotate", imported, *annotation, "--output", table[1])
    cli("qc", imported, *table, *filters, "--output", chain / "qc")
    first, second, filled = tmp_path / "first.h5ad", tmp_path / "second.h5ad", chain / "betas.h5ad"
    cli("sporadic", imported, *table, *filters, "--samples", chain / "qc" / "samples.tsv", "--output", first)
    cli("morel", first, *filters, "--method", "boost", "--output", second)
    cli("osmi", second, *filters, "--method", "boost", "--output", filled)
    cli("qc", filled, "--output", tmp_path / "later")
    (tmp_path / "later/cpg_qc.tsv.gz").replace(chain / "qc/cpg_qc.tsv.gz")  # Only a filled matrix has r2.
    cli("clocks", filled, *annotation, *clocks, "--ages", chain, "--output", chain / "clocks.tsv")
    cli("export", filled, "--output", chain / "betas.tsv.gz")
    extras = ("--save-summary", chain / "summary.tsv", "--save-multiqc", chain / "multiqc")
    cli("report", filled, "--clock-scores", chain / "clocks.tsv", *extras, "--output", chain / "report.html")

    expected, found = contents(whole), contents(chain)
    del expected["cells.tsv"]  # The example has too few markers, and so `cells` refuses it.
    assert set(found) == set(expected)
    for name in sorted(set(expected) - {"betas.h5ad", "report.html"}):
        assert found[name] == expected[name], name
    # The footer names the annotation file, which the chain rewrote.
    assert found["report.html"].split(b"<footer>")[0] == expected["report.html"].split(b"<footer>")[0]
    one, other = read_h5ad(whole / "betas.h5ad"), read_h5ad(filled)
    assert one.shape[0] == 11
    assert one.samples.equals(other.samples.select(one.samples.columns))
    for layer in ("betas", "source", "error"):
        np.testing.assert_array_equal(getattr(one, layer), getattr(other, layer))


def test_streaming_and_threads_change_no_file(cli, tmp_path, monkeypatch):
    arguments = ("run", EXAMPLE / "betas.tsv", "--annotation", EXAMPLE / "annotation.tsv", *QUICK)
    cli(*arguments, "--threads", 1, "--outdir", tmp_path / "memory")
    monkeypatch.setattr(grid, "MEMORY_CELLS", 5000)
    monkeypatch.setattr(grid, "BLOCK_CELLS", 6000)
    cli(*arguments, "--threads", 2, "--outdir", tmp_path / "disk")
    memory, disk = contents(tmp_path / "memory"), contents(tmp_path / "disk")
    # The chunks of the h5ad differ, and the blocks of the table's marks.
    assert [name for name in memory if memory[name] != disk[name] and ".marks." not in name] == ["betas.h5ad"]


def test_a_late_failure_changes_nothing(cli, small, tmp_path, monkeypatch):
    cli("run", small, *QUICK, "--fill-value", 0.1, "--outdir", tmp_path)
    before = contents(tmp_path)

    def disk_full(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("methylfill.stages.commands.report._write_texts", disk_full)
    with pytest.raises(MethylfillError, match="No space left"):
        cli("run", small, *QUICK, "--outdir", tmp_path)
    assert contents(tmp_path) == before


def test_a_bad_input_makes_no_folder(cli, tmp_path):
    (tmp_path / "empty.tsv").touch()
    with pytest.raises(MethylfillError, match=r"empty\.tsv"):
        cli("run", tmp_path / "empty.tsv", "--outdir", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run out/clocks.tsv --outdir out", "would overwrite the input"),
        ("run out --outdir out", "would overwrite the input"),
        ("run small.tsv --samples out/qc/samples.tsv --outdir out", "would overwrite the input"),
        ("qc small.tsv --samples out/qc/samples.tsv --output out/qc", "would overwrite the input"),
        ("report small.tsv --output page.html --save-summary small.tsv", "would overwrite the input"),
        ("report small.tsv --clock-scores out/clocks.tsv --output out/clocks.tsv", "would overwrite the input"),
        ("report small.tsv --output page.html --save-summary page.html", "two outputs"),
        ("report small.tsv --output page.html --clock-scores out/clocks.tsv", "has no column 'sample_id'"),
        ("report small.tsv --output page.pdf", r"End the name in one of: \.html"),
        ("run small.tsv --outdir out/clocks.tsv", "is a file"),
        ("run small.tsv --outdir taken", "is a folder"),
        ("run small.tsv --outdir new --coefficients absent.csv", r"absent\.csv"),
        ("run small.tsv --outdir new --reference absent.h5ad", r"absent\.h5ad"),
        ("run small.tsv --outdir new --max-cpg-missing 20", "at most 1"),
    ],
)
def test_a_bad_command_fails_before_any_work(cli, small, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    for folder in ("out/qc", "taken/report.html"):
        Path(folder).mkdir(parents=True)
    for name in ("out/clocks.tsv", "out/qc/samples.tsv"):
        shutil.copy(small, name)
    before = contents(tmp_path)
    monkeypatch.setattr("methylfill.stages.load.load", lambda *_: pytest.fail("The input was read"))
    with pytest.raises(MethylfillError, match=message):
        cli(*arguments.split())
    assert contents(tmp_path) == before


def test_another_studys_clocks_are_refused(cli, small, result, tmp_path):
    with pytest.raises(MethylfillError, match="is not in the matrix"):
        cli("report", small, "--clock-scores", result / "clocks.tsv", "--output", tmp_path / "page.html")


def test_qc_ends_with_a_summary(cli, small, tmp_path, capsys):
    cli("qc", small, "--output", tmp_path)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert (
        "3 samples × 3 CpGs\nPlatforms: group1 (3 samples)\nGaps: 1 sporadic, 0 block and 0 unshared\n" in printed.err
    )
