"""Tell gaps that were saved as 0, and detection p-values, from sites that are unmethylated."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, Ints, sample_blocks
from methylfill.core.numerics import ratio
from methylfill.core.phrases import count, percent
from methylfill.core.positions import all_sites
from methylfill.formats.options import ReadOptions
from methylfill.text.input_file import InputFile

FEWEST_ZEROS = 10
SMALLEST_SHARE = 0.002  # A raw array has a few probes whose methylated signal is 0.
NEAR_ZERO = {"beta": 0.0101, "percent": 1.01, "m": 0.101}  # Just past the first step of values with few decimals.
METHYLATED = {"beta": 0.6, "percent": 60, "m": np.inf}
FULL = {"beta": 1, "percent": 100, "m": np.inf}


@dataclass(frozen=True)
class _Counts:
    """Per sample, and last for all of them together."""

    values: Ints
    zeros: Ints
    near_zero: Ints
    full: Ints
    contradicted: Ints  # Zeros at CpGs that most other samples have methylated.

    @classmethod
    def of(cls, values: Floats, scale: str) -> Self:
        zeros, others = values == 0, np.abs(values) > 0
        level = ratio(np.where(others, values, 0).sum(axis=0), others.sum(axis=0))
        methylated = (level > METHYLATED[scale]) & (others.sum(axis=0) >= zeros.sum(axis=0))
        near_zero = others & (np.abs(values) < NEAR_ZERO[scale])
        cells = zeros | others, zeros, near_zero, values == FULL[scale], zeros & methylated
        return cls(*(np.append(each.sum(axis=1), each.sum()) for each in cells))

    @property
    def sequenced(self) -> np.ndarray:
        """Reads give exact ones as well as exact zeros."""
        return (self.full > 0) & (20 * self.full >= self.zeros)

    @property
    def suspect(self) -> np.ndarray:
        """An array's true zeros are the end of a slope, and lie at CpGs that are low in other samples too."""
        spike = ~self.sequenced & (self.zeros > 3 * self.near_zero)
        contradicted = (5 * self.contradicted >= self.zeros) & (2 * self.full < self.zeros)
        # Below that many zeros, only a plain contradiction counts.
        plain = (self.contradicted >= 3) & (self.full == 0) & (self.near_zero == 0)
        many = self.zeros >= SMALLEST_SHARE * self.values
        return np.asarray(many & (((self.zeros >= FEWEST_ZEROS) & (spike | contradicted)) | (plain & contradicted)))


def settle_zeros(source: InputFile, dataset: Dataset, excerpt: Floats, scale: str, options: ReadOptions) -> Dataset:
    """Changes the grid in place. `excerpt` is every sample at some CpGs, on this scale."""
    if options.zeros == "measured":
        return dataset
    name, sites = source.file_name, all_sites(dataset.cpgs["probe_id"])
    if options.zeros == "auto" and (sites or not (excerpt == 0).any()):
        return dataset
    counts = _Counts.of(excerpt, scale)
    if options.zeros == "auto":
        if counts.suspect.any():
            worst = int(np.argmax(counts.zeros[:-1] * (counts.suspect[:-1] | ~counts.suspect[:-1].any())))
            raise source.error(
                f"{percent(counts.zeros[worst] / counts.values[worst])} of the values of "
                f"{dataset.samples['sample_id'][worst]} are exactly 0, where an array would not measure that. "
                "If the zeros stand for gaps, give --zeros missing; if they are true values, --zeros measured."
            )
        return dataset
    # One run may merge an array's file with sequenced samples.
    if sites or (counts.sequenced[-1] and counts.zeros[-1] >= FEWEST_ZEROS and not counts.suspect.any()):
        message = f"{name} holds sequenced values, whose zeros are true, so --zeros missing was not applied to it."
        return dataset.with_notice(f"zeros:{name}", message)
    gaps = 0
    for block in sample_blocks(dataset.shape):
        values = dataset.betas[block, :]
        gaps += int(np.count_nonzero(values == 0))
        dataset.betas[block, :] = np.where(values == 0, np.float32(np.nan), values)
    return dataset.with_notice(f"zeros:{name}", f"{count(gaps, 'zero')} in {name}: now missing.", "info")


def look_like_p_values(excerpt: Floats, *, named_so: bool = False) -> bool:
    """Nearly every probe of a working array is detected, while about half of its CpGs are methylated."""
    values = excerpt[~np.isnan(excerpt)]
    if not values.size or values.min() < 0:
        return False
    if named_so:
        return bool(np.mean(values <= 0.05) >= 0.6)
    vanishing = len(values) >= 8 and np.mean(values < 0.001) >= 0.75 and np.mean(values == 1) < 0.1
    vanishing &= len(values) >= 100 or bool(values.any())
    return bool(vanishing or (excerpt.shape[1] >= 1000 and np.mean(values <= 0.05) >= 0.9))
