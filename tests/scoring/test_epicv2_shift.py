"""Real blood, cut to the CpGs of EPICv2."""

import runpy

import pytest
from support import ROOT, shared

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    benchmark = runpy.run_path(str(ROOT / "benchmarks/clock_shift.py"))
    return benchmark["Trials"](shared("data"), tmp_path_factory.mktemp("shift"))


@pytest.mark.parametrize(("trial", "most"), [("with_no_panel", 0.65), ("with_other_half", 0.36)])
def test_scores_move_little_and_their_intervals_hold_without_excess(trials, trial, most):
    _, shift, coverage, half_width = trials.summary(getattr(trials, trial)(trials.on_epicv2)).row(-1)
    assert shift <= most
    assert coverage >= 0.8
    assert half_width < 3.5 * shift  # Normal errors need 2.06, and up to 2.6 where a cohort shares them.


def test_scores_move_as_little_when_the_matrix_is_filled_first(trials):
    summary = trials.summary(trials.filled_in_the_matrix(trials.on_epicv2))
    assert summary["shift"][-1] <= 0.65
    assert summary["coverage"].min() >= 0.7
