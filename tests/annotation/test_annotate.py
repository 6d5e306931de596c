import gzip

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from support import dataset_of, shared

from methylfill.annotation.annotate import annotate, write_annotation
from methylfill.annotation.islands import IslandIndex, Islands
from methylfill.annotation.options import GenomeOptions
from methylfill.core.errors import MethylfillError
from methylfill.formats.h5ad.storage import read_h5ad, write_h5ad

A, B, C = IDS = ["cg00000001", "cg00000002", "cg00000003"]
PLACES = [("chr1", 100000), ("chrX", 53434200), (None, None)]
PLAIN = f"probe_id\tchrom\tpos\n{A}\tchr1\t100000\n{B}\tchrX\t53434200\n{C}\tNA\tNA\n"
MANIFEST = f"""Illumina, Inc.,,,
[Heading],,,
Descriptor File Name,BS0010894.bpm
[Assay],,,
IlmnID,Name,AddressA_ID,Genome_Build,CHR,MAPINFO,Strand,UCSC_CpG_Islands_Name,Relation_to_UCSC_CpG_Island,SNP_ID
{A},{A},1,37,1,100000,F,chr1:101000-102000,N_Shore,"rs1,rs2"
{B},{B},2,37,X,53434200,R,,,
{C},{C},3,37,0,0,F,,,
[Controls],,,
27630314,STAINING,Red,DNP (High),x,y,z,,,,,,,,
"""
SAVED = {
    "plain": PLAIN,
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "utf16": PLAIN.encode("utf-16"),
    "gzip": gzip.compress(PLAIN.encode()),
    "padded": PLAIN.replace(f"{A}\t", f" {A} \t") + "\t\t\n\n",
    "spreadsheet": f"My probes;;\n;;\nProbe ID;Chr;Position\n{A};1;100.000\n{B};x;53.434.200\n{C};0;0\n",
    "commas": f'probe_id,chrom,pos\n{A},1,"100,000"\n{B},X,"53,434,200"\n{C},,\n',
    "pandas": f",probe_id,chrom,pos\n0,{A},chr1,100000.0\n1,{B},chrX,53434200.0\n2,{C},,\n",
    "write.table": f'"chr"\t"pos"\n"{A}"\t"chr1"\t1e+05\n"{B}"\t"chrX"\t53434200\n"{C}"\tNA\tNA\n',
    "write.csv": f'"","chr","pos"\n"{A}","chr1",1e+05\n"{B}","chrX",53434200\n',
    "numbered": f"ID,Name,chr,pos\n1,{A},1,100000\n2,{B},X,53434200\n",
    "repeated": PLAIN + f"{A}\tchr1\t100000\n",
    "suffixed": f"probe_id\tchrom\tpos\n{A}_TC21\tchr0\t0\n{A}_TC22\tchr1\t100000\n{B}_BC110\tchrX\t53434200\n",
    "bed": f"track name=probes\nchr1\t99999\t100001\t{A}\t0\t+\nX\t53434199\t53434201\t{B}\t0\t-\n",
    "zhou": f"CpG_chrm\tCpG_beg\tCpG_end\tprobeID\nchr1\t99999\t100001\t{A}\nchrX\t53434199\t53434201\t{B}\n",
    "manifest": MANIFEST,
    "manifest.gz": gzip.compress(MANIFEST.replace("\n", "\r\n").encode()),
}


