"""Tables that were stacked, annotated or exported by other programs before they reached us."""

import numpy as np
import pytest

import methylfill
from methylfill import MethylfillError

BETAS = "probe_id,A,B\ncg00000029,0.1,0.2\ncg00000108,0.7,0.8\ncg00000109,0.3,0.4\n"


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


@pytest.mark.parametrize("column", ["sample", "Mouse_ID", "condition", "who"])
def test_the_calls_of_several_samples_are_not_added_up(saved, column):
    rows = "chr1,1000,10,8,A\nchr1,2000,20,5,A\nchr1,1000,10,1,B\nchr1,2000,20,20,B\n"
    with pytest.raises(MethylfillError, match=f"line 4.*{column}.*several samples"):
        methylfill.read(saved("all.csv", f"chr,pos,N,X,{column}\n{rows}"))


def test_a_second_sample_is_found_far_down_a_table_of_calls(saved):
    rows = [f"{name},chr1,{100 * site},10,8\n" for name in "AB" for site in range(1, 5001)]
    with pytest.raises(MethylfillError, match="line 5002"):
        methylfill.read(saved("all.csv", "sample,chr,pos,N,X\n" + "".join(rows)))


def test_calls_may_name_their_one_sample_and_their_genes(saved):
    path = saved("one.csv", "chr,pos,N,X,sample,gene\nchr1,1000,10,8,A,G1\nchr1,2000,20,5,A,G2\n")
    assert methylfill.read(path).betas["one"].tolist() == pytest.approx([0.8, 0.25])


def test_methylprep_with_raw_and_corrected_signals(saved):
    text = (
        "IlmnID,noob_meth,noob_unmeth,poobah_pval,meth,unmeth,beta_value,m_value\n"
        "cg00000029,100,800,0.02,300,900,0.1,-3\ncg00000108,700,200,0.2,800,400,0.7,1\n"
    )
    np.testing.assert_allclose(methylfill.read(saved("s.csv", text)).betas, [[0.1], [np.nan]], rtol=1e-6)


@pytest.mark.parametrize(
    "name", ["Pr(>|t|)", "raw.p", "p_bonferroni", "fdr_bh", "lfdr", "slope", "Δβ", "pct_missing", "sumNA", "MAF_EUR"]
)
def test_a_statistic_is_no_sample(saved, name):
    text = f"probe_id,A,B,{name}\ncg00000029,0.1,0.2,0.5\ncg00000108,0.7,0.8,0.001\n"
    assert list(methylfill.read(saved("b.csv", text)).betas) == ["A", "B"]


def test_a_long_table_with_numbers_for_names_and_detection(saved):
    rows = "101,cg00000029,0.1,0\n101,cg00000108,0.9,0\n102,cg00000029,0.3,0\n102,cg00000108,0.5,0.4\n"
    betas = methylfill.read(saved("long.csv", "IID,cpg,beta,detP\n" + rows)).betas
    np.testing.assert_allclose(betas[["101", "102"]], [[0.1, 0.3], [0.9, np.nan]], rtol=1e-6)


@pytest.mark.parametrize(
    "header",
    [
        "sample,age,age_type,sex",
        "sample,Age,AgeUnitName,demographic.gender",
        "Source Name,Characteristics[age],Unit[time unit],Characteristics[sex]",
        "sample,characteristics_ch1.0.age,characteristics_ch1.1.age units,characteristics_ch1.2.gender",
    ],
)
def test_ages_take_the_unit_beside_them(saved, header):
    sheet = saved("sheet.csv", f"{header}\nA,6,month,male\nB,30,year,female\n")
    samples = methylfill.read(saved("b.csv", BETAS), samples=sheet).samples
    assert samples[["age", "sex"]].to_numpy().tolist() == [[0.5, "M"], [30, "F"]]


def test_ages_do_not_take_the_unit_of_another_time(saved):
    sheet = saved("sheet.csv", "sample,age,follow_up,unit\nA,60,6,months\nB,30,18,months\n")
    assert methylfill.read(saved("b.csv", BETAS), samples=sheet).samples["age"].tolist() == [60, 30]


def test_a_zipped_sample_is_not_lost_from_a_folder(saved, tmp_path):
    calls = "chr1\t1000\t1000\t80\t8\t2\n"
    saved("a.cov", calls)
    saved("b.cov.zip", "PK\x03\x04")
    with pytest.raises(MethylfillError, match=r"b\.cov\.zip.*Unpack"):
        methylfill.read(tmp_path)
    saved("b.cov", calls)
    assert list(methylfill.read(tmp_path).betas) == ["a", "b"]


@pytest.mark.parametrize("more", ["N,X", "N.1,X.1", "N_right,X_right"])
def test_joined_calls_lose_no_sample(saved, more):
    with pytest.raises(MethylfillError, match="more samples' reads"):
        methylfill.read(saved("two.csv", f"chr,pos,N,X,{more}\nchr1,1000,10,8,10,1\nchr1,2000,10,2,10,9\n"))


@pytest.mark.parametrize(
    "text",
    [
        "chr,pos,N,X,context\nchr1,1000,10,8,CGA\nchr1,2000,10,0,CHH\n",
        "chr,start,strand,coverage,freqC,freqT,context\nchr1,1000,+,10,80,20,CpG\nchr1,2000,+,10,0,100,CHG\n",
    ],
)
def test_a_column_of_contexts_picks_the_cpgs(saved, text):
    assert methylfill.read(saved("s.csv", text)).betas["s"].to_dict() == pytest.approx({"chr1:1000": 0.8})


@pytest.mark.parametrize(
    "text",
    [
        "chr,start,end,A,B\nchr1,1000,1000,0.1,0.2\nchr1,2000,2000,0.5,0.6\n",
        "seqnames,start,end,width,strand,A,B\nchr1,1000,1001,2,*,0.1,0.2\nchr1,2000,2001,2,*,0.5,0.6\n",
        "seqnames,start,end,width,strand,A,B\nchr1,1000,1000,1,+,0.1,0.2\nchr1,2000,2000,1,+,0.5,0.6\n",
    ],
)
def test_a_matrix_beside_ranges(saved, text):
    betas = methylfill.read(saved("b.csv", text)).betas
    assert (list(betas.index), list(betas)) == (["chr1:1000", "chr1:2000"], ["A", "B"])
    np.testing.assert_allclose(betas, [[0.1, 0.2], [0.5, 0.6]], rtol=1e-6)


def test_initials_are_samples(saved):
    text = "probe_id,SE,JM,BH,CV\ncg00000029,0.1,0.2,0.3,0.4\ncg00000108,0.5,0.6,0.7,0.8\n"
    assert list(methylfill.read(saved("b.csv", text)).betas) == ["SE", "JM", "BH", "CV"]


def test_a_sheet_may_have_a_column_for_footnotes(saved):
    samples = methylfill.read(saved("b.csv", BETAS), samples=saved("s.csv", "sample,*,age\nB,x,2\nA,,1\n")).samples
    assert (samples["age"].tolist(), samples["column_2"]["B"]) == ([1, 2], "x")
