from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from support import dataset_of, shared

from methylfill.annotation.annotate import annotate, write_annotation
from methylfill.annotation.options import GenomeOptions
from methylfill.core import grid
from methylfill.core.dataset import Source
from methylfill.core.errors import MethylfillError
from methylfill.core.gaps import find_gaps
from methylfill.core.probes import detect_platform
from methylfill.core.sites import Sites
from methylfill.formats.h5ad.storage import write_h5ad
from methylfill.formats.options import ReadOptions
from methylfill.stages.load import assemble, load

NAN = np.nan
NEW, OLD = "cg11707779", "cg14361627"


def cg(*numbers):
    return [f"cg{number:08}" for number in numbers]


def part(ids, samples="a", values=0.5, **layers):
    betas = np.broadcast_to(np.asarray(values, np.float32), (len(samples), len(ids)))
    return replace(dataset_of(betas, {"sample_id": list(samples)}, probe_id=ids), **layers)


def join(*parts, samples=None, **options):
    return assemble(list(parts), ReadOptions(samples=samples), GenomeOptions(offline=True, **options))


def ids_of(dataset):
    return dataset.cpgs["probe_id"].to_list()


def save(folder, text, name="table.csv"):
    (folder / name).write_text(text)
    return folder / name


@pytest.fixture(params=["memory", "disk"])
def storage(request, monkeypatch):
    if request.param == "disk":
        monkeypatch.setattr(grid, "MEMORY_CELLS", 0)
        monkeypatch.setattr(grid, "BLOCK_CELLS", 4)


@pytest.fixture
def positions(tmp_path):
    rows = "".join(f"{probe},chr1,{1000 * number}\n" for number, probe in enumerate(cg(*range(1, 301)), 1))
    return save(tmp_path, "probe_id,chrom,pos\n" + rows, "positions.csv")


def test_a_clean_file_is_not_copied_or_given_a_platform():
    given = part(cg(3, 1, 2))
    result = join(given)
    assert result.betas is given.betas
    assert ids_of(result) == cg(3, 1, 2)
    assert "platform" not in result.samples.columns


def test_replicates_collapse_by_a_mean_that_skips_gaps(storage):
    ids = ["cg00000002_TC21", "ch.1.2R_BO11", "cg00000002_TC110", "cg00000001", "cg00000001.1", "rs5_TC21", "ctl_7"]
    result = join(part(ids, "ab", [[0.2, 0.9, 0.4, NAN, 0.7, 1, 0], [NAN, 0.9, NAN, 0.1, NAN, 1, 0]]))
    assert ids_of(result) == ["cg00000002", "ch.1.2R", "cg00000001", "rs5", "ctl_7"]
    assert_allclose(result.betas[:, :], [[0.3, 0.9, 0.7, 1, 0], [NAN, 0.9, 0.1, 1, 0]], rtol=1e-6)
    assert result.record["platforms"][0]["probes"] == 3


def test_repeated_sites_pool_by_depth():
    result = join(part(["chr1:5", "chr1:5"], values=[[1, 0]], depth=np.array([[30, 10]], np.uint16)))
    assert (result.betas[0, 0], result.depth[0, 0]) == (0.75, 40)


@given(st.lists(st.tuples(st.integers(1, 6), st.sampled_from([NAN, 0.0, 0.25, 1.0])), min_size=1, max_size=20))
def test_collapsing_equals_a_plain_loop(rows):
    result = join(part(cg(*(number for number, _ in rows)), values=[value for _, value in rows]))
    known = {number: [v for n, v in rows if n == number and v == v] for number, _ in rows}
    assert ids_of(result) == cg(*known)
    assert_allclose(result.betas[0], [np.mean(values) if values else NAN for values in known.values()], rtol=1e-6)


@pytest.mark.parametrize("name", ["27k", "450k", "epicv1", "epicv2", "msa"])
def test_whole_arrays_are_told_by_their_ids_and_subsets_are_not_guessed(name):
    table = pl.scan_parquet(shared("data/annotation/human_hg38.parquet"))
    ids = table.filter(f"on_{name}").select("probe_id").collect().to_series()
    assert detect_platform(ids, suffixed=name in ("epicv2", "msa")).name == name
    assert detect_platform(ids[::3], suffixed=False) is None


