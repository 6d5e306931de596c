import numpy as np
import pytest
from arrays import scores_of
from support import dataset_of

from methylfill.core.errors import MethylfillError

DATASET = dataset_of([[0.5, 0.25, 0.125]], probe_id=["cg00000029", "ch.2.30415474F", "chr1:100"])


def score(tmp_path, text, dataset=DATASET):
    (tmp_path / "clock.csv").write_bytes(text.encode())
    return scores_of(dataset, clocks="none", coefficients=tmp_path / "clock.csv").row(0, named=True)


@pytest.mark.parametrize(
    "text",
    [
        "probe_id\tweight\nintercept\t1.5\ncg00000029\t2\nch.2.30415474F\t-8\n",
        '\ufeff"CpGmarker","CoefficientTraining"\r\n"(Intercept)",1.5\r\n"cg00000029",2\r\n"ch.2.30415474F",-8e0\r\n',
        "CpG;Coefficient\ncg00000029;2,0\nch.2.30415474F;-8\nIntercept;1,5\n;\n",
        '"","s1"\n"(Intercept)",1.5\n"cg00000029",2\n"cg00000108",0\n"ch.2.30415474F",-8\n',
        "gene,term,estimate\n,intercept,1.5\nRBL2,cg00000029,2\n,ch.2.30415474F,-8\n",
        "cg00000029,2\nch.2.30415474F,-8\nintercept,1.5\n",
        "(Intercept),1.5\ncg00000029,2\nch.2.30415474F,-8\n",
        "probe_id,weight\nintercept,1.5\ncg00000029_TC21,1.5\ncg00000029_TC22,0.5\nch.2.30415474F,-8\n",
        "probe_id,weight\ncg00000029,2\nchr1:100,-4\n",
        *(
            f"probe_id,weight\n{name},1.5\ncg00000029,2\nch.2.30415474F,-8\n"
            for name in ("Regression Intercept", "const", "_cons", "Constant", "X.Intercept.")
        ),
        *(f"probe_id,weight\ncg00000029,2\n{site},-4\n" for site in ("chr1_100", "1:100", "Chr1.100.100", "chr1:101")),
        "probe_id,weight\nintercept,1.5\ncg00000029.2,2\nch.2.30415474F,-8\n",
        "Marker\tChrom\tPos\tCoefficient\nintercept\t\t\t1.5\ncg00000029\t16\t534\t2\nch.2.30415474F\t2\t304\t-8\n",
        "Symbol,CpG ID,Effect,SE\nNA,const,1.5,0.1\nRBL2,CG00000029,2,0.1\nLBH,`ch.2.30415474F`,-8,0.1\n",
        "id,site,name,weight\n1,,intercept,1.5\n2,chr16:534,cg00000029,2\n3,chr2:304,ch.2.30415474F,-8\n",
        "probe_id,weight,intercept\ncg00000029,2,1.5\nch.2.30415474F,-8,1.5\n",
        "Table S2. Our clock,\nMarker,Coefficient\nintercept,1.5\ncg00000029,2\nch.2.30415474F,-8\n",
        ",s0\n(Intercept),1.5\ncg00000029,2\nch.2.30415474F,-8\nsex,0\n",
        ",0\nintercept,1.5\ncg00000029,2\nch.2.30415474F,-8\n",
        "intercept,cg00000029,ch.2.30415474F\n1.5,2,-8\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_score(tmp_path, text):
    row = score(tmp_path, text)
    assert (row["clock"], row["score"], row["n_cpgs"]) == ("custom", 0.5, 2)


@pytest.mark.parametrize(("intercept", "age"), [(0, 41), (-2, 21 / np.e - 1)])
def test_a_file_can_give_a_name_a_unit_and_horvaths_transform(tmp_path, intercept, age):
    row = score(
        tmp_path, f"probe_id,weight\nname,mine\nunit,years\ntransform,horvath\nintercept,{intercept}\ncg00000029,2\n"
    )
    assert (row["clock"], row["unit"], row["score"]) == ("mine", "years", pytest.approx(age, abs=1e-4))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("probe_id,weight\ncg00000029,high\n", "'cg00000029' has the weight 'high'"),
        ("probe_id,weight\ncg00000029,inf\n", "finite number"),
        ("probe_id,weight\ncg00000029,1\ncg00000108,\n", "'cg00000108' has the weight ''"),
        ("probe_id,weight\ncg00000029,1\ncg00000029,2\n", "more than one row"),
        ("probe_id,weight\nintercept,1\n", "no CpG has a weight"),
        ("probe_id,a,b\ncg00000029,1,2\n", "which columns"),
        *(
            (f"probe_id,weight\ncg00000029,1\n{name},2\n", "is no CpG and no known term")
            for name in ("Total", "BMI", "I(age^2)", "cg00000029_2", "cg00000029:age", "cg0000029", "chr1:99-100")
        ),
        ("probe_id,weight\ncg00000029,1\nSex,2\n", "which sex counts as 1"),
        ("probe_id,weight\ncg00000029,1\nconst,2\nintercept,1\n", "intercept has more than one row"),
        ("probe_id,weight,estimate\ncg00000029,1,2\n", "which columns"),
        ("probe_id,OR\ncg00000029,1.2\n", "which columns"),
        ("old,new,weight\ncg00000029,cg00000108,1\n", "which columns"),
        ("chrom,start,weight\nchr1,99,1\n", "a position such as chr1:10469"),
        ("probe_id,weight,trait\ncg00000029,1,BMI\ncg00000108,2,HDL\n", "several clocks"),
        ("probe_id,weight,center,scale\ncg00000029,1,0.4,0.1\n", "standardised values"),
        ("probe_id,weight\nname,Hannum\ncg00000029,1\n", "belongs to a bundled clock"),
        ("probe_id,weight\ntransform,log\ncg00000029,1\n", "the transform is 'log'"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, text, message):
    with pytest.raises(MethylfillError, match=f"clock.csv: .*{message}"):
        score(tmp_path, text)


@pytest.mark.parametrize(("term", "expected"), [("Female", [34, 21]), ("sexM", [31, 24]), ("C(sex)[T.F]", [34, 21])])
def test_age_and_sex_come_from_the_sheet(tmp_path, term, expected):
    dataset = dataset_of([[0.5]] * 3, {"age": [60, 40, None], "sex": ["F", "M", "F"]}, probe_id=["cg00000029"])
    (tmp_path / "clock.csv").write_text(f"probe_id,weight\ncg00000029,2\nAge,0.5\n{term},3\n")
    scores = scores_of(dataset, clocks="none", coefficients=tmp_path / "clock.csv")
    assert scores["score"].to_list() == [*expected, None]
    assert scores.select("n_cpgs", "note").row(-1) == (1, "no score: needs an age in --samples")


def test_any_name_that_the_matrix_has_is_a_cpg(tmp_path):
    amplicons = dataset_of([[0.5]], probe_id=["ELOVL2_7"])
    assert score(tmp_path, "probe_id,weight\nELOVL2_7,80\n", amplicons)["score"] == 40
