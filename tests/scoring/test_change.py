import numpy as np
import pandas as pd
import polars as pl
import pytest
from arrays import ageing_cohort, clock_named
from scipy import stats

import methylfill
from methylfill.scoring.change import changes, mean_changes
from methylfill.scoring.visits import read_visits


def order_of(**columns):
    size = len(next(iter(columns.values())))
    visits = read_visits(pl.DataFrame({"sample_id": list(map(str, range(size))), "Subject ID": "p", **columns}))
    return visits if isinstance(visits, str) else visits.sort("order")["sample_id"].cast(int).to_list()


@pytest.mark.parametrize(
    "columns",
    [
        {"visit": ["V10", "V1", "V2"]},
        {"Timepoint": ["6 months", "Baseline", "week 12"]},
        {"visit": ["post", "pre", "mid"]},
        {"visit": ["day 7", "day -7", "day 0"]},
        {"visit": ["post 1", "pre 1", "pre 2"]},
        {"visit": ["1 week after", "4 weeks before", "1 week before"]},
        {"visit": [10, 1, 2]},
        {"date": ["2021-01-05", "2019-12-31 09:00", "2020-06-01"]},
        {"Collection date": ["01/02/2020", "25/12/2019", "02/01/2020"]},
        {"visit": ["autumn", "winter", "spring"], "date": ["2020-10-01", "2020-01-01", "2020-04-01"]},
    ],
    ids=str,
)
def test_visits_come_in_the_order_of_time(columns):
    assert order_of(**columns) == [1, 2, 0]


def test_ambiguous_dates_give_no_order():
    assert "more than one way" in order_of(date=["01/02/2020", "02/01/2020"])


def test_visits_are_compared_on_a_platform_that_both_have():
    rows = [
        *[("a", "1", "450k", 50, 0), ("a", "1", "450k", 52, 0), ("a", "2", "450k", 53, 0), ("a", "2", "epic", 60, 4)],
        *[("b", "1", "450k", 40, 3), ("b", "2", "epic", 49, 4), ("c", "1", "450k", 30, 0)],
    ]
    table = pl.DataFrame(rows, ["person", "visit", "platform", "score", "reach"], orient="row")
    table = table.with_columns(sample_id=pl.row_index().cast(pl.String), clock=pl.lit("x"), unit=pl.lit("years"))
    score, reach = pl.col("score"), pl.col("reach")
    scores = table.with_columns(lower=score - reach, upper=score + reach).drop("person", "visit")
    changed = changes(scores, read_visits(table.select("sample_id", "person", "visit")))
    assert changed.select("person", "change", "lower", "upper", "across_platforms").rows() == [
        ("a", 2, 2, 2, False),
        ("b", 9, 4, 14, True),
    ]
    mean = mean_changes(changed).row(0, named=True)
    assert (mean["n_people"], mean["mean_change"], mean["n_across_platforms"]) == (2, 5.5, 1)
    assert mean["upper"] - 5.5 == pytest.approx(np.hypot(stats.t.ppf(0.95, 1) * 3.5, 2.5))


def test_a_run_gives_the_paired_t_interval():
    cohort = ageing_cohort(others=0)
    frame = pd.DataFrame(cohort.betas.T, cohort.cpgs["probe_id"].to_list(), cohort.samples["sample_id"].to_list())
    sheet = pd.DataFrame(
        {"sample_id": frame.columns, "person": [*"abcdef"] * 2, "visit": np.repeat(["pre", "post"], 6)}
    )
    results = methylfill.run(frame, samples=sheet, clocks="hannum", offline=True)
    scores = cohort.betas @ clock_named("hannum").weights
    assert results.change["change"].to_numpy() == pytest.approx(scores[6:] - scores[:6], abs=1e-3)
    expected = stats.ttest_rel(scores[6:], scores[:6]).confidence_interval(0.9)
    assert results.mean_change[["lower", "upper"]].to_numpy()[0] == pytest.approx(expected, abs=5e-3)
    assert "pre to post" in results.html
