import bz2
import gzip
import json
import lzma

import pytest

from methylfill.core.errors import MethylfillError
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import read_inputs
from methylfill.formats.writing.file_list import write_list
from methylfill.formats.writing.write import write

COV = b"chr1\t100\t100\t75\t3\t1\nchr1\t101\t101\t25\t1\t3\n"
PB = "chr1\t99\t100\t50.0\t{}\t8\t4\t4\t50.0\n"


def matrix(sample):
    return f"probe_id\t{sample}\ncg00000029\t0.5\ncg00000108\t0.25\n"


@pytest.fixture
def search(save, tmp_path):
    """The samples in a folder of these files, and the note on what was passed over."""

    def samples_and_note(files, **options):
        for name, content in files.items():
            save(content, f"data/{name}")
        datasets = read_inputs([tmp_path / "data"], ReadOptions(**options))
        notes = [each["message"] for each in datasets[0].record.get("notices", []) if each["code"] == "skipped-files"]
        return sorted(name for dataset in datasets for name in dataset.samples["sample_id"]), "".join(notes)

    return samples_and_note


def test_data_are_read_under_any_extension_and_the_rest_is_listed(search):
    data = {
        "a.cov.bz2": bz2.compress(COV),
        "b.cov.xz": lzma.compress(COV),
        "c.betas": matrix("c"),
        "d.v2.out": matrix("d"),
    }
    rest = {"deep/notes.txt": "Run in May\n", "plot.png": b"\x89PNG", "run.done": "", "t.bed": "chr1\t500\t900\tx\t7\n"}
    samples, note = search(data | rest | {"logs/e.tsv": matrix("e")})
    assert samples == ["a", "b", "c", "d"]
    assert all(name in note for name in [*rest, "logs/"])


def test_by_products_are_no_samples(search):
    others = ["a.CpG_report.discordant_CpG_evidence.cov", "CHG_context_a.bismark.cov", "a.bismark.cov"]
    files = dict.fromkeys(["a.deduplicated.bismark.cov", *others], COV)
    files |= {f"b.{part}.bed": PB.format(kind) for part, kind in (("combined", "Total"), ("hap1", "hap1"))}
    samples, note = search(files)
    assert samples == ["a", "b"]
    assert all(name in note for name in [*others, "b.hap1.bed"])


def test_namesakes_in_two_folders_are_refused_until_they_have_names(search, save, tmp_path):
    files = {"control/rep1.deduplicated.bismark.cov": COV, "treated/rep1.bismark.cov": COV}
    with pytest.raises(MethylfillError, match=r"control/rep1.* and .*treated/rep1.*--names"):
        search(files)
    names = save(json.dumps({str(tmp_path / "data" / name): name[:7] for name in files}), "names.json")
    assert search(files, names=names) == (["control", "treated"], "")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("b.cov", "", "empty"),
        ("b.values.gz", gzip.compress(matrix("b").encode())[:-12], "cut off"),
        ("b.txt", "chr1\t1000\t10\t8\n", "no known layout"),
        ("b.bedGraph", "chr1\t999\t1000\t80\n", "no read counts"),
    ],
)
def test_a_sample_that_cannot_be_read_is_not_lost(search, name, content, cause):
    with pytest.raises(MethylfillError, match=cause):
        search({"a.cov": COV, name: content})


def test_a_merged_file_wins_over_a_report_that_it_shows_to_be_zero_based(read, save):
    save("chr1\t99\t+\t3\t1\tCG\tCGA\nchr1\t100\t-\t1\t3\tCG\tCGA\n", "data/a.CpG_report.txt")
    merged = save("chr1\t99\t101\t50\t4\t4\n", "data/a.CpG_report.merged_CpG_evidence.cov")
    assert read(merged.parent).cpgs["probe_id"].to_list() == ["chr1:100"]


@pytest.mark.parametrize("outdir", ["results", "."])
def test_earlier_results_are_passed_over(search, read, save, tmp_path, outdir):
    dataset, folder = read(matrix("a"), "data/a.tsv"), tmp_path / "data" / outdir
    for path in (folder / "betas.h5ad", folder / "betas.tsv.gz", tmp_path / "data" / "imported.h5ad"):
        write(dataset, path)
    save("<title>methylfill report: 1 sample</title>", f"data/{outdir}/report.html")
    samples, note = search({"b.tsv": matrix("b"), f"{outdir}/qc/cpgs.tsv": matrix("missing")})
    assert samples == ["a", "b"]
    assert all(name in note for name in ("betas.h5ad", "betas.tsv.gz", "imported.h5ad", "qc/cpgs.tsv"))
    if outdir == "results":
        assert read(folder).samples["sample_id"].to_list() == ["a"]


def test_sheets_and_statistics_are_no_calls_and_a_report_may_be_data(search):
    files = {
        "Final_Report.txt": matrix("b"),
        "a.M-bias.txt": "CpG context\n===\nposition\tmethylated\tunmethylated\tcoverage\n1\t900\t300\t1200\n",
        "dna.csv": "id,ng,age\n1,250,45\n2,310,51\n",
        "people.csv": "name,age,height,bmi,visits,pulse\nx,45,180,23.5,2,61\ny,51,165,27.1,3,70\n",
        "run_summary.txt": "",
    }
    assert search(files | {"a.cov": COV})[0] == ["a", "b"]


def test_whatever_a_run_lists_is_passed_over_until_it_is_changed(search, save):
    write_list(save(matrix("x"), "data/results/any.tsv").parent)
    assert search({"a.tsv": matrix("a")})[0] == ["a"]
    assert search({"results/any.tsv": matrix("b")})[0] == ["a", "b"]
