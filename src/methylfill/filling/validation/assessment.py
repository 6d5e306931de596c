"""A run's account of its own error, from measured cells that it hid from itself."""

from typing import Any

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask
from methylfill.core.sites import RELATIONS

TIERS = ("0-0.25", "0.25-0.5", "0.5-0.75", "0.75-1")


def beta_tier(betas: Floats) -> Ints:
    """Index into TIERS."""
    return np.digitize(betas, (0.25, 0.5, 0.75))


def assess(
    truth: Floats, estimate: Floats, baseline: Floats, baseline_name: str, relation: Ints, distinct: int | None = None
) -> dict[str, Any]:
    """The `check` of a stage's record. Each array has one entry per held-out cell; tiers are of the filled value.

    Where cells were drawn more than once, `distinct` is how many they were drawn from, and counts are scaled to it.
    """
    per_entry = (distinct or len(truth)) / len(truth)

    def errors(guess: Floats, among: Mask) -> dict[str, float]:
        miss = (guess - truth)[among].astype(np.float64)
        return {
            "cells": round(len(miss) * per_entry),
            "mae": float(np.abs(miss).mean()),
            "rmse": float(np.sqrt(np.square(miss).mean())),
        }

    def split(codes: Ints, names: tuple[str, ...]) -> dict[str, dict[str, float]]:
        return {name: errors(estimate, codes == code) for code, name in enumerate(names) if (codes == code).any()}

    everything = np.ones(len(truth), np.bool_)
    return {
        **errors(estimate, everything),
        "baseline": {"name": baseline_name, **errors(baseline, everything)},
        "by_relation": split(relation, RELATIONS),
        "by_tier": split(beta_tier(estimate), TIERS),
    }
