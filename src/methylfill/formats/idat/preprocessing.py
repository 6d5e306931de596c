"""From a scan to betas, by the steps of sesame's default, apart from its design mask.

1. Each type I probe is read in the colour in which it is brighter, since a variant can switch it.
2. Dye bias: the quantiles of the two colours' type I signals are moved to their mean.
3. Detection, pOOBAH: p is the share of out-of-band signals above the probe's (Zhou et al. 2018, NAR 46:e123).
4. Background, noob: signals are a normal background plus an exponential signal (Triche et al. 2013, NAR 41:e90).

Steps 2 to 4 are each a function of one colour's intensity, so they are worked out once for every level and looked up.
"""

from math import erfc

import numpy as np
from numpy.typing import NDArray

from methylfill.core.grid import Floats, Mask
from methylfill.core.numerics import Doubles
from methylfill.formats.idat.design import Signals
from methylfill.formats.idat.file import Intensities
from methylfill.formats.idat.histogram import LEVELS, Histogram

OFFSET = 15  # Added to every signal after background subtraction.
LEAST_SIGNAL_MEAN = 10
BACKGROUND_QUANTILE = 0.95  # A type I probe that is dimmer than this in both colours keeps its designed one.
OUTLYING_IQRS = 10  # Out-of-band signals this far above the median are cross-hybridisation.
MOST_DISTORTION, BRIGHTEST = 10, 20
LOWEST_Z, HIGHEST_Z = -35, 8


def _infer_colours(signals: Signals) -> Mask:
    """Whether each type I probe is red."""
    green, red = signals.peaks
    redder = red > green
    out_of_band = Histogram.of(signals.one_green.compress(redder, 1), signals.one_red.compress(~redder, 1))
    dim = np.maximum(red, green) < out_of_band.quantile(BACKGROUND_QUANTILE)
    return (dim & signals.designed_red) | (~dim & redder)


def _dye_scale(own: Histogram, other: Histogram) -> Doubles:
    """The corrected value of each level: halfway to the other colour's signal of the same rank."""
    firsts = np.cumsum(own.counts) - own.counts
    matched = np.add.reduceat(other.resampled(len(own)), firsts) / own.counts
    halfway = (own.values + matched) / 2
    lowest, highest = (own.values[0] + other.values[0]) / 2, (own.values[-1] + other.values[-1]) / 2
    scale = np.interp(LEVELS, own.values, halfway)
    scale = np.where(own.values[0] > LEVELS, LEVELS * lowest / max(own.values[0], 1), scale)
    return np.where(own.values[-1] < LEVELS, LEVELS - own.values[-1] + highest, scale)


def _without_background(scale: Doubles, out_of_band: Intensities, *in_band: NDArray[np.integer]) -> Floats:
    """The expected signal at each level, given the level."""
    counted = np.where(scale == 0, 1, scale)
    background = Histogram.of(out_of_band, scale=counted)
    spread = background.quantile(0.75) - background.quantile(0.25)
    mean, deviation = background.below(background.quantile(0.5) + OUTLYING_IQRS * spread).huber()
    signal_mean = max(Histogram.of(*in_band, scale=counted).huber()[0] - mean, LEAST_SIGNAL_MEAN)
    z = np.maximum((scale - mean) / deviation - deviation / signal_mean, LOWEST_Z)
    low = z[z < HIGHEST_Z]  # The first levels. Above them the normal distribution's tail adds nothing.
    twice_below = np.array([erfc(value) for value in (-low / np.sqrt(2)).tolist()])
    z[: len(low)] += np.sqrt(2 / np.pi) * np.exp(-(low**2) / 2) / twice_below
    return (deviation * z + OFFSET).astype(np.float32)


def _colour_failed(*in_band: Intensities) -> bool:
    """A dead colour keeps a few bright beads, so its median falls far more than its top."""
    ranked = [np.sort(m.astype(np.int32) + u) for m, u in in_band]
    if not all(map(len, ranked)):
        return True
    least, most = sorted(np.median(totals[-BRIGHTEST:]) / max(totals[len(totals) // 2], 1) for totals in ranked)
    return bool(most > MOST_DISTORTION * least)


def preprocess(signals: Signals, detection_p: float) -> Floats:
    """The beta of every probe, type I first, and NaN where it failed detection."""
    is_red, green, red = _infer_colours(signals), signals.one_green, signals.one_red
    in_green, in_red = green.compress(~is_red, 1), red.compress(is_red, 1)
    out_green, out_red = green.compress(is_red, 1), red.compress(~is_red, 1)
    betas = np.full(len(is_red) + len(signals.two_red), np.nan, np.float32)
    if signals.is_blank or _colour_failed(in_green, in_red):
        return betas

    greens, reds = Histogram.of(in_green), Histogram.of(in_red)
    two_green, two_red = signals.two_green.astype(np.intp), signals.two_red.astype(np.intp)
    to_green = _without_background(_dye_scale(greens, reds), out_green, in_green, two_green)
    to_red = _without_background(_dye_scale(reds, greens), out_red, in_red, two_red)
    one, two = np.split(betas, [len(is_red)])
    for probes, (m, u) in ((~is_red, to_green.take(in_green)), (is_red, to_red.take(in_red))):
        one[np.flatnonzero(probes)] = m / (m + u)
    m, u = to_green.take(two_green), to_red.take(two_red)
    np.divide(m, m + u, out=two)

    least_green, least_red = (int(Histogram.of(out).cut_off(detection_p)) for out in (out_green, out_red))
    peak_green, peak_red = signals.peaks
    no_beads = (green | red) == 0  # Such an address would make the beta 0 or 1.
    one[((peak_green < least_green) & (peak_red < least_red)) | no_beads[0] | no_beads[1]] = np.nan
    two[(signals.two_green < least_green) & (signals.two_red < least_red)] = np.nan
    return betas
