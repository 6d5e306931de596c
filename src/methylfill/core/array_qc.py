"""What only an array's intensities can tell of a sample. Each is a column of the sample table."""

import numpy as np
import polars as pl

from methylfill.core.grid import Floats, Mask

DETECTION_RATE, MEAN_INTENSITY, INTENSITY_SEX = ARRAY_QC = ("detection_rate", "mean_intensity", "sex_from_intensity")

FAILED_BELOW = 0.5
FEWEST_X, FEWEST_Y = 30, 30  # Most of the 27K's seven chrY probes light up in females too.
LEAST_DETECTED = 0.7  # Of chrX. On a failed array every probe reads as background, chrY like chrX.
# log2 of the median intensity on chrY over that on chrX. The first is minfi's cut; between the two, no call is made.
FEMALE_BELOW, MALE_ABOVE = -2.0, -1.0


def sex_from_intensities(on_x: Floats, on_y: Floats, detected_on_x: int) -> str | None:
    """From M + U at the probes of each chromosome: without a chrY, its probes read as background."""
    if len(on_x) < FEWEST_X or len(on_y) < FEWEST_Y or detected_on_x < LEAST_DETECTED * len(on_x):
        return None
    ratio = np.log2((np.median(on_y) + 1) / (np.median(on_x) + 1))
    return "F" if ratio < FEMALE_BELOW else "M" if ratio > MALE_ABOVE else None


def mostly_undetected(samples: pl.DataFrame) -> Mask:
    """An array that lacks most of its probes has failed, however the others did."""
    if DETECTION_RATE not in samples.columns:
        return np.zeros(samples.height, bool)
    return (samples[DETECTION_RATE].cast(pl.Float64, strict=False) < FAILED_BELOW).fill_null(False).to_numpy()
