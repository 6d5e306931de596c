"""Zhang's step: each sample is standardised over its whole array, before the clock's CpGs are picked out."""

import numpy as np

from methylfill.core.grid import spans
from methylfill.scoring.clock import Background, Rescaling

WHOLE_ARRAY = 300_000  # The fewest measured CpGs whose mean and SD can stand for an array's.
TILE = 1 << 16  # Cells summed at once: few enough for the processor's cache, and for single precision.


class ZScores:
    name = "z-scores"
    probes = None
    optional = False

    def shortfall(self, measured: int, min_measured: float) -> str | None:
        return f"needs a whole array of {WHOLE_ARRAY:,} measured probes" if measured < WHOLE_ARRAY else None

    def fit(self, background: Background) -> Rescaling | str:
        totals = np.zeros(3)
        for tile in spans(len(background.values), TILE):
            part = background.values[tile]
            measured = part == part
            found = np.count_nonzero(measured)
            if found < len(part):
                part = (part.view(np.int32) * measured).view(np.float32)  # As integers, even NaN times 0 is 0.
            totals += found, part.sum(), part @ part
        count, total, squares = totals
        mean = total / count
        spread = np.sqrt(max(squares - total * mean, 0) / (count - 1))
        return (lambda betas: (betas - mean) / spread) if spread > 0 else "all its values are the same"
