import gzip

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from methylfill.annotation.options import GenomeOptions
from methylfill.core.errors import MethylfillError
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import read_inputs
from methylfill.formats.sequencing.strands import with_listed
from methylfill.stages.load import load

# Three CpGs: (C, methylated and unmethylated on the plus strand, the same on the minus strand).
CPGS = [(100, 3, 1, 1, 3), (200, 2, 0, 1, 0), (300, 9, 0, 0, 1)]
CALLS = [call for c, m, u, mm, mu in CPGS for call in ((c, "+", m, u), (c + 1, "-", mm, mu))]
MERGED = [(c, ".", m + mm, u + mu) for c, m, u, mm, mu in CPGS]
TRACK = 'track type="bedGraph" description="a CpG methylation levels"\n'


def rows(template, calls=CALLS):
    return "".join(
        template.replace(" ", "\t").format(
            pos=pos, before=pos - 1, after=pos + 1, strand=strand, way="FR"[strand == "-"], m=m, u=u, total=m + u,
            percent=round(100 * m / (m + u), 2), whole=100 * m // (m + u), rest=round(100 * u / (m + u), 2),
        ).replace("_", " ") + "\n"
        for pos, strand, m, u in calls
    )  # fmt: skip


COV = "chr1 {pos} {pos} {percent} {m} {u}"
REPORT = "chr1 {pos} {strand} {m} {u} CG CGA"
DACKEL = "chr1 {before} {pos} {whole} {m} {u}"
MODKIT = "chr1 {before} {pos} m {total} {strand} {before} {pos} 255,0,0 {total} {percent} {m} {u} 0 0 0 0 0"
HYDROXY = "chr1 {before} {pos} h {total} {strand} {before} {pos} 255,0,0 {total} 0.00 0 {u} {m} 0 0 0 0"
OLD_MODKIT = "chr1 {before} {pos} m {total} {strand} {before} {pos} 255,0,0 {total}_{percent}_{m}_{u}_0_0_0_0_0"
FILES = {
    "a.bismark.cov": rows(COV),
    "a.bismark.cov.gz": gzip.compress(rows(COV.replace("chr1", "1"), CALLS[::-1]).replace("\n", "\r\n").encode()),
    "a.csv": "chr,start,end,percent,M,U\n" + rows(COV).replace("\t", ","),
    "a.txt": rows(COV + " "),
    "a.CpG_report.merged_CpG_evidence.cov": rows("chr1 {pos} {after} {percent} {m} {u}", MERGED),
    "a.bismark.zero.cov": rows(DACKEL),
    "a.CpG_report.txt": rows(REPORT) + "chr1\t400\t+\t0\t0\tCG\tCGA\n",
    "a.CX_report.txt": "chr1\t50\t+\t1\t8\tCHH\tCTT\n" + rows(REPORT),
    "a.dat": TRACK + rows(DACKEL),
    "a_CpG.bedGraph": rows(DACKEL),
    "a.bedGraph": TRACK + rows("chr1 {before} {after} {whole} {m} {u}", MERGED),
    "a.bed": rows(HYDROXY) + rows(MODKIT),
    "a.pileup.bed": rows(MODKIT, MERGED),
    "a.bedmethyl": rows(OLD_MODKIT),
    "a.bed.gz": gzip.compress(
        rows("chr1 {before} {pos} x {total} {strand} {before} {pos} 0,0,0 {total} {whole}").encode()
    ),
    "a.methylKit": "chrBase\tchr\tbase\tstrand\tcoverage\tfreqC\tfreqT\n"
    + rows("chr1.{pos} chr1 {pos} {way} {total} {percent} {rest}"),
    "counts.tsv": "ID\ta\n" + rows("chr1:{pos} {m},{total}"),
    "counts.csv": "ID,a\n" + rows('chr1:{pos},"{m},{total}"'),
}


def sites(dataset, sample=0):
    betas = [None if np.isnan(beta) else round(float(beta), 3) for beta in dataset.betas[:, :][sample]]
    return dict(
        zip(dataset.cpgs["probe_id"], zip(betas, dataset.depth[:, :][sample].tolist(), strict=True), strict=True)
    )


