import gzip
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from support import dataset_of, methylfill, shared

from methylfill.annotation import pins
from methylfill.annotation.annotate import annotate, locate
from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.store import Store
from methylfill.annotation.tables import describe
from methylfill.core.errors import MethylfillError
from methylfill.core.platforms import PLATFORMS
from methylfill.core.resource import Resource
from methylfill.formats.h5ad.storage import read_h5ad
from methylfill.formats.options import ReadOptions
from methylfill.stages.fetching import fetch
from methylfill.stages.load import assemble

ROW = ("cg00000292", "chr16", 28878779, "-", "chr16:28879633-28880547", "Shore")


def run(ids=ROW[:1], **options):
    genome = GenomeOptions(**options)
    return annotate(assemble([dataset_of(np.zeros((1, len(ids))), probe_id=ids)], ReadOptions(), genome), genome)


def cached():
    return sorted(path.name for path in Path(os.environ["XDG_CACHE_HOME"]).rglob("*") if path.is_file())


def test_the_pins_are_the_published_checksums():
    lines = shared("data/annotation/zhou/SHA256SUMS").read_text().splitlines()
    assert {line.split("/")[1]: line.split()[0] for line in lines} == pins.ZHOU_SHA256
    assert all(f"{p.table}.{b}.coord.tsv.gz" in pins.ZHOU_SHA256 for p in PLATFORMS.values() for b in p.builds)


def test_the_first_use_downloads_and_later_ones_do_not(mirror):
    first = run(mirror=mirror.url)
    assert first.cpgs.row(0) == ROW
    assert len(mirror.served) == 3
    assert first.record["annotation"]["files"][0]["sha256"] == pins.ZHOU_SHA256["HM27.ordering.tsv.gz"]
    for again in (run(mirror=mirror.url), run(offline=True)):
        assert (again.cpgs.row(0), again.record) == (ROW, first.record)
    assert len(mirror.served) == 3


@pytest.mark.parametrize(
    ("file", "fault", "message", "kept"),
    [
        ("ordering", "cut", "cut off", 0),
        ("coord", "changed", "wrong checksum", 0),
        ("islands", "cut", "cut off", 1),
        ("islands", "changed", "not UCSC's islands", 1),
    ],
)
def test_a_bad_download_is_an_error_and_leaves_no_entry(mirror, file, fault, message, kept):
    mirror.faults[file] = fault
    with pytest.raises(MethylfillError, match=f"{file}.*{message}.*--mirror"):
        run(mirror=mirror.url)
    assert len(cached()) == kept
    mirror.faults.clear()
    assert run(mirror=mirror.url).cpgs.row(0) == ROW


def test_a_missing_file_is_an_error_that_shows_no_password(mirror):
    with pytest.raises(MethylfillError, match=r"HM450.*status 404") as caught:
        run(["cg00000029"], mirror=mirror.url.replace("//", "//me:secret@"))
    assert "secret" not in str(caught.value)


def test_a_stopped_server_is_an_error(mirror):
    mirror.shutdown()
    mirror.server_close()
    with pytest.raises(MethylfillError, match="cannot be reached"):
        run(mirror=mirror.url)


def test_a_busy_server_is_asked_again_when_it_says(mirror, waits):
    mirror.busy += [429, 503]
    assert run(mirror=mirror.url).cpgs.row(0) == ROW
    assert waits == [7, 7]


def test_retries_end_and_a_missing_file_gets_none(mirror, waits):
    with pytest.raises(MethylfillError, match="status 404"):
        run(["cg00000029"], mirror=mirror.url)
    assert waits == []
    mirror.faults["islands"] = "cut"
    with pytest.raises(MethylfillError, match="cut off"):
        run(mirror=mirror.url)
    assert waits == [1, 3, 9]