def save(folder, content, name="table.dat"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def run(ids=IDS, **options):
    dataset = dataset_of(np.zeros((1, len(ids))), probe_id=ids)
    return annotate(dataset, GenomeOptions(offline=True, **options))


def codes(dataset):
    return [notice["code"] for notice in dataset.record["notices"]]


def as_text(dataset):
    return dataset.cpgs.cast(pl.String)


@pytest.mark.parametrize("form", SAVED)
def test_every_form_of_a_table_gives_the_same_positions(form, tmp_path):
    cpgs = run(annotation=save(tmp_path, SAVED[form])).cpgs
    assert cpgs.select("chrom", "pos").rows() == PLACES
    assert (cpgs["pos"].dtype, cpgs["chrom"].dtype) == (pl.Int32, pl.Enum)


def test_parquet_and_excel(tmp_path):
    table = pl.read_csv(PLAIN.encode(), separator="\t", null_values="NA")
    table.write_parquet(tmp_path / "a.dat")
    table.write_excel(tmp_path / "b.xlsx")
    for name in ("a.dat", "b.xlsx"):
        assert run(annotation=tmp_path / name).cpgs.select("chrom", "pos").rows() == PLACES


def test_a_manifest_gives_build_strand_and_islands(tmp_path):
    result = run(annotation=save(tmp_path, MANIFEST))
    assert result.cpgs.select("strand", "island", "relation").rows()[:2] == [
        ("+", "chr1:101000-102000", "Shore"),
        ("-", None, "OpenSea"),
    ]
    assert result.cpgs["relation"][2] is None
    assert (result.record["genome"], result.record["annotation"]["strand"]) == ("hg19", "illumina")
    assert str(tmp_path) not in str(result.record)
    with pytest.raises(MethylfillError, match=r"builds differ.*hg38.*hg19"):
        run(annotation=tmp_path / "table.dat", genome="GRCh38")


def test_the_lifted_columns_of_the_epic_manifest_serve_hg38(tmp_path):
    text = f"[Assay]\nIlmnID,Name,Genome_Build,CHR,MAPINFO,CHR_hg38,Start_hg38\n{A},{A},37,19,5236016,chr19,5236004\n"
    assert run([A], annotation=save(tmp_path, text)).cpgs["pos"].item() == 5236016
    assert run([A], annotation=save(tmp_path, text), genome="hg38").cpgs["pos"].item() == 5236005


def test_the_lifted_columns_of_the_epicv2_manifest_serve_hg19(tmp_path):
    header = "IlmnID,Name,Genome_Build,CHR,MAPINFO,CHR_37,MAPINFO_37"
    text = f"[Assay]\n{header}\n{A}_TC21,{A},GRCh38,chr19,5236005,19,5236016\n{B}_TC21,{B},GRCh38,chr2,77,,\n"
    assert run([A, B], annotation=save(tmp_path, text)).cpgs["pos"].to_list() == [5236005, 77]
    lifted = run([A, B], annotation=save(tmp_path, text), genome="hg19")
    assert lifted.cpgs.select("chrom", "pos").rows() == [("chr19", 5236016), (None, None)]
    assert lifted.record["genome"] == "hg19"


def test_positions_off_the_genome_are_blamed_on_the_file_that_has_them(tmp_path):
    """Chromosome 12 ends at 133,851,895 on hg19, and at 133,275,309 on hg38."""

    def annotated(site, probe):
        reads = dataset_of([[0.5]], probe_id=[f"chr12:{site}"]).with_record(inputs=[{"file": "reads.cov"}])
        table = save(tmp_path, f"probe_id,chrom,pos\n{A},chr12,{probe}\n", "probes.csv")
        return annotate(reads, GenomeOptions(annotation=table, genome="hg38", offline=True))

    assert annotated(5000, 5000).cpgs["probe"].to_list() == [A]
    with pytest.raises(MethylfillError, match=r"^reads\.cov: .* lie off"):
        annotated(133_500_000, 5000)
    with pytest.raises(MethylfillError, match=r"probes\.csv: .* lie off"):
        annotated(5000, 133_500_000)


def test_sites_that_count_from_zero_are_caught_by_the_probes(tmp_path):
    table = save(tmp_path, f"probe_id,chrom,pos\n{A},1,100\n{B},1,900\n{C},2,500\n")
    with pytest.raises(MethylfillError, match="--coordinates zero-based"):
        run(["chr1:99", "chr1:899", "chr2:499"], annotation=table, genome="hg38")
    assert run(["chr1:100", "chr1:900", "chr2:500"], annotation=table, genome="hg38").cpgs["probe"].to_list() == IDS


@pytest.mark.parametrize("name", ["HM27.ordering.tsv.gz", "HM27.hg38.coord.tsv.gz"])
def test_either_half_of_a_zhou_table_names_both(name):
    result = run(["cg00000292"], annotation=shared(f"data/annotation/zhou/HM27/{name}"))
    assert result.cpgs.row(0) == ("cg00000292", "chr16", 28878779, "-")
    assert result.record["genome"] == "hg38"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"probe_id,chrom,start\n{A},1,5\n", "no column gives pos"),
        (f"probe_id,chrom,pos\n{A},1,5.34E+07\n", "all their digits"),
        (f"probe_id\tchrom\tpos\n{A}\t1\tabout 5\n", f"{A} is 'about 5'"),
        (f"probe_id,chrom,pos\n{A},1,5\n{A},1,9\n", "two positions"),
        (f"probe_id,chrom,pos,relation\n{A},1,5,Beach\n", "'Beach' is no relation"),
        (f"probe_id,chrom,pos,island\n{A},1,5,FALSE\n", "should name each CpG's island"),
        ("probe_id,chrom,pos\ncg99999999,1,5\n", "lists none"),
        ("probe_id\tchrom\tpos\n", "lists none"),
        ("CpG_chrm\tCpG_beg\tstrand\tmapQ\nchr1\t5\t+\t60\n", "two files"),
        ("", "empty"),
    ],
)
def test_a_bad_table_names_its_fault(text, message, tmp_path):
    with pytest.raises(MethylfillError, match=message):
        run(annotation=save(tmp_path, text))