@pytest.mark.parametrize("name", FILES)
def test_every_format_pools_its_strands_before_the_depth_cut(read, name):
    dataset = read(FILES[name], name)
    assert sites(dataset) == {"chr1:100": (0.5, 8), "chr1:200": (None, 3), "chr1:300": (0.9, 10)}
    assert dataset.samples.rows() == [("a", "sequencing")]
    assert dataset.cpgs.select("chrom", "pos").rows() == [("chr1", 100), ("chr1", 200), ("chr1", 300)]
    assert "notices" not in dataset.record


def test_six_columns_one_base_wide_need_a_hint(read):
    with pytest.raises(MethylfillError, match="--coordinates one-based for Bismark"):
        read(rows(DACKEL, MERGED))
    assert next(iter(sites(read(rows(DACKEL, MERGED), coordinates="zero-based")))) == "chr1:100"
    assert next(iter(sites(read(rows(DACKEL, MERGED), coordinates="one-based")))) == "chr1:99"


def test_a_depth_cut_that_leaves_nearly_nothing_is_an_error(read):
    shallow = rows(COV, [(10 * number, "+", 1, 0) for number in range(1, 40)] + [(900, "+", 5, 0)])
    with pytest.raises(MethylfillError, match=r"only 1 of its 40 .* --min-depth 1"):
        read(shallow)
    assert read(shallow, min_depth=1).shape == (1, 40)


def calls_at(*positions):
    return rows(COV, [(pos, "?", 5, 0) for pos in positions])


def test_neighbouring_cpgs_stay_apart_and_an_odd_run_is_not_guessed(read):
    dataset = read(calls_at(10, 11, 12, 13, 21, 22, 23, 31))
    assert [(int(site[5:]), depth) for site, (_, depth) in sites(dataset).items()] == [
        (10, 10), (12, 10), (21, 5), (22, 5), (23, 5), (31, 5)
    ]  # fmt: skip
    assert "4 calls (50" in dataset.record["notices"][0]["message"]


def test_other_files_show_the_strand_of_a_lone_call(save):
    files = {"a.cov": calls_at(11, 21), "b.cov": calls_at(10), "c.txt": rows(REPORT, [(20, "+", 0, 7)])}
    (dataset,) = read_inputs([save(content, name) for name, content in files.items()], ReadOptions())
    assert sites(dataset, 0) == {"chr1:10": (1, 5), "chr1:20": (1, 5)}
    assert sites(dataset, 2) == {"chr1:10": (None, 0), "chr1:20": (0, 7)}


def test_a_genome_places_each_call_and_drops_other_cytosines(read, save):
    fasta = save(gzip.compress(b">2 other\nAAAA\n>1 first\nAACgC\r\nGGACAT\n"), "genome.fa.gz")
    dataset = read(calls_at(4, 5, 6, 7, 9) + "chr9\t3\t3\t100\t5\t0\n", fasta=fasta)
    assert sites(dataset) == {"chr1:3": (1, 5), "chr1:5": (1, 10)}
    assert [notice["code"] for notice in dataset.record["notices"]] == ["not-cpg", "not-in-fasta"]
    assert sites(read(rows(MODKIT, [(5, "+", 5, 0), (7, "-", 0, 5)]), fasta=fasta)) == {"chr1:5": (1, 5)}
    with pytest.raises(MethylfillError, match="not at this genome's CpGs"):
        read(calls_at(1, 3, 10, 11), fasta=fasta)


def test_calls_at_every_cytosine_are_not_taken_for_cpgs(read):
    positions = np.flatnonzero(np.random.default_rng(0).random(5000) < 0.4) + 1
    for text in (calls_at(*positions), rows(MODKIT, [(pos, "+", 0, 9) for pos in positions])):
        with pytest.raises(MethylfillError, match="--fasta"):
            read(text)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.integers(2, 5), *[st.integers(1, 40000)] * 4), min_size=1, max_size=60))
