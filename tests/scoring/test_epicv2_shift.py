"""Real blood, cut to the CpGs of EPICv2."""

import runpy

import pytest
from support import ROOT, shared

pytestmark = pytest.mark.slow

MOST_WITH_PANEL, MOST_WITHOUT_PANEL = 0.36, {"blood": 0.80, "atlas": 0.65}  # Mean shifts, in years.


@pytest.fixture(scope="module", params=[False, True], ids=["bundled", "whole atlas"])
def trials(request, tmp_path_factory):
    benchmark = runpy.run_path(str(ROOT / "benchmarks/clock_shift.py"))
    return benchmark["Trials"](shared("data"), tmp_path_factory.mktemp("shift"), whole_atlas=request.param)


@pytest.mark.parametrize("trial", ["with_no_panel", "with_other_half"])
def test_scores_move_little_and_their_intervals_hold_without_excess(trials, trial):
    _, shift, coverage, half_width = trials.summary(getattr(trials, trial)(trials.on_epicv2)).row(-1)
    assert shift <= (MOST_WITH_PANEL if trial == "with_other_half" else MOST_WITHOUT_PANEL[trials.reference])
    assert coverage >= 0.8
    assert half_width < 3.5 * shift  # Normal errors need 2.06, and up to 2.6 where a cohort shares them.


def test_scores_move_as_little_when_the_matrix_is_filled_first(trials):
    summary = trials.summary(trials.filled_in_the_matrix(trials.on_epicv2))
    assert summary["shift"][-1] <= MOST_WITHOUT_PANEL[trials.reference]
    assert summary["coverage"].min() >= 0.7
