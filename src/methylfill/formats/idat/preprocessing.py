"""From a scan to betas, by the steps of sesame's default, apart from its design mask.

1. Each type I probe is read in the colour in which it is brighter, since a variant can switch it.
2. Dye bias: the quantiles of the two colours' type I signals are moved to their mean.
3. Detection, pOOBAH: p is the share of out-of-band signals above the probe's (Zhou et al. 2018, NAR 46:e123).
4. Background, noob: signals are a normal background plus an exponential signal (Triche et al. 2013, NAR 41:e90).

Steps 2 to 4 are each a function of one colour's intensity, so they are worked out once for every level and looked up.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import erfcx

from methylfill.core.grid import Floats, Mask
from methylfill.core.numerics import Doubles
from methylfill.formats.idat.design import Design, Scan
from methylfill.formats.idat.file import Intensities
from methylfill.formats.idat.histogram import LEVELS, Histogram

OFFSET = 15  # Added to every signal after background subtraction.
LEAST_SIGNAL_MEAN = 10
BACKGROUND_QUANTILE = 0.95  # A type I probe that is dimmer than this in both colours keeps its designed one.
OUTLYING_IQRS = 10  # Out-of-band signals this far above the median are cross-hybridisation.
MOST_DISTORTION, BRIGHTEST = 10, 20


@dataclass(frozen=True, eq=False)
class Preprocessed:
    """In the order of the design's probes."""

    betas: Floats
    p_values: Floats
    totals: Floats  # M + U, as scanned.


def _infer_colours(green: Intensities, red: Intensities, designed: Mask) -> Mask:
    """Whether each type I probe is red, from its (M, U) in each colour."""
    redder = red.max(axis=0) > green.max(axis=0)
    background = Histogram.of(np.where(redder, green, red)).quantile(BACKGROUND_QUANTILE)
    return np.where(np.maximum(red, green).max(axis=0) < background, designed, redder)


def _dye_scale(own: Histogram, other: Histogram) -> Doubles:
    """The corrected value of each level: halfway to the other colour's signal of the same rank."""
    ranks = np.linspace(0, len(other) - 1, len(own))
    matched = np.add.reduceat(other.at_rank(ranks), np.cumsum(own.counts) - own.counts) / own.counts
    halfway = (own.values + matched) / 2
    lowest, highest = (own.values[0] + other.values[0]) / 2, (own.values[-1] + other.values[-1]) / 2
    scale = np.interp(LEVELS, own.values, halfway)
    scale = np.where(own.values[0] > LEVELS, LEVELS * lowest / max(own.values[0], 1), scale)
    return np.where(own.values[-1] < LEVELS, LEVELS - own.values[-1] + highest, scale)


def _without_background(scale: Doubles, out_of_band: Intensities, *in_band: Intensities) -> Doubles:
    """The expected signal at each level, given the level."""
    counted = np.where(scale == 0, 1, scale)
    background = Histogram.of(out_of_band, scale=counted)
    spread = background.quantile(0.75) - background.quantile(0.25)
    mean, deviation = background.below(background.quantile(0.5) + OUTLYING_IQRS * spread).huber()
    signal_mean = max(Histogram.of(*in_band, scale=counted).huber()[0] - mean, LEAST_SIGNAL_MEAN)
    z = (scale - mean) / deviation - deviation / signal_mean
    inverse_mills_ratio = np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2))
    return np.asarray(np.maximum(deviation * (z + inverse_mills_ratio), 0) + OFFSET)


def _colour_failed(green_totals: Floats, red_totals: Floats) -> bool:
    """A dead channel keeps a few bright beads, so its median falls far more than its top."""
    green, red = (np.median(np.sort(t)[-BRIGHTEST:]) / max(np.median(t), 1) for t in (green_totals, red_totals))
    return bool(red > MOST_DISTORTION * green or green > MOST_DISTORTION * red)


def preprocess(design: Design, scan: Scan) -> Preprocessed:
    green, red = scan.green[design.type_one], scan.red[design.type_one]
    is_red = _infer_colours(green, red, design.red)
    m, u = design.signals(scan, is_red)
    totals, ones = m.astype(np.float32) + u, len(is_red)
    one_colour = is_red.all() or not is_red.any() or _colour_failed(totals[:ones][~is_red], totals[:ones][is_red])
    if one_colour or design.is_blank(scan):
        return Preprocessed(np.full_like(totals, np.nan), np.ones_like(totals), totals)

    in_green, in_red = Histogram.of(green[:, ~is_red]), Histogram.of(red[:, is_red])
    out_green, out_red = green[:, is_red], red[:, ~is_red]
    p_green, p_red = (Histogram.of(out).share_above(LEVELS).astype(np.float32) for out in (out_green, out_red))
    p_one = np.minimum(p_green[green.max(axis=0)], p_red[red.max(axis=0)])
    p_values = np.concatenate([p_one, np.minimum(p_green[m[ones:]], p_red[u[ones:]])])

    to_green = _without_background(_dye_scale(in_green, in_red), out_green, green[:, ~is_red], m[ones:])
    to_red = _without_background(_dye_scale(in_red, in_green), out_red, red[:, is_red], u[ones:])
    to_green, to_red = to_green.astype(np.float32), to_red.astype(np.float32)
    m_one, u_one = np.where(is_red, to_red[red], to_green[green])
    methylated, unmethylated = np.concatenate([m_one, to_green[m[ones:]]]), np.concatenate([u_one, to_red[u[ones:]]])
    # An address with no beads on this array reads 0 in both colours, and would make the beta 0 or 1.
    p_values[:ones][((green == 0) & (red == 0)).any(axis=0)] = 1
    return Preprocessed(methylated / (methylated + unmethylated), p_values, totals)