@pytest.mark.parametrize("names", [["chr1:5", "X:7", "MT:9"], ["chr1.5", "chrX.7", "chrM.9"]])
def test_row_names_carry_positions_and_no_build(names):
    result = run(names)
    assert result.cpgs.select("chrom", "pos").rows() == [("chr1", 5), ("chrX", 7), ("chrM", 9)]
    assert result.record["genome"] is None


def test_probes_beside_sites_need_a_stated_build():
    with pytest.raises(MethylfillError, match="--genome"):
        run([A, "chr1:5"])


def test_without_positions_there_is_a_notice_and_still_a_table(tmp_path):
    bare = run()
    assert codes(bare) == ["no-positions"]
    write_annotation(bare, tmp_path / "out.tsv")
    assert codes(run(annotation=tmp_path / "out.tsv")) == ["no-positions"]
    assert "no-positions" not in codes(annotate(bare, GenomeOptions(annotation=save(tmp_path, PLAIN))))


@pytest.mark.parametrize("name", ["out.tsv", "out.csv.gz", "out.parquet"])
def test_the_written_table_reads_back_the_same(name, tmp_path):
    first = run(annotation=save(tmp_path, MANIFEST))
    write_annotation(first, tmp_path / name)
    again = run(annotation=tmp_path / name)
    assert_frame_equal(as_text(again), as_text(first))
    assert again.record["genome"] == "hg19"


def test_annotation_in_an_h5ad_is_kept(tmp_path):
    first = run(annotation=save(tmp_path, MANIFEST))
    write_h5ad(first, tmp_path / "a.h5ad")
    again = annotate(read_h5ad(tmp_path / "a.h5ad"), GenomeOptions())
    assert_frame_equal(as_text(again), as_text(first))
    assert again.record == first.record


def test_strands_come_from_one_source(tmp_path):
    first = run(annotation=save(tmp_path, MANIFEST))
    other = save(tmp_path, f"probe_id,chrom,pos,strand\n{A},1,100000,-\n", "other.csv")
    cpgs = annotate(first, GenomeOptions(annotation=other)).cpgs
    assert cpgs["strand"].to_list() == ["-", None, None]
    assert cpgs.select("chrom", "pos").rows() == PLACES


def test_annotation_on_another_build_replaces_all_of_the_old(tmp_path):
    first = run(annotation=save(tmp_path, MANIFEST))
    result = annotate(first, GenomeOptions(annotation=save(tmp_path, f"probe_id,chrom,pos\n{A},1,777\n", "hg38.csv")))
    assert result.cpgs.rows() == [(A, "chr1", 777), (B, None, None), (C, None, None)]
    assert result.record["genome"] == "hg38"


@pytest.mark.parametrize(
    "text",
    [
        "chr1\t10000\t11000\n",
        "track name=x\n1 10000 11000 CpG_5\n",
        "585\tchr1\t10000\t11000\tCpG: 27\t1000\t27\n",
        "#bin\tchrom\tchromStart\tchromEnd\tname\n585\tchr1\t10000\t11000\tCpG: 27\n",
        '\ufeff"chrom","start","end"\r\n"chr1",10000,11000\r\n',
        "bin;chrom;chromStart;chromEnd\n585;chr1;10000;11000\n",
    ],
)
def test_the_edges_of_island_shore_and_shelf(text, tmp_path):
    left = {6000: "OpenSea", 6001: "Shelf", 8000: "Shelf", 8001: "Shore", 10000: "Shore", 10001: "Island"}
    right = {11000: "Island", 11001: "Shore", 13000: "Shore", 13001: "Shelf", 15000: "Shelf", 15001: "OpenSea"}
    cpgs = run([*(f"chr1:{pos}" for pos in left | right), "chr2:10500"], islands=save(tmp_path, text)).cpgs
    assert cpgs["relation"].to_list() == [*(left | right).values(), "OpenSea"]
    assert cpgs["island"].to_list() == [None, *["chr1:10000-11000"] * 10, None, None]


