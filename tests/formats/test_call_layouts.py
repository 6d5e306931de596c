"""Each file is written as its tool's documentation defines the layout, and holds the same two CpGs."""

import bz2
import gzip
import lzma
from compression import zstd

import numpy as np
import pytest

from methylfill.core.errors import MethylfillError

# The Cs are at 1000 and 2000, counted from 1. The first has 3 of 4 reads on its plus strand and 5 of 6 on the other.
EXPECTED = {"chr1:1000": (0.8, 10), "chr1:2000": (0.25, 20)}
PB_HEADER = '##pb-cpg-tools-version=3.0.0|##cmdline="a --bam b"|#chrom begin end mod_score type cov '
FILES = {
    "methylKit, in fractions": "chrBase chr base strand coverage freqC freqT"
    "|chr1.1000 chr1 1000 F 4 0.75 0.25|chr1.1001 chr1 1001 R 6 0.833 0.167|chr1.2000 chr1 2000 F 20 0.25 0.75",
    "methylKit, generic": "chr start strand coverage freqC freqT"
    "|chr1 1000 + 4 75 25|chr1 1001 - 6 83.33 16.67|chr1 2000 + 20 25 75",
    "methylKit, from write.table, with no strands": '"chr" "start" "end" "strand" "coverage" "numCs" "numTs"'
    '|"1" "chr1" 1000 1000 "*" 4 3 1|"2" "chr1" 1001 1001 "*" 6 5 1|"3" "chr1" 2000 2000 "*" 20 5 15',
    "methylKit, tabix": "#Date:2024-01-01|#Class:methylRawDB|#CT:CpG|#RS:base"
    "|chr1 1000 1000 + 4 3 1|chr1 1001 1001 - 7 5 1|chr1 2000 2000 + 20 5 15",
    "DSS": "chr pos N X|chr1 1000 4 3|chr1 1001 6 5|chr1 2000 20 5",
    "dnmtools": "#DNMTOOLS 1.4.2|#chr1 9000|#|chr1 990 + CHH 0 9|chr1 999 + CpG 0.75 4|chr1 1000 - CpG 0.833333 6"
    "|chr1 1500 + CpGx 0 9|chr1 1600 + CpG 0 0|chr1 1999 + CpG 0.25 20",
    "dnmtools, merged": "a_R a_M|chr1:999:+:CpG 4 3|chr1:1000:-:CpG 6 5|chr1:1999:+:CpG 20 5",
    "methylpy": "1 990 + CCG 0 9 0|1 1000 + CGT 3 4 1|1 1001 - CGA 5 6 1|1 2000 + CGG 5 20 1",
    "methylpy, with SNPs": "1 1000 + CGT 8 10 1 3,2,3 0,1,0|1 2000 + CGG 5 20 1 3,2,3 0,0,0",
    "CGmap": "chr1 G 990 CHH CC 0.1 1 10|chr1 C 1000 CG CG 0.75 3 4|chr1 G 1001 CG CG 0.83 5 6"
    "|chr1 C 2000 CG CG 0.25 5 20",
    "rastair": "#chr start end name beta_est strand unmod mod no_snp snp coverage genotype gt_p_score gt_conf_score cpg"
    "|chr1 999 1000 . 0.75 + 1 3 6 0 10 C/C 99 9 REF|chr1 1000 1001 . 0.83 - 1 5 4 0 10 G/G 99 9 REF"
    "|chr1 1499 1500 .  . 0 0 0 9 9 T/T 99 9 REF|chr1 1999 2000 . 0.25 + 8 12 5 5 30 C/T 99 9 REF",
    "pb-CpG-tools, model": PB_HEADER + "est_mod_count est_unmod_count discretized_mod_score"
    "|chr1 999 1000 80.0 Total 10 8 2 80.0|chr1 1999 2000 25.0 Total 20 5 15 25.0",
    "pb-CpG-tools, count": "chr1 999 1000 80.0 Total 10 8 2 91.0 8.1|chr1 1999 2000 25.0 Total 20 5 15 88.3 4.0",
    "Biscuit": "chr1 999 1000 0.750 4|chr1 1000 1001 0.833 6|chr1 1999 2000 0.250 20",
    "Biscuit -e": "chr1 989 990 C CHH CA ATCAT 0.000 9|chr1 999 1000 C CG CG ATCGT 0.750 4"
    "|chr1 1000 1001 G CG CG AACGA 0.833 6|chr1 1999 2000 C CG CG ATCGT 0.250 20",
    "Biscuit -e -c": "chr1 999 1000 C CG CG ATCGT 75 3 1|chr1 1000 1001 G CG CG AACGA 83 5 1"
    "|chr1 1999 2000 C CG CG ATCGT 25 5 15",
    "Biscuit mergecg": "chr1 999 1001 0.800 10 C:0.750:4,G:0.833:6|chr1 1999 2001 0.250 20 C:0.250:20,G:.:0",
    "Biscuit mergecg -c": "chr1 999 1001 80 8 2 C:0.750:4,G:0.833:6|chr1 1999 2001 25 5 15 C:0.250:20,G:.:0",
    "modbam2bed": "chr1 999 1000 5mC 800 + 999 1000 0,0,0 5 75.00|chr1 1000 1001 5mC 666 - 1000 1001 0,0,0 9 83.33"
    "|chr1 1499 1500 5mC 0 + 1499 1500 0,0,0 3 nan|chr1 1999 2000 5mC 1000 + 1999 2000 0,0,0 20 25.00",
    "modbam2bed -e": "chr1 999 1001 5mC 833 . 999 1001 0,0,0 12 80.00 1 8 2 0 1"
    "|chr1 1999 2001 5mC 1000 . 1999 2001 0,0,0 20 25.00 15 5 0 0 0",
    "modbam2bed -e, older": "chr1 999 1001 5mC 833 . 999 1001 0,0,0 12 80.00 2 8 2"
    "|chr1 1999 2001 5mC 1000 . 1999 2001 0,0,0 20 25.00 15 5 0",
    "bedMethyl, in fractions": "chr1 999 1000 . 10 + 999 1000 0,0,0 10 0.8"
    "|chr1 1999 2000 . 20 + 1999 2000 0,0,0 20 0.25",
    "bedMethyl, with genotypes": "chr1 999 1000 x 10 + 999 1000 0,0,0 10 80 CG CG 40"
    "|chr1 1999 2000 x 20 + 1999 2000 0,0,0 20 25 CG CG 51",
    "four columns": "chr1 1000 8 2|chr1 2000 5 15",
    "five columns": "chr1 1000 80 8 2|chr1 2000 25 5 15",
    "depth, then fraction": "chr1 ___999 __1000 10 0.800000|chr1 __1999 __2000 20 0.250000",
}  # fmt: skip