@pytest.mark.slow
def test_clocks_go_on_when_the_islands_cannot_be_had(tmp_path):
    (tmp_path / "zhou").symlink_to(shared("data/annotation/zhou"))
    sample = shared("data/native/horvath_single_sample_27k.csv")
    done = methylfill("clocks", sample, "--clocks", "horvath2013", "--mirror", tmp_path, "-o", tmp_path / "clocks.tsv")
    assert "CpG islands are not used" in done.stderr
    assert pl.read_csv(tmp_path / "clocks.tsv", separator="\t")["score"].item() == pytest.approx(60.28, abs=0.5)
    assert methylfill("impute", sample, "--mirror", tmp_path, "-o", tmp_path / "x.h5ad", check=False).returncode == 1


def saliva():
    name = "GoldenStandard_Saliva_Adults_Mean_v3.Rds"
    checksum = describe(shared(f"data/annotation/resources/{name}"))["sha256"]
    return Resource(f"/no-such-host/{name}", checksum, lambda means: pl.DataFrame({"rows": [len(means)]}))


def test_a_resource_is_downloaded_once_and_never_offline_or_beside_annotation(mirror, tmp_path):
    for options in ({"offline": True}, {"annotation": tmp_path / "a.csv"}):
        assert Store(GenomeOptions(mirror=mirror.url, **options)).resource(saliva()) is None
    for options in ({"mirror": mirror.url}, {"offline": True}):
        assert Store(GenomeOptions(**options)).resource(saliva()).item() == 96_277
    assert len(mirror.served) == 1


@pytest.mark.parametrize("option", ["mirror", "annotation_dir"])
def test_a_folder_serves_a_resource_offline_and_beside_annotation(option, tmp_path):
    def found(folder):
        return Store(GenomeOptions(offline=True, annotation=tmp_path / "a.csv", **{option: str(folder)})).resource(
            saliva()
        )

    assert found(tmp_path) is None
    (tmp_path / "resources").mkdir()
    (tmp_path / "resources" / saliva().name).write_bytes(b"other")
    with pytest.raises(MethylfillError, match="wrong checksum"):
        found(tmp_path)
    assert found(shared("data/annotation")).item() == 96_277


def test_whole_islands_of_another_build_are_refused(tmp_path):
    shutil.copy(shared("data/annotation/cpgIslandExt.mm10.txt.gz"), tmp_path / "cpgIslandExt.mm39.txt.gz")
    with pytest.raises(MethylfillError, match="not UCSC's islands of mm39"):
        run(["chr1:5"], genome="mm39", mirror=tmp_path.as_uri())


def test_nothing_is_requested_offline_or_with_annotation(mirror, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("probe_id,chrom,pos\ncg00000292,1,5\n")
    run(mirror=mirror.url, annotation=tmp_path / "a.csv", genome="hg38")
    run(mirror=mirror.url, offline=True)
    monkeypatch.setenv("METHYLFILL_OFFLINE", "1")
    assert run(mirror=mirror.url).record["notices"][0]["code"] == "no-positions"
    assert (mirror.served, cached()) == ([], [])


def test_published_positions_are_not_passed_off_as_hg19(mirror):
    with pytest.raises(MethylfillError, match="on hg38, but the genome is hg19"):
        run(mirror=mirror.url, genome="hg19")


def test_parallel_jobs_share_one_cache(mirror):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: run(mirror=mirror.url).cpgs.row(0), range(4))) == {ROW}
    assert len(cached()) == 2


