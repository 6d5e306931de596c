import numpy as np
import pytest
from support import dataset_of

from methylfill.core.errors import MethylfillError
from methylfill.filling.options import FillOptions
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.score import score_clocks

DATASET = dataset_of([[0.5, 0.25, 0.125]], probe_id=["cg00000029", "ch.2.30415474F", "chr1:100"])


def score(tmp_path, text):
    (tmp_path / "clock.csv").write_bytes(text.encode())
    options = ClockOptions(clocks="none", coefficients=tmp_path / "clock.csv")
    return score_clocks(DATASET, options, FillOptions()).row(0, named=True)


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
    assert (row["clock"], row["unit"], row["score"]) == ("mine", "years", pytest.approx(age))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("probe_id,weight\ncg00000029,high\n", "'cg00000029' has the weight 'high'"),
        ("probe_id,weight\ncg00000029,inf\n", "finite number"),
        ("probe_id,weight\ncg00000029,1\ncg00000108,\n", "'cg00000108' has the weight ''"),
        ("probe_id,weight\ncg00000029,1\ncg00000029,2\n", "more than one row"),
        ("probe_id,weight\nintercept,1\n", "no CpG has a weight"),
        ("probe_id,a,b\ncg00000029,1,2\n", "which columns"),
        ("probe_id,weight\nname,Hannum\ncg00000029,1\n", "belongs to a bundled clock"),
        ("probe_id,weight\ntransform,log\ncg00000029,1\n", "the transform is 'log'"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, text, message):
    with pytest.raises(MethylfillError, match=f"clock.csv: .*{message}"):
        score(tmp_path, text)