@pytest.mark.parametrize(
    "table",
    [
        f"[Assay]\nIlmnID,Name,CHR,MAPINFO,Methyl450_Loci,EPICv1_Loci\n{NEW}_BC21,{NEW},chr7,500,,{OLD}\n",
        f"probe_id,chrom,pos,on_450k,on_epicv2\n{NEW},7,500,FALSE,TRUE\n{OLD},7,500,TRUE,FALSE\n",
    ],
)
def test_a_renamed_probe_goes_by_its_old_id(table, tmp_path):
    given, options = part([f"{NEW}_BC21"]), GenomeOptions(annotation=save(tmp_path, table))
    result = annotate(join(given, annotation=options.annotation), options)
    assert result.cpgs.select("probe_id", "pos", "measured_as").row(0) == (OLD, 500, NEW)
    write_annotation(result, tmp_path / "out.tsv")
    assert ids_of(join(given, annotation=tmp_path / "out.tsv")) == [OLD]
    assert ids_of(join(part([NEW, OLD]), annotation=options.annotation)) == [NEW, OLD]


def test_probes_of_two_files_at_one_position_are_one_cpg(tmp_path):
    table = save(tmp_path, f"probe_id,chrom,pos\n{NEW},7,500\n{OLD},7,500\n")
    result = join(part([f"{NEW}_BC21"], "a", 0.25), part([OLD], "b", 0.75), annotation=table)
    assert ids_of(result) == [OLD]
    assert_array_equal(result.betas, [[0.25], [0.75]])


def test_suffixed_probes_without_annotation_warn_of_renames():
    assert [notice["code"] for notice in join(part([f"{NEW}_BC21"])).record["notices"]] == ["renames-unknown"]


@given(st.lists(st.lists(st.integers(1, 12), min_size=1, unique=True), min_size=2, max_size=4), st.booleans())
def test_merging_puts_every_value_at_its_sample_and_cpg(files, as_sites):
    def name(number):
        return f"chr{1 + number % 2}:{number}" if as_sites else cg(number)[0]

    parts = [part([*map(name, rows)], [str(i)], [(i * 16 + n) / 64 for n in rows]) for i, rows in enumerate(files)]
    result = join(*parts)
    cells = {(i, ids_of(result)[j]): value for (i, j), value in np.ndenumerate(result.betas) if value == value}
    assert cells == {(i, name(n)): (i * 16 + n) / 64 for i, rows in enumerate(files) for n in rows}


def test_layers_are_carried(storage, positions):
    filled = part(cg(2, 1), "ab", 0.25, source=np.array([[0, 1], [0, 0]], np.uint8), error=np.eye(2, dtype="f4"))
    sites = ["2:7", "1:2001", "1:1000", "1:1500"]
    reads = part(sites, "c", [0.125, 0.5, NAN, 1], depth=np.array([[5, 6, 0, 8]], np.uint16))
    result = join(filled, reads, annotation=positions, genome="hg38")
    assert ids_of(result) == [*cg(2, 1), "chr1:1500", "chr2:7"]
    assert_array_equal(result.betas[:, :], [[0.25, 0.25, NAN, NAN]] * 2 + [[0.5, NAN, 1, 0.125]])
    assert_array_equal(result.source[:, :], [[0, 1, 4, 4], [0, 0, 4, 4], [0, Source.MISSING, 0, 0]])
    assert_array_equal(result.depth[:, :], [[0] * 4, [0] * 4, [6, 0, 8, 5]])
    assert_array_equal(result.error[:, :], [[1, 0, 0, 0], [0, 1, 0, 0], [0] * 4])
    assert result.samples["platform"].to_list() == ["array1", "array1", "sequencing"]
    assert annotate(result, GenomeOptions(annotation=positions)).cpgs["pos"].to_list() == [2000, 1000, 1500, 7]
    assert ids_of(join(filled, reads, annotation=positions, genome="hg38", probes_only=True)) == cg(2, 1)


def test_sites_join_probes_only_on_one_stated_build(positions):
    array, sites = part(cg(*range(1, 301))), part([f"chr1:{1000 * n + 9}" for n in range(1, 301)], "b")
    with pytest.raises(MethylfillError, match="no default genome build"):
        join(array, sites, annotation=positions)
    with pytest.raises(MethylfillError, match="no probe has one"):
        join(array, sites, genome="hg38")
    with pytest.raises(MethylfillError, match="different genome builds"):
        join(array, sites, annotation=positions, genome="hg38")
    with pytest.raises(MethylfillError, match="builds differ"):
        join(array, sites, annotation=positions.rename(positions.with_name("hg38.csv")), genome="hg19")


def test_species_are_not_mixed():
    with pytest.raises(MethylfillError, match="mouse probes"):
        join(part(cg(1)), part(["cg33549965_BC21"], "b"))


def test_known_platforms_are_groups_and_may_be_paired():
    result = join(part(cg(*range(27578)), "ab"), part(cg(*range(37402)), "bc"))
    assert result.samples.select("sample_id", "platform", "pair").rows() == [
        ("a", "27k", None),
        ("b_27k", "27k", "b"),
        ("b_mammal40", "mammal40", "b"),
        ("c", "mammal40", None),
    ]


