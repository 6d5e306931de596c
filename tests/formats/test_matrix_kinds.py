"""Tables that hold more than betas, or something else."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from methylfill.annotation.options import GenomeOptions
from methylfill.core.errors import MethylfillError
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import from_memory
from methylfill.stages.load import load

PROBES = ["cg00000029", "cg00000108", "cg00000109"]
WIDE = pd.DataFrame({"A": [0.1, 0.7, 0.3], "B": [0.2, 0.8, 0.4]}, pd.Index(PROBES, name="probe_id"))
LONG = WIDE.reset_index().melt("probe_id", var_name="sample", value_name="beta")
NA = np.nan


def assert_wide(dataset, names=("A", "B")):
    assert dataset.samples["sample_id"].to_list() == list(names)
    assert dataset.cpgs["probe_id"].to_list() == PROBES
    assert_allclose(dataset.betas, WIDE.T)


def notices(dataset):
    return " ".join(notice["message"] for notice in dataset.record.get("notices", []))


def array_like(samples=6, cpgs=2000):
    random = np.random.default_rng(0)
    values = (random.beta(0.4, 0.4, (cpgs, 1)) * 0.9 + 0.05 + random.normal(0, 0.015, (cpgs, samples))).clip(
        0.002, 0.998
    )
    return pd.DataFrame(values, [f"cg{number:08}" for number in range(cpgs)]).add_prefix("s")


@pytest.mark.parametrize(
    "table",
    [
        LONG,
        LONG[["sample", "beta", "probe_id"]].sort_values(["probe_id", "sample"]),
        WIDE.reset_index().melt("probe_id"),
        LONG.set_axis(["Var1", "Var2", "value"], axis=1),
        LONG.assign(age=[30.5] * 3 + [41] * 3, group="case", gene=list("xyz") * 2, detection_pval=0),
    ],
)
def test_a_long_table_gives_a_sample_for_each_name(read, table):
    for dataset in (read(table.to_csv(index=False)), read(table.to_parquet()), from_memory(table, ReadOptions())):
        assert_wide(dataset)


def test_long_tables_with_numbers_for_names_gaps_or_doubts(read):
    assert_wide(read(LONG.assign(sample=["007"] * 3 + ["12"] * 3).to_csv(index=False)), ["007", "12"])
    assert_allclose(read(LONG[:-1].to_csv(index=False)).betas[1], [0.2, 0.8, NA])
    with pytest.raises(MethylfillError, match="most CpGs have several rows"):
        read(LONG.rename(columns={"sample": "who"}).to_csv(index=False))
    with pytest.raises(MethylfillError, match="more than one row is for A at cg00000029"):
        read(LONG.assign(sample="A").to_csv(index=False))
    by_gene = pd.concat([WIDE.assign(name="G1"), WIDE.assign(name="G2")])
    assert read(by_gene.to_csv()).samples["sample_id"].to_list() == ["A", "B"]


@pytest.mark.parametrize(
    "names",
    [
        ["p.value"],
        ["P.Value", "adj.P.Val"],
        ["logFC", "AveExpr", "t", "P.Value", "adj.P.Val"],
        ["intercept", "f", "pval", "qval"],
        ["mean", "SD"],
        ["mean_case", "mean_control", "delta_beta", "FDR"],
        ["age_pval"],
        ["CpG_maf", "GC_content"],
        ["variance"],
        ["diff"],
    ],
)
def test_a_statistic_is_no_sample_and_no_mask(read, names):
    dataset = read(WIDE.assign(**dict.fromkeys(names, (0.5, 0.001, 0.2))).to_csv())
    assert_wide(dataset)
    assert names[0] in notices(dataset)


def test_samples_may_be_named_like_statistics(read):
    for names in (["Max", "Delta1"], ["FDR_1", "SD2"], ["F", "P"], ["liver_mean", "blood_mean"], ["Alpha", "Beta"]):
        assert_wide(read(WIDE.set_axis(names, axis=1).to_csv()), names)


def tabbed(*rows):
    return "".join(row.replace("|", "\t") + "\n" for row in rows)


LAYOUTS = {
    "Firehose": (
        tabbed(
            "Hybridization REF|T-1|T-1|T-1|T-2|T-2|T-2",
            "Composite Element REF" + "|Beta_value|Gene_Symbol|Genomic_Coordinate" * 2,
            "cg00000029|0.1|G1|5346|0.2|G1|5346",
            "cg00000108|NA||3745|0.8||3745",
        ),
        {"T-1": [0.1, NA], "T-2": [0.2, 0.8]},
    ),
    "merged cells": (
        tabbed(
            "ID_REF|a||b|", "|Beta|Detection Pval|Beta|Detection Pval", "cg00000029|0.1|0|0.2|0.5", "cg00000108|1|0|0|0"
        ),
        {"a": [0.1, 1], "b": [NA, 0]},
    ),
    "GDC": (
        tabbed(
            "Composite Element REF|Beta_value|Chromosome|Start|Position_to_TSS|CGI_Coordinate",
            "cg00000029|0.1|chr16|5343|-200;-1400|CGI:chr16:5-9",
            "cg00000108|NA|chr3|3741|18000|.",
        ),
        {"Beta_value": [0.1, NA]},
    ),
    "GenomeStudio": (
        tabbed(
            "TargetID|ProbeID|a.AVG_Beta|a.Detection Pval|Other", "cg00000029|2001|0.1|0|0.4", "cg00000108|3|0.3|0|0.5"
        ),
        {"a": [0.1, 0.3]},
    ),
    "GEO's template": (
        tabbed("ID_REF|SAMPLE 1|1.Detection Pval|SAMPLE 2|2.Detection Pval", "cg00000029|0.4|0|0.5|0.3"),
        {"SAMPLE 1": [0.4], "SAMPLE 2": [NA]},
    ),
    "methylprep": (
        tabbed(
            "IlmnID|noob_meth|noob_unmeth|poobah_pval|quality_mask|beta_value|m_value|cm_value",
            "cg00000029|900.0|8000.0|0.03|1.0|0.1|-3.15|13.1",
            "cg00000108|400.0|300.0|0.2|0.0|0.5|0.41|9.4",
        ),
        {"beta_value": [0.1, NA]},
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layouts_of_archives_and_pipelines(read, layout):
    content, expected = LAYOUTS[layout]
    dataset = read(content)
    assert dataset.samples["sample_id"].to_list() == list(expected)
    assert_allclose(dataset.betas, list(expected.values()))


def test_a_series_matrix_with_the_ages_unit_in_a_row_of_its_own(read):
    tags = "!Sample_characteristics_ch1|age: 18|age: 2", "!Sample_characteristics_ch1|age unit: months|age unit: years"
    table = "!series_matrix_table_begin", "ID_REF|a|b", "cg00000029|0.1|0.2", "!series_matrix_table_end"
    assert read(tabbed("!Sample_geo_accession|a|b", *tags, *table)).samples["age"].to_list() == [1.5, 2]


@pytest.mark.parametrize(
    ("names", "options"),
    [
        (["chr1.1000.1000", "chr1.2000.2000"], {}),
        (["chr1:1000-1000", "chr1:2000-2000"], {}),
        (["chr1:999:+:CpG", "chr1:2000:-:CpG"], {}),
        (["chr1:999-1000", "chr1:1999-2000"], {"coordinates": "zero-based"}),
    ],
)
def test_other_tools_site_names_become_positions(read, names, options):
    content = WIDE[:2].set_axis(names).to_csv()
    assert read(content, **options).cpgs["probe_id"].to_list() == ["chr1:1000", "chr1:2000"]
    if options:
        with pytest.raises(MethylfillError, match="--coordinates"):
            read(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("sample_id,age,sex\nA,30,F\nB,41,M\n", "describes samples.*--samples"),
        ("probe_id,logFC,t,P.Value,B\ncg00000029,0.1,2.5,0.01,0.3\n", "hold statistics or annotation: logFC"),
        ("probe_id,A,B,Detection Pval\ncg00000029,0.1,0.2,0.5\n", "belong to no one sample"),
        ("ID_REF,S1,Detection Pval\ncpg,mean1,qval\ncg00000029,0.1,0.2\n", "two rows of column names.*mean1 and qval"),
    ],
)
def test_a_refusal_says_what_the_table_holds(read, content, cause):
    with pytest.raises(MethylfillError, match=cause):
        read(content)


@pytest.mark.parametrize("table", [WIDE, array_like(2, 200).set_axis(["A", "B"], axis=1)], ids=["small", "large"])
@pytest.mark.parametrize("values", ["beta", "percent", "m"])
def test_samples_on_different_scales_are_refused_by_name(read, table, values):
    percent, m_values = 100 * table.B, np.log2(table.B / (1 - table.B))
    for other in (percent, m_values):
        with pytest.raises(MethylfillError, match=r"different scales: betas in A; .* in B"):
            read(table.assign(B=other).to_csv(), values=values)
    with pytest.raises(MethylfillError, match="M-values in A; percentages in B"):
        read(table.assign(A=m_values, B=percent).to_csv(), values=values)


@pytest.mark.parametrize("samples", [1, 6])
@pytest.mark.parametrize("decimals", [2, 6])
def test_zeros_that_stand_for_gaps(read, samples, decimals):
    table = array_like(samples).round(decimals)
    assert_allclose(read(table.to_csv()).betas, table.T, atol=1e-7)
    holed = table.mask(np.random.default_rng(1).random(table.shape) < 0.1, 0)
    with pytest.raises(MethylfillError, match=r"of the values of s\d are exactly 0.*--zeros missing"):
        read(holed.to_csv())
    assert_array_equal(np.isnan(read(holed.to_csv(), zeros="missing").betas), holed.T == 0)
    assert_allclose(read(holed.to_csv(), zeros="measured").betas, holed.T, atol=1e-7)


def test_zeros_for_gaps_on_other_scales_or_in_one_sample(read):
    table, gaps = array_like(), np.arange(2000) % 10 == 0
    for values, scaled in (("percent", 100 * table), ("m", np.log2(table / (1 - table))), ("beta", table.copy())):
        scaled.loc[gaps, "s3"] = 0
        with pytest.raises(MethylfillError, match="of s3 are exactly 0"):
            read(scaled.to_csv(), values=values)


@pytest.mark.parametrize("depth", [1, 5, 30])
def test_true_zeros_are_kept(read, depth):
    table = array_like()
    sequenced = table * 0 + np.random.default_rng(1).binomial(depth, table) / depth
    sites = (table * (table > 0.1)).rename(lambda probe: f"chr1:{int(probe[2:]) + 1}")
    clipped = (table - 0.03).clip(0)  # As background subtraction leaves an array.
    for kept in (sequenced, sites, clipped):
        assert_allclose(read(kept.to_csv()).betas, kept.T, atol=1e-7)
    assert not np.isnan(read(sites.to_csv(), zeros="missing").betas).any()


def test_a_matrix_of_detection_p_values(read, save):
    p_values = pd.DataFrame({"B": [0, 0.2, 1e-30], "other": 0, "A": [0.03, 0, 1e-9]}, WIDE.index[::-1])
    path = save(p_values.to_csv(), "p.csv")
    expected = [[0.1, 0.7, NA], [0.2, NA, 0.4]]
    for betas in (save(WIDE.to_csv()), WIDE):
        assert_allclose(load([betas], ReadOptions(detection_p_values=path), GenomeOptions()).betas, expected)
    with pytest.raises(MethylfillError, match=r"look like detection p-values.*--detection-p-values"):
        read(path)
    for wrong, cause in ((WIDE, "no detection p-values"), (p_values[["A"]], "for B"), (p_values[1:], "for cg00000109")):
        with pytest.raises(MethylfillError, match=cause):
            load([WIDE], ReadOptions(detection_p_values=save(wrong.to_csv(), "p.csv")), GenomeOptions())