def text(rows):
    return "".join(row.replace(" ", "\t").replace("__", "  ").replace(" _", "  ") + "\n" for row in rows.split("|"))


def sites(dataset, sample=0):
    found = zip(dataset.cpgs["probe_id"], dataset.betas[sample], dataset.depth[sample], strict=True)
    return {site: (round(float(beta), 4), int(depth)) for site, beta, depth in found if depth}


@pytest.mark.parametrize("layout", FILES)
def test_every_layout_gives_the_same_sites(read, layout):
    dataset = read(text(FILES[layout]), "a.dat")
    assert sites(dataset) == EXPECTED
    assert dataset.samples["sample_id"].to_list() == ["a"]


@pytest.mark.parametrize(
    "pack", [gzip.compress, lambda data: bz2.compress(data, 1), lzma.compress, zstd.compress, bytes]
)
def test_compression_goes_by_the_content(read, pack):
    assert sites(read(pack(text(FILES["DSS"]).encode()), "a.xz")) == EXPECTED


def test_a_low_percentage_of_many_reads_is_no_fraction(read):
    rows = "chrBase chr base strand coverage freqC freqT|chr1.1000 chr1 1000 F 400 0.75 99.25"
    assert sites(read(text(rows))) == {"chr1:1000": (0.0075, 400)}
    assert sites(read(text("chr1 999 1000 . 9 + 999 1000 0,0,0 400 1"))) == {"chr1:1000": (0.01, 400)}


def test_a_model_score_is_not_rounded_to_whole_reads(read):
    assert sites(read(text("chr1 999 1000 83.4 Total 10 8 2 80.0"))) == {"chr1:1000": (0.834, 10)}


def test_each_cpg_of_a_nanopolish_group_gets_its_reads(read):
    rows = (
        "chromosome start end num_motifs_in_group called_sites called_sites_methylated methylated_frequency "
        "group_sequence|chr1 999 999 1 10 8 0.800 split-group|chr1 1999 2006 3 60 15 0.250 TTAATCGCGAATCGTTA"
    )
    assert sites(read(text(rows))) == EXPECTED | {"chr1:2002": (0.25, 20), "chr1:2007": (0.25, 20)}


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("chr start end strand coverage1 numCs1 numTs1 coverage2 numCs2 numTs2", ["all_1", "all_2"]),
        ("#Class:methylBaseDB|#SI:liver;lung", ["liver", "lung"]),
    ],
)
def test_a_united_table_has_several_samples(read, header, names):
    dataset = read(text(f"{header}|chr1 1000 1000 + 10 8 2 NA NA NA|chr1 2000 2000 + 20 5 15 10 1 9"), "all.txt")
    assert dataset.samples["sample_id"].to_list() == names
    assert [sites(dataset, 0), sites(dataset, 1)] == [EXPECTED, {"chr1:2000": (0.1, 10)}]


