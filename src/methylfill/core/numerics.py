"""Arithmetic on arrays with gaps, and leading eigenvectors."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from methylfill.core.grid import Floats, Mask

type Doubles = NDArray[np.float64]

BETA_MARGIN = 0.001  # A beta of 0 or 1 has no M-value.


def m_values[T: np.floating](betas: NDArray[T]) -> NDArray[T]:
    """log2(β / (1 - β)), with β kept BETA_MARGIN away from 0 and 1."""
    odds = betas.clip(BETA_MARGIN, 1 - BETA_MARGIN)
    odds /= 1 - odds
    np.log2(odds, out=odds)
    return odds


def ratio(total: NDArray[Any], count: NDArray[Any]) -> Floats:
    """NaN where the count is zero."""
    return np.asarray(total / np.where(count > 0, count, np.nan), np.float32)


def zeroed(values: Floats) -> tuple[Floats, Mask]:
    """The values with zeros in their gaps, and where they are not gaps."""
    # Several times as fast as np.where, which branches on every cell.
    return np.fmax(values, 0) + np.fmin(values, 0), ~np.isnan(values)


def mean_of(values: Floats, axis: int = 0, *, empty: float = np.nan) -> Floats:
    """Means that skip NaN, summed in double precision. Where there is no value the mean is `empty`, with no warning."""
    filled, have = zeroed(values)
    counts = have.sum(axis)
    return np.where(counts > 0, ratio(filled.sum(axis, np.float64), counts), np.float32(empty))


def leading_subspace[T: np.floating](
    multiply: Callable[[NDArray[T]], NDArray[T]], size: int, rank: int, dtype: type[T], rounds: int = 3
) -> NDArray[T]:
    """size × rank: an orthonormal basis near the leading eigenvectors of a positive semi-definite matrix A.

    `multiply(X)` gives A @ X, so A need never be formed. This is subspace iteration from a fixed random start
    (Halko, Martinsson and Tropp 2011, SIAM Review 53:217).
    """
    basis = np.asarray(np.random.default_rng(0).standard_normal((size, rank), cast("Any", dtype)), dtype)
    for _ in range(rounds):
        basis = np.asarray(np.linalg.qr(multiply(basis)).Q, dtype)
    return basis
