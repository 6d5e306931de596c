"""The one-factor model, against closed forms and lavaan."""

import io
import shutil
import subprocess

import numpy as np
import polars as pl
import pytest
from arrays import ageing_cohort

from methylfill.core.errors import MethylfillError
from methylfill.evaluation.factor_model import fit_one_factor
from methylfill.evaluation.options import EvaluateOptions
from methylfill.evaluation.reliability import reliability_rows
from methylfill.evaluation.run import evaluate
from methylfill.filling.options import FillOptions

METHODS = ["knn", "buck", "mean", "osmi"]
LAVAAN = """
suppressMessages(library(lavaan))
arguments <- commandArgs(TRUE)
fit <- suppressWarnings(cfa(arguments[2], read.csv(arguments[1]), std.lv = TRUE))
write.csv(subset(parameterEstimates(fit), label != ""), row.names = FALSE)
"""


def lavaan(table, options, folder):
    """The estimate and its 95% interval, for each residual variance and each difference from osmi's."""
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(lavaan)"], capture_output=True, check=False).returncode
    ):
        pytest.skip("R's lavaan is absent")
    loadings = " + ".join(f"loading*{name}" if options.equal_loadings else name for name in METHODS)
    lines = [f"age =~ {loadings}", *(f"{name} ~~ of_{name}*{name}" for name in METHODS)]
    lines += [f"{first} ~~ {second}" for first, second in options.correlated_pairs()]
    lines += [f"less_{name} := of_osmi - of_{name}" for name in METHODS[:-1]]
    table.write_csv(folder / "scores.csv")
    (folder / "fit.R").write_text(LAVAAN)
    command = ["Rscript", folder / "fit.R", folder / "scores.csv", "; ".join(lines)]
    found = pl.read_csv(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout), null_values="NA")
    return {label: figures for label, *figures in found.select("label", "est", "ci.lower", "ci.upper").rows()}


def scores_of(seed=0, samples=200):
    random = np.random.default_rng(seed)
    age, errors = random.normal(50, 20, (samples, 1)), random.normal(0, [2, 2.5, 3, 8], (samples, 4))
    errors[:, :2] += random.normal(0, 1, (samples, 1))
    return pl.DataFrame(age * [1, 1, 0.98, 0.95] + errors, METHODS).with_columns(true_score=age[:, 0])


def rows_of(table, options):
    long = table.with_row_index("sample_id").unpivot(
        index=["sample_id", "true_score"], variable_name="method", value_name="score"
    )
    return reliability_rows(long.with_columns(clock=pl.lit("clock"), unit=pl.lit("years")), options)


@pytest.mark.slow
@pytest.mark.parametrize(
    "changes",
    [{}, {"correlated_methods": "knn+buck"}, {"equal_loadings": True, "correlated_methods": "knn+buck,mean+osmi"}],
)
def test_it_agrees_with_lavaan(changes, tmp_path):
    table, options = scores_of(), EvaluateOptions(**changes)
    expected = lavaan(table, options, tmp_path)
    estimates, differences = rows_of(table, options)
    found = {f"of_{row['method']}": [row["residual_variance"], row["lower"], row["upper"]] for row in estimates}
    for row in differences:
        if row["method"] == "osmi":
            found[f"less_{row['other_method']}"] = [row["difference"], row["lower"], row["upper"]]
    assert len(found) == 7
    for label, figures in found.items():
        assert figures == pytest.approx(expected[label], rel=1e-3, abs=1e-3), label


def test_three_free_loadings_have_a_closed_form():
    scores = scores_of()[:, 1:4].to_numpy()
    s = np.cov(scores, rowvar=False, ddof=0)
    common = np.array([s[0, 1] * s[0, 2] / s[1, 2], s[0, 1] * s[1, 2] / s[0, 2], s[0, 2] * s[1, 2] / s[0, 1]])
    fit = fit_one_factor(scores, equal_loadings=False)
    np.testing.assert_allclose(fit.residual_variances, s.diagonal() - common, rtol=1e-4)
    np.testing.assert_allclose(fit.loadings**2, common, rtol=1e-4)


def test_a_method_that_repeats_another_is_left_out():
    estimates, differences = rows_of(scores_of().with_columns(buck="knn"), EvaluateOptions())
    assert "those of knn" in estimates[1]["note"]
    assert len(differences) == 3


def test_a_model_that_is_not_identified_says_so():
    estimates, differences = rows_of(scores_of(), EvaluateOptions(correlated_methods="knn+buck,mean+osmi"))
    assert all("not identified" in row["note"] for row in estimates)
    assert not differences


@pytest.mark.parametrize("pairs", ["knn", "knn+knn", "knn+nothing", "knn+buck+mean"])
def test_bad_pairs_are_refused(pairs):
    with pytest.raises(MethylfillError, match="--correlated-methods"):
        EvaluateOptions(correlated_methods=pairs)


def test_evaluate_finds_the_unreliable_method_and_counts_each_sample_once():
    options = EvaluateOptions(protocols="random", methods="knn,mean,constant", repeats=2)
    result = evaluate(ageing_cohort(people=40), options, FillOptions())
    rows = result.reliability.filter(clock="hannum")
    assert rows["scores"].max() <= 40
    constant = rows.filter(method="constant").row(0, named=True)
    scores = result.clock_scores.filter(clock="hannum", method="constant")
    slope, intercept = np.polyfit(scores["true_score"], scores["score"], 1)
    residuals = scores["score"] - intercept - slope * scores["true_score"]
    assert (constant["loading"], constant["residual_variance"]) == pytest.approx((slope, residuals.var()), rel=0.2)
    assert (result.reliability_differences.filter(clock="hannum", method="constant")["lower"] > 0).sum() == 2
    assert "Residual variance of hannum" in str(result)
