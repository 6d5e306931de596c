import pytest
from scipy import stats

from methylfill.core.intervals import student_multiplier


@pytest.mark.parametrize("df", [1, 2, 3, 4, 10, 1000])
def test_student_s_multiplier_is_scipy_s(df):
    assert student_multiplier(df) == pytest.approx(stats.t.ppf(0.95, df), rel=1e-3)