def test_a_cache_that_cannot_be_written_does_not_stop_a_run(mirror, tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert run(offline=True).record["annotation"]["placed"] == 0
    assert run(mirror=mirror.url).cpgs.row(0) == ROW


@pytest.mark.slow
def test_a_prepared_folder_serves_offline_runs(mirror, tmp_path, monkeypatch):
    folder = fetch([Path("27K")], tmp_path / "prepared", ReadOptions(), GenomeOptions(mirror=mirror.url))
    assert cached() == []
    result = run(annotation_dir=folder, offline=True, target="27k")
    assert (result.shape[1], result.cpgs.row(0)) == (27578, ROW)
    monkeypatch.setenv("METHYLFILL_ANNOTATION_DIR", str(folder))
    assert run(offline=True).cpgs.row(0) == ROW
    copy = fetch([], tmp_path / "copy", ReadOptions(), GenomeOptions(offline=True))
    assert sorted(path.name for path in copy.iterdir()) == sorted(path.name for path in folder.iterdir())
    next(folder.glob("27k*")).write_bytes(b"PAR1")
    with pytest.raises(MethylfillError, match="damaged"):
        run(offline=True)
    with pytest.raises(MethylfillError, match="no such folder"):
        run(annotation_dir=tmp_path / "mistyped", offline=True)


def test_an_annotated_result_gets_positions_for_its_target(mirror):
    options = GenomeOptions(mirror=mirror.url, target="27k")
    result = annotate(assemble([run(mirror=mirror.url)], ReadOptions(), options), options)
    assert result.cpgs["relation"].count() == result.cpgs["strand"].count() > 27500


def test_other_cpgs_are_located_by_the_tables_in_use(mirror):
    dataset = run(["cg00002426"], mirror=mirror.url)
    located = locate(pl.Series([ROW[0], "cg00000029"]), dataset, GenomeOptions(mirror=mirror.url))
    assert located.rows() == [ROW, ("cg00000029", *[None] * 5)]
    assert len(mirror.served) == 3


def test_published_tables_tell_renamed_probes(tmp_path, monkeypatch):
    rows = {"HM450": "cg14361627", "EPIC": "cg00000001", "EPICv2": "cg11707779_BC21"}
    for table, probe in rows.items():
        (tmp_path / "zhou" / table).mkdir(parents=True)
        place = f"CpG_chrm\tCpG_beg\tstrand\tmapQ\nchr7\t{5 if table == 'EPIC' else 130734354}\t+\t60\n"
        for name, text in (("ordering", f"Probe_ID\tM\tU\tcol\n{probe}\tNA\t1\t2\n"), ("hg38.coord", place)):
            path = tmp_path / "zhou" / table / f"{table}.{name}.tsv.gz"
            path.write_bytes(gzip.compress(text.encode()))
            monkeypatch.setitem(pins.ZHOU_SHA256, path.name, describe(path)["sha256"])
    Store(GenomeOptions(mirror=str(shared("data/annotation")))).islands("hg38")
    result = run([rows["EPICv2"]], mirror=str(tmp_path))
    assert result.cpgs.select("probe_id", "pos", "relation").row(0) == ("cg14361627", 130734355, "Island")


@pytest.mark.slow
def test_the_mouse_sample_is_annotated_and_filled_from_the_mirror(mirror, tmp_path):
    table = pl.read_csv(shared("data/native/mm285_sesame_betas.csv"), null_values="NA")
    table.with_columns(pl.when(pl.row_index() % 10 > 0).then("beta_value")).write_csv(tmp_path / "mouse.csv")
    methylfill("annotation", "fetch", tmp_path / "mouse.csv", "--mirror", mirror.url, "-o", tmp_path / "prepared")
    options = "--offline", "--annotation-dir", tmp_path / "prepared"
    methylfill("impute", tmp_path / "mouse.csv", *options, "-o", tmp_path / "filled.h5ad")
    result = read_h5ad(tmp_path / "filled.h5ad")
    assert (result.record["genome"], result.record["platforms"][0]["platform"]) == ("mm10", "mm285")
    assert result.cpgs.filter(probe_id="cg33549965").select("chrom", "pos", "relation").row(0) == (
        "chr15",
        79328469,
        "Island",
    )
    fillable = result.cpgs["probe_id"].str.starts_with("cg") & (result.cpgs["chrom"] != "chrY")
    assert not np.isnan(result.betas[0, fillable.fill_null(False).to_numpy()]).any()