@pytest.mark.parametrize("text", ["chr1\t5\n", "chr1\t1\t9\nchr1\t9\t5\n", "# nothing\n", "a b c\nd e f\n"])
def test_bad_islands_are_refused(text, tmp_path):
    with pytest.raises(MethylfillError, match="holds no island"):
        run(["chr1:5"], islands=save(tmp_path, text))


@given(
    st.lists(st.tuples(st.integers(0, 30000), st.integers(1, 3000)), min_size=1, max_size=8),
    st.lists(st.integers(1, 40000), min_size=1, max_size=30),
)
def test_relations_equal_a_plain_loop(islands, positions):
    chrom = pl.lit("chr1", pl.Enum(["chr1"]))
    table = pl.DataFrame([(s, s + n) for s, n in islands], ["start", "end"], orient="row").with_columns(chrom=chrom)
    places = pl.DataFrame({"pos": positions}).with_columns(chrom=chrom)
    distances = [min(max(s + 1 - pos, pos - s - n, 0) for s, n in islands) for pos in positions]
    expected = [
        "Island" if d == 0 else "Shore" if d <= 2000 else "Shelf" if d <= 4000 else "OpenSea" for d in distances
    ]
    assert IslandIndex(Islands(table, None, []), places).relate(places)["relation"].to_list() == expected


@pytest.fixture(scope="module")
def probes_450k():
    table = pl.scan_parquet(shared("data/annotation/human_hg38.parquet")).filter("on_450k")
    return table.gather_every(20).collect()


def with_islands(table, islands, **options):
    dataset = dataset_of(np.zeros((1, table.height)), **table.select("probe_id", "chrom", "pos").to_dict())
    return annotate(dataset, GenomeOptions(islands=shared(f"data/annotation/{islands}"), offline=True, **options))


def test_real_islands_hold_31_percent_of_450k_probes(probes_450k):
    relation = with_islands(probes_450k, "cpg_islands.hg38.bed.gz").cpgs["relation"].cast(pl.String)
    assert (relation == "Island").mean() == pytest.approx(0.31, abs=0.01)
    assert (relation == probes_450k["relation"]).mean() > 0.999


def test_islands_of_another_build_are_caught(probes_450k):
    with pytest.raises(MethylfillError, match="not on the genome build"):
        with_islands(probes_450k, "cpgIslandExt.mm10.txt.gz")
    with pytest.raises(MethylfillError, match="not on the genome build"):
        with_islands(probes_450k.with_columns(pl.col("pos") - 123456), "cpg_islands.hg38.bed.gz")
    with pytest.raises(MethylfillError, match="builds differ"):
        with_islands(probes_450k.head(5), "cpgIslandExt.mm10.txt.gz", genome="hg38")


def test_one_sequenced_chromosome_on_an_older_build_is_caught():
    sites = (
        pl.read_parquet(shared("data/cohorts/wgbs.parquet"))[::5].select(pl.format("{}:{}", "chrom", "pos")).to_series()
    )
    with pytest.raises(MethylfillError, match="not on the genome build"):
        run(sites, islands=shared("data/annotation/cpg_islands.hg38.bed.gz"))


def test_cpgs_chosen_to_avoid_islands_are_no_mismatch(probes_450k):
    result = with_islands(probes_450k.filter(relation="OpenSea"), "cpg_islands.hg38.bed.gz")
    assert (result.cpgs["relation"] == "OpenSea").all()


def test_positions_off_the_stated_genome_are_caught():
    with pytest.raises(MethylfillError, match="chr1:249000000, lie off the chromosomes of hg38"):
        run(["chr1:249000000"], genome="hg38")
    assert run(["chr1:249000000"], genome="GRCh37").record["genome"] == "hg19"


def test_sites_learn_the_probe_they_sit_on(tmp_path):
    sites = ["chr1:100000", "chr1:100500", "chrX:53434201"]
    assert "probe" not in run(sites, annotation=save(tmp_path, PLAIN)).cpgs.columns
    first = run(sites, annotation=save(tmp_path, PLAIN), genome="hg38")
    write_annotation(first, tmp_path / "out.tsv")
    for result in (first, run(sites, annotation=tmp_path / "out.tsv")):
        assert result.cpgs["probe"].to_list() == [A, None, B]