def test_files_of_unknown_platform_are_grouped_by_what_they_hold(positions):
    small, large = cg(*range(1, 100)), cg(*range(1, 301))
    parts = [part(small, "abc"), part(large, "def"), part(small[::-1], "gh")]
    result = join(*parts)
    assert "platform" not in result.samples.columns
    assert find_gaps(result, Sites.of(result.cpgs)).groups.tolist() == [0, 0, 0, 1, 1, 1, 0, 0]
    mixed = join(*parts, part(["chr1:1000"], "i"), annotation=positions, genome="hg38")
    assert mixed.samples["platform"].to_list() == [f"array{n}" for n in "11122211"] + ["sequencing"]


@pytest.mark.parametrize(("second", "message"), [(cg(2, 1), "on the same platform"), (cg(3), "share no CpG")])
def test_a_repeated_sample_is_no_pair(second, message):
    with pytest.raises(MethylfillError, match=f"The sample a .*{message}"):
        join(part(cg(1, 2)), part(second))


def test_a_sheet_lists_a_pair_once_or_by_both_names(tmp_path):
    parts = part(cg(1, 2), "ab"), part(cg(1), "a")
    once = join(*parts, samples=save(tmp_path, "sample_id,age\nb,2\na,1\n"))
    assert once.samples.select("sample_id", "age").rows() == [("a_2cpgs", 1), ("b", 2), ("a_1cpgs", 1)]
    both = join(*parts, samples=save(tmp_path, "sample_id,age\nb,2\na_2cpgs,1\na_1cpgs,3\n"))
    assert both.samples["age"].to_list() == [1, 2, 3]
    with pytest.raises(MethylfillError, match="a_2cpgs"):
        join(*parts, samples=save(tmp_path, "sample_id,platform\nb,x\na,x\n"))


@pytest.mark.parametrize(
    "text", ["cg00000009\ncg00000001\nrs7\n", '\ufeff"x"\r\n"cg00000009_TC21"\r\n', "n,CpG,weight\n1,cg00000009,2.5\n"]
)
def test_a_target_list_adds_its_cpgs(text, tmp_path, storage):
    result = join(part(cg(2, 1)), target=str(save(tmp_path, text)))
    assert ids_of(result) == cg(2, 1, 9)
    assert_array_equal(result.betas[:, :], [[0.5, 0.5, NAN]])
    assert result.record["target"]["added"] == 1


def test_a_target_gives_sites_their_probe_ids(positions, tmp_path):
    target = str(save(tmp_path, "\n".join(cg(1, 2))))
    result = join(part(["chr1:77", "chr1:2000"], values=[0, 1]), target=target, annotation=positions, genome="hg38")
    assert ids_of(result) == [*cg(1, 2), "chr1:77"]
    assert_array_equal(result.betas, [[NAN, 1, 0]])


@pytest.mark.parametrize(("target", "message"), [("epicv1", "annotation fetch epicv1"), ("epic9", "neither a file")])
def test_a_target_that_cannot_be_had_fails_before_the_reading(target, message, tmp_path):
    with pytest.raises(MethylfillError, match=message):
        load([tmp_path / "never-read.tsv"], ReadOptions(), GenomeOptions(target=target, offline=True))


def test_a_target_file_with_other_text_is_refused(tmp_path):
    with pytest.raises(MethylfillError, match="'TP53' is no CpG"):
        join(part(cg(1)), target=str(save(tmp_path, "cg00000009\nTP53\n")))


def test_stages_chained_through_h5ad_see_what_one_run_sees(tmp_path):
    rows = [f"{probe},1,{1000 * number},+,{number < 4}" for number, probe in enumerate(cg(1, 2, 3, 4), 1)]
    table = save(tmp_path, "\n".join(["probe_id,chrom,pos,strand,on_450k", *rows]))
    options = {"annotation": table, "genome": "hg38", "target": "450K"}
    imported = join(part(cg(4, 1), "ab"), part(["chr1:2000", "chr1:1000", "chr1:9"], "a", 0.25), **options)
    whole = annotate(imported, GenomeOptions(**options))
    assert ids_of(whole) == [*cg(4, 1, 2, 3), "chr1:9"]
    write_h5ad(imported, tmp_path / "a.h5ad")
    write_annotation(whole, tmp_path / "annotation.tsv")

    later = GenomeOptions(annotation=tmp_path / "annotation.tsv", target="450k", offline=True)
    chained = annotate(load([tmp_path / "a.h5ad"], ReadOptions(), later), later)
    assert_array_equal(chained.betas, whole.betas)
    assert chained.cpgs.rows() == whole.cpgs.rows()
    assert chained.samples.rows() == whole.samples.rows()
