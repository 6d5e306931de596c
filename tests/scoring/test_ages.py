from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from arrays import ageing_cohort, clock_named, scores_of
from polars.testing import assert_frame_equal
from scipy import stats
from support import dataset_of, methylfill

from methylfill.core.errors import MethylfillError
from methylfill.data.bundled import bundled
from methylfill.formats.writing.write import write
from methylfill.scoring.ages import age_tables
from methylfill.stages.scoring import read_scores

COHORT = ageing_cohort()


def test_the_command_writes_acceleration_and_accuracy_before_and_after_filling(tmp_path):
    cut = COHORT.take(cpgs=np.arange(7, COHORT.shape[1]))
    write(cut, tmp_path / "in.tsv")
    cut.samples.with_columns(cut.samples["age"].clone().scatter(0, None)).write_csv(tmp_path / "sheet.csv")
    methylfill(
        *("clocks", "in.tsv", "--samples", "sheet.csv", "-o", "clocks.tsv", "--ages", ".", "--offline"), cwd=tmp_path
    )
    ages = cut.samples["age"].to_numpy()[1:]
    after = read_scores(tmp_path / "clocks.tsv").filter(clock="hannum")["score"].to_numpy()[1:]
    before = cut.betas[1:, :64] @ clock_named("hannum").weights[7:]
    blood = dict(bundled("blood").rows())
    from_blood = np.dot([blood[name] for name in COHORT.cpgs["probe_id"][:7]], clock_named("hannum").weights[:7])

    rows = pl.read_csv(tmp_path / "age_acceleration.tsv", separator="\t")
    assert rows["difference"].to_numpy() == pytest.approx(after - ages, abs=1e-4)
    assert rows["acceleration"].to_numpy() == pytest.approx(
        after - np.polyval(np.polyfit(ages, after, 1), ages), abs=1e-4
    )
    accuracy = pl.read_csv(tmp_path / "age_accuracy.tsv", separator="\t").row(0, named=True)
    assert accuracy["n_samples"] == 11
    for when, scores in (("before", before), ("after", after), ("mean_filled", before + from_blood)):
        assert accuracy[f"mae_{when}"] == pytest.approx(np.abs(scores - ages).mean(), abs=1e-4)
        assert accuracy[f"rmse_{when}"] == pytest.approx(np.sqrt(np.square(scores - ages).mean()), abs=1e-4)
        assert accuracy[f"r2_{when}"] == pytest.approx(np.corrcoef(ages, scores)[0, 1] ** 2, abs=1e-4)


def test_acceleration_is_adjusted_for_platform_and_then_for_sex_and_cells():
    random, size = np.random.default_rng(0), 40
    age, fractions = random.uniform(20, 80, size), random.dirichlet(np.ones(3), size)
    epic, male = np.arange(size) % 2, np.arange(size) // 2 % 2
    score = age + 8 * epic + 2 * male + 10 * fractions[:, 0] + random.normal(0, 2, size)
    sheet = {"age": age, "platform": np.where(epic, "epic", "450k"), "sex": np.where(male, "M", "F"), "score": "mine"}
    dataset = dataset_of(np.zeros((size, 1)), sheet)
    names = dataset.samples["sample_id"]
    scores = pl.DataFrame({"sample_id": names, "clock": "x", "unit": "years", "score": score})
    scores = scores.with_columns(lower=score - 1, upper=score + 1, n_imputed=0, preprocessing=pl.lit("none"))
    cells = pl.DataFrame(
        {"sample_id": np.repeat(names, 3), "cell_type": [*"abc"] * size, "fraction": fractions.ravel(), "note": None}
    )
    table = age_tables(dataset, scores, cells=cells).acceleration
    designs = {"_plain": [age], "": [age, epic], "_adjusted": [age, epic, male, *fractions.T[1:]]}
    for kind, terms in designs.items():
        design = np.column_stack([np.ones(size), *terms])
        hat = design @ np.linalg.pinv(design)
        residuals, df = score - hat @ score, size - design.shape[1]
        line = stats.t.ppf(0.95, df) * np.sqrt(hat.diagonal() * (residuals @ residuals) / df)
        assert table[f"acceleration{kind}"].to_numpy() == pytest.approx(residuals, abs=1e-3)
        assert table[f"acceleration{kind}_upper"].to_numpy() == pytest.approx(residuals + np.hypot(1, line), abs=1e-3)
    assert table.select("adjusted_for", "sex", "score_in_sheet").row(0) == ("age, platform, sex, cells", "F", "mine")


def test_no_line_is_fitted_to_two_samples_and_no_ages_give_no_tables():
    pair = COHORT.take(np.arange(2))
    scores = scores_of(pair)
    tables = age_tables(pair, scores)
    assert tables.acceleration["acceleration"].to_list() == [None, None]
    assert tables.accuracy["r2_after"].to_list() == [None]
    assert age_tables(replace(pair, samples=pair.samples.drop("age")), scores) is None


def test_scores_read_back_as_they_were_written(tmp_path):
    scores = scores_of(COHORT, clocks="all")
    scores.write_csv(tmp_path / "clocks.tsv", separator="\t", null_value="NA")
    assert_frame_equal(read_scores(tmp_path / "clocks.tsv"), scores)
    scores.drop("upper").write_csv(tmp_path / "other.tsv", separator="\t")
    with pytest.raises(MethylfillError, match="no column 'upper'"):
        read_scores(tmp_path / "other.tsv")
