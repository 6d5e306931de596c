"""What a shift between platforms does to each clock."""

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats
from methylfill.core.name_matching import match, on_probes
from methylfill.core.record import ClockShiftRecord
from methylfill.data.bundled import bundled
from methylfill.scoring.gather import Cohort
from methylfill.scoring.lineup import Lineup, Placed
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.plain import plain_scores
from methylfill.scoring.registry import CLOCKS

LEAST_SHARED = 0.5  # Of a clock's CpGs.


def clock_shifts(dataset: Dataset, profiles: Floats) -> list[ClockShiftRecord]:
    """The second profile's score less the first's, for each bundled clock that needs only betas.

    Only CpGs that both have can differ. The others get the blood reference's value, to keep a curved clock in range.
    """
    shared = np.flatnonzero(~np.isnan(profiles).any(axis=0) & on_probes(dataset.cpgs))
    samples = pl.DataFrame({"sample_id": ["baseline", "platform"]})
    means = Dataset(profiles[:, shared].clip(0, 1), samples, dataset.cpgs[shared])
    entries = [entry for entry in CLOCKS.values() if not entry.resource and not entry.genomes]
    lineup = Lineup.of(means, entries, LEAST_SHARED)
    clocks = [placed for placed in lineup.wanted() if placed.possible and not placed.clock.covariates]
    if not clocks:
        return []
    blood = bundled("blood").filter(pl.col("probe_id").is_in(pl.concat([each.absent for each in clocks]).implode()))

    def from_blood(placed: Placed, rows: slice, measured: Floats, cohort: Cohort) -> Floats:
        usual = np.full(measured.shape[1], 0.5, np.float32)
        ours, theirs = match(placed.clock.cpgs, blood["probe_id"])
        usual[ours] = blood["beta"].to_numpy()[theirs]
        return np.where(np.isnan(measured), usual, measured)

    scores = plain_scores(means, clocks, ClockOptions(min_measured=LEAST_SHARED), [from_blood])
    shifts = {name: float(np.diff(both[0]).item()) for name, both in scores.items()}
    return [
        {"clock": name, "shift": float(f"{shift:.4g}"), "unit": CLOCKS[name].unit}
        for name, shift in shifts.items()
        if np.isfinite(shift)
    ]