def test_pooled_counts_are_the_sums_of_both_strands(read, on_disk, cpgs):
    calls, expected, pos = [], {}, 0
    for gap, m, u, mm, mu in cpgs:
        pos += gap
        calls += [(pos, "+", m, u), (pos + 1, "-", mm, mu)]
        expected[f"chr1:{pos}"] = (np.float32((m + mm) / (m + u + mm + mu)), min(65535, m + u + mm + mu))
    for template in (COV, REPORT):
        dataset = read(rows(template, calls), min_depth=1)
        found = zip(dataset.betas[0, :], dataset.depth[0, :], strict=True)
        assert dict(zip(dataset.cpgs["probe_id"], found, strict=True)) == expected


def test_a_count_table_has_a_sample_per_column_and_is_no_decimal_comma(read):
    dataset = read("ID\ta\tb\nchr10:5\t0,25\tNA\n2:7\t12,14\t1,5\n")
    assert sites(dataset, 1) == {"chr2:7": (0.2, 5), "chr10:5": (None, 0)}
    betas = read("ID\ta\tb\nchr10:5\t0,25\tNA\nchr2:7\t1,0\t0,5\n")
    assert betas.depth is None
    assert betas.betas[0].tolist() == [0.25, 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (rows(COV) + "chr1\t400\t400\t50\n", "line 7: this row has 4 cells"),
        (rows(COV) + "chr1\t400\t400\t50\tx\t1\n", "line 7: 'x' in column 5"),
        (rows(COV) + "chr1\t400\t400\t50\t-1\t1\n", "line 7: a row of a Bismark coverage file"),
        (rows(COV) + "chr1\t400\t401\t50\t1\t1\n", r"line 7: .*end = start \+ 0"),
        (rows("chr1 {pos} {pos} {percent} {m} {total}"), "line 1: .*counts that give it"),
        ("ID\ta\nchr1:5\t3,4\nchr1:9\t5,4\n", "line 3: .*methylated at most total"),
        ("track type=bedGraph\n" + rows("chr1 {before} {pos} {percent}"), "no read counts"),
        (TRACK.replace("CpG", "CHH") + rows(DACKEL), "CpG context"),
        ("chr1\t400\t+\t0\t0\tCG\tCGA\n", "no CpG in it has any reads"),
    ],
)
def test_faults_name_the_line_and_the_cause(read, content, cause):
    with pytest.raises(MethylfillError, match=cause):
        read(content)


def test_a_methylseq_folder_gives_the_best_file_of_each_sample(read, save, tmp_path):
    calls, worse = "bismark/methylation_calls", gzip.compress(calls_at(7).encode())
    files = {
        f"{calls}/methylation_coverage/a_1_val_1_bismark_bt2_pe.deduplicated.bismark.cov.gz": worse,
        f"{calls}/methylation_coverage/b_1_trimmed_bismark_hisat2.bismark.cov.gz": gzip.compress(rows(COV).encode()),
        f"{calls}/bedGraph/b_1_trimmed_bismark_hisat2.bedGraph.gz": "track type=bedGraph\nchr1\t6\t7\t100\n",
        f"{calls}/methylation_calls/CpG_OT_b_1_trimmed_bismark_hisat2.txt.gz": "Bismark methylation extractor\n",
        f"{calls}/mbias/b_1_trimmed_bismark_hisat2.M-bias.txt": "CpG context\n===\n",
        "bismark/coverage2cytosine/reports/a.CpG_report.txt.gz": gzip.compress(rows(REPORT).encode()),
        "bismark/coverage2cytosine/coverage/a.NOMe.GpC.cov.gz": worse,
        "bismark/deduplicated/a.deduplicated.sorted.bam": gzip.compress(b"BAM\x01"),
        "bismark/summary/bismark_summary_report.txt": "File\tTotal Reads\na.bam\t9\n",
        "methyldackel/c.markdup.sorted_CpG.bedGraph": TRACK + rows(DACKEL),
        "methyldackel/c.markdup.sorted_CHH.bedGraph": TRACK.replace("CpG", "CHH"),
        "bwameth/alignments/samtools_stats/c.flagstat": "9 + 0 in total\n",
        "multiqc/bismark/multiqc_data/multiqc_sources.txt": "",
        "pipeline_info/execution_trace.txt": "",
    }
    for name, content in files.items():
        save(content, f"results/{name}")
    dataset = read(tmp_path / "results")
    assert dataset.samples["sample_id"].to_list() == ["a", "b_1", "c"]
    assert dataset.depth.tolist() == [[8, 3, 10]] * 3