def test_a_zero_based_report_goes_by_the_option_or_its_name(read, save):
    report = text("chr1 999 + 3 1 CG CGA|chr1 1000 - 5 1 CG CGT|chr1 1999 + 5 15 CG CGA")
    assert sites(read(report, coordinates="zero-based")) == EXPECTED
    assert sites(read(report, "a.zero_based.CpG_report.txt")) == EXPECTED
    with pytest.raises(MethylfillError, match="--coordinates zero-based"):
        read(report, fasta=save(">chr1\n" + ("A" * 999 + "CG" + "A" * 998 + "CGA"), "genome.fa"))


def calls_in(sequence, context):
    """Both strands' calls in a context, as Bismark and as modkit write them. Only CpGs are methylated."""
    other = sequence.translate(str.maketrans("ACGT", "TGCA"))
    cov, bed = [], []
    for at in range(2, len(sequence) - 2):
        for strand, bases in (("+", sequence[at : at + 3]), ("-", other[at - 2 : at + 1][::-1])):
            found = bases[0] == "C" and ("CG" if bases[1] == "G" else "CHG" if bases[2] == "G" else "CHH")
            if found and found in context:
                m = 8 * (found == "CG")
                cov.append(f"chr1 {at + 1} {at + 1} {10 * m} {m} {10 - m}")
                bed.append(f"chr1 {at} {at + 1} m 10 {strand} {at} {at + 1} 255,0,0 10 {10 * m} {m} {10 - m} 0 0 0 0 0")
    return text("|".join(cov)), text("|".join(bed))


@pytest.mark.parametrize("seed", range(4))
def test_other_cytosines_are_refused_in_small_files_too(read, seed):
    sequence = "".join(np.random.default_rng(seed).choice(list("ACGT"), 300))
    for content in calls_in(sequence, ["CG"]):
        assert read(content).shape == (1, pytest.approx(sequence.count("CG"), abs=2))
    for context in (["CHG"], ["CG", "CHG", "CHH"]):
        for content in calls_in(sequence, context):
            with pytest.raises(MethylfillError, match="too close together"):
                read(content)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("chr1 999 1000 h 10 + 999 1000 255,0,0 10 20.00 2 8 0 0 0 0 0", r"marked `h`\. .* m \(5mC\)"),
        ("chr1 999 1000 m,m,C 10 . 999 1000 255,0,0 10 80.00 8 2 0 0 0 0 0", "marked `m,m,C`"),
        ("chr1 999 1000 5hmC 1000 + 999 1000 0,0,0 10 20.00", "marked `5hmC`.* 5mC"),
        ("chr1 990 + CHH 0 9", "marked `CHH`.* CpG"),
        ("#CT:CHH|chr1 1000 1000 + 4 3 1", "not at CpGs"),
        ("chr1 1000 1999 + 40 30 10", "of regions"),
        ("chrom position meth unmeth|chr1 1000 8 2|chr1 2000 5 15", "looks like sequencing calls.*DSS"),
        ("chr pos coverage ratio|chr1 1000 10 0.8|chr1 2000 20 0.25", "looks like sequencing calls"),
        ("site depth beta|chr1:1000 10 0.8|chr1:2000 20 0.25", "looks like sequencing calls"),
        ("chr1 1000 10 8|chr1 2000 20 5", "looks like sequencing calls"),  # Which is the total?
        ("chr1 999 1000 8 10|chr1 1999 2000 5 20", "looks like sequencing calls"),
    ],
)
def test_calls_that_cannot_be_used_say_why(read, rows, cause):
    with pytest.raises(MethylfillError, match=cause) as refusal:
        read(text(rows))
    assert "--values" not in str(refusal.value)


def test_a_matrix_by_position_is_not_taken_for_calls(read):
    assert read(text("chr pos a b|chr1 1000 1 0.5|chr1 2000 0 0.25")).betas.tolist() == [[1, 0], [0.5, 0.25]]
    percentages = read(text("chr pos a b|chr1 1000 50 25|chr1 2000 0 100"), values="percent")
    assert percentages.betas.tolist() == [[0.5, 0], [0.25, 1]]
