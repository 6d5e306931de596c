import numpy as np
import polars as pl
import pytest
from scipy import stats

from methylfill.quality.associations import associations


def table(dropout, groups=None, **columns):
    samples = pl.DataFrame({"sample_id": [f"s{number}" for number in range(len(dropout))]} | columns)
    groups = np.zeros(len(dropout), int) if groups is None else np.asarray(groups)
    return {(row["test"], row["column"]): row for row in associations(samples, groups, np.array(dropout)).to_dicts()}


def test_statistics_agree_with_scipy():
    random = np.random.default_rng(3)
    level, age = random.integers(3, size=90), random.uniform(20, 80, 90)
    dropout = random.random(90) + 0.08 * level + 0.002 * age
    found = table(dropout, group=[f"g{code}" for code in level], age=age)
    kruskal = stats.kruskal(*(dropout[level == code] for code in range(3)))
    assert found["missingness", "group"]["strength"] == pytest.approx(np.sqrt(kruskal.statistic / 89), abs=1e-4)
    assert found["missingness", "group"]["p_value"] == pytest.approx(kruskal.pvalue, abs=0.025)
    spearman = stats.spearmanr(age, dropout)
    assert found["missingness", "age"]["strength"] == pytest.approx(abs(spearman.statistic), abs=1e-4)
    assert found["missingness", "age"]["p_value"] == pytest.approx(spearman.pvalue, abs=0.025)

    platform = (random.random(90) < 0.2 + 0.3 * level).astype(int)
    cramer = stats.contingency.association(stats.contingency.crosstab(level, platform).count)
    assert table(dropout, platform, group=level)["platform", "group"]["strength"] == pytest.approx(cramer, abs=1e-4)


def test_a_small_study_gets_its_exact_p_value_and_holms_adjustment():
    found = table(np.arange(6.0), group=list("aaabbb"), other=list("abbaab"))
    assert found["missingness", "group"]["p_value"] == pytest.approx(2 / 20, abs=0.02)
    assert found["missingness", "group"]["p_adjusted"] == pytest.approx(2 * found["missingness", "group"]["p_value"])


def test_the_false_alarm_rate_is_nominal_when_the_platform_explains_the_difference():
    random = np.random.default_rng(0)
    platform = np.repeat([0, 1], 20)
    columns = {f"c{n}": np.where(random.random(40) < 0.2 + 0.6 * platform, "a", "b") for n in range(150)}
    found = table(random.random(40) + platform, platform, **columns)
    assert found["missingness", "platform"]["p_value"] == 0.0005
    p_values = np.array([found["missingness", name]["p_value"] for name in columns])
    assert (p_values < 0.05).mean() < 0.1
    assert 0.4 < p_values.mean() < 0.6


def test_columns_that_cannot_be_tested_are_left_out():
    found = table(
        np.arange(8.0),
        name=list("abcdefgh"),
        tube=range(101, 109),
        constant=["x"] * 8,
        empty=pl.Series([None] * 8, dtype=pl.String),
        age=[np.nan, *range(7)],
        partly=[None, "", "a", "a", "a", "b", "b", "b"],
    )
    assert {key: row["samples"] for key, row in found.items()} == {
        ("missingness", "age"): 7,
        ("missingness", "partly"): 6,
    }
    assert table(np.zeros(8), group=list("aaaabbbb")) == {}