def test_a_report_replaces_its_coverage_file_even_under_another_name(read, save, tmp_path):
    save(rows(COV), "results/bismark/methylation_calls/methylation_coverage/lane7_bismark_bt2.bismark.cov")
    save(rows(REPORT), "results/bismark/coverage2cytosine/reports/liver.CpG_report.txt")
    save(TRACK + rows(DACKEL), "results/other.bedGraph")
    assert read(tmp_path / "results").samples["sample_id"].to_list() == ["liver", "other"]


def test_inputs_keep_their_order_and_their_names_must_differ(save):
    a, b, matrix = save(rows(COV), "a.cov"), save(rows(COV), "b.cov"), save("probe_id,m\ncg00000029,0.5\n")
    datasets = read_inputs([b, matrix, a], ReadOptions())
    assert [dataset.samples["sample_id"].item() for dataset in datasets] == ["b", "m", "a"]
    with pytest.raises(MethylfillError, match="more than one sample is named a"):
        read_inputs([a, save(rows(COV), "again/a.cov")], ReadOptions())


@pytest.mark.parametrize("option", ["annotation", "target"])
def test_lone_calls_are_placed_by_the_positions_at_hand(tmp_path, option):
    # A lone G, a lone C, a G beside the next CpG's C, and an odd run that starts on a G.
    calls = [(101, 2, 1), (200, 1, 1), (301, 1, 0), (302, 0, 4), (401, 1, 0), (402, 2, 2), (403, 3, 0), (501, 1, 1)]
    (tmp_path / "a.cov").write_text(rows(COV, [(pos, "+", m, u) for pos, m, u in calls]))
    cpgs = [100, 200, 300, 302, 400, 402, 500]
    listed = "".join(f"chr1:{pos}\tchr1\t{pos}\n" for pos in cpgs)
    (tmp_path / "cpgs.tsv").write_text("probe_id\tchrom\tpos\n" + listed)
    genome = GenomeOptions(offline=True, **{option: str(tmp_path / "cpgs.tsv")})
    dataset = load([tmp_path / "a.cov"], ReadOptions(min_depth=2), genome)
    assert dataset.cpgs["probe_id"].to_list() == [f"chr1:{pos}" for pos in cpgs]
    assert dataset.depth.tolist() == [[3, 2, 1, 4, 1, 7, 2]]
    assert dataset.methylated.tolist() == [[2, 1, 1, 0, 1, 5, 1]]
    assert "unknown-strand" not in [notice["code"] for notice in dataset.record.get("notices", [])]


def test_merged_calls_at_the_listed_cpgs_leave_no_doubt_of_their_strand(tmp_path):
    cpgs = [100, 200, 300]
    (tmp_path / "a.cov").write_text(rows(COV, [(pos, "+", 4, 2) for pos in cpgs]))
    (tmp_path / "cpgs.tsv").write_text("probe_id\tchrom\tpos\n" + "".join(f"chr1:{at}\tchr1\t{at}\n" for at in cpgs))
    dataset = load([tmp_path / "a.cov"], ReadOptions(), GenomeOptions(annotation=tmp_path / "cpgs.tsv"))
    assert dataset.cpgs["probe_id"].to_list() == [f"chr1:{pos}" for pos in cpgs]
    assert "unknown-strand" not in [notice["code"] for notice in dataset.record.get("notices", [])]


def test_positions_that_the_calls_do_not_fit_move_none():
    listed, none = np.arange(100, 1100, 100, dtype=np.int32), np.empty(0, np.int32)
    from_zero = np.sort(np.concatenate([listed[:7] - 1, listed[3:]]))
    assert len(with_listed(none, listed, from_zero)) == 0
    assert len(with_listed(none, listed, listed - 1)) == 0
    assert with_listed(none, listed, from_zero + 1).tolist() == listed.tolist()
