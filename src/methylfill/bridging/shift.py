"""Whether two platforms' samples differ at the CpGs that they share, and by how much."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, Ints, sample_blocks
from methylfill.core.numerics import Doubles, mean_of, ratio, zeroed

FEWEST_CPGS, MOST_SAMPLES = 50, 200
PERMUTATIONS = 1999
SIGNIFICANT = 0.002
NEGLIGIBLE = 0.005  # In beta.
# Where there are too few samples for so small a p-value: the squared difference, against what sampling explains.
PLAIN_EXCESS = 4
READ_SCATTERS = 3  # A squared difference within so many standard deviations of what reads explain counts as none.


@dataclass(frozen=True)
class Shift:
    mean: float  # Signed.
    size: float  # The mean absolute difference per CpG, less the part that sampling explains.
    p_value: float
    found: bool


def ages_of(samples: pl.DataFrame, rows: Ints, others: Ints) -> Doubles | None:
    """Every sample's age, if these all have one and it varies within the platforms enough to adjust for it."""
    if "age" not in samples.columns or len(rows) + len(others) < 6:
        return None
    ages = samples["age"].cast(pl.Float64).to_numpy()
    within = np.concatenate([ages[each] - ages[each].mean() for each in (rows, others)])
    return ages if within.std() > abs(ages[rows].mean() - ages[others].mean()) / 4 else None


def _size(differences: Doubles, variances: Doubles, from_reads: Doubles | float) -> tuple[float, float]:
    """The size of the true differences, and the excess of the observed ones over their sampling variance.

    `variances` come from the choice of samples. Those from the reads are known, and leave only their own scatter.
    """
    total = max(np.square(differences).sum(), 1e-12)
    beyond_reads, scatter = total - np.sum(from_reads), np.sqrt(2 * np.square(from_reads).sum())
    from_samples = max(variances.sum(), 0)
    real = beyond_reads - from_samples
    size = np.abs(differences).mean() * np.sqrt(real / total) if real > READ_SCATTERS * scatter else 0
    return float(size), float(beyond_reads / max(from_samples + scatter, 1e-12))


def _verdict(
    differences: Doubles, variances: Doubles, statistics: Doubles, observed: float, from_reads: Doubles | float = 0
) -> Shift:
    size, excess = _size(differences, variances, from_reads)
    tie = observed + 1e-6 * abs(observed) * np.array([-1, 1])
    p_value = (1 + np.count_nonzero(statistics >= tie[0])) / (1 + len(statistics))
    extreme = tie[1] >= statistics.max()
    found = size >= NEGLIGIBLE and (p_value <= SIGNIFICANT or (extreme and excess > PLAIN_EXCESS))
    return Shift(float(differences.mean()), size, float(p_value), bool(found))


def _read_variances(betas: Floats, depth: Floats) -> Doubles:
    """Each cell's binomial variance, without bias. A single read shows none, so it takes that of the CpG's mean."""
    level = np.where(depth > 1, betas, mean_of(betas)).clip(0, 1).astype(np.float64)
    return np.where((depth > 0) & ~np.isnan(betas), level * (1 - level) / np.maximum(depth - 1, 1), 0)


def between_groups(betas: Floats, depth: Floats, rows: Ints, baseline: Ints, ages: Doubles | None) -> Shift | None:
    """A permutation test of the sum over CpGs of the squared, standardised difference (Freedman and Lane 1983).

    `depth` is 0 for arrays. Read noise is taken out, or a few sequenced samples would stand out by it alone.
    """
    rows, baseline = (each[:: 1 + (len(each) - 1) // MOST_SAMPLES] for each in (rows, baseline))
    parts = [betas[each] for each in (rows, baseline)]
    usable = np.logical_and(*(np.isnan(part).mean(axis=0) <= 0.5 for part in parts))
    samples = len(rows) + len(baseline)
    if usable.sum() < FEWEST_CPGS or samples < 3:
        return None
    values = np.concatenate(parts)[:, usable]
    noise = _read_variances(values, depth[np.concatenate([rows, baseline])][:, usable])
    levels = mean_of(values).clip(0, 1)
    values = zeroed(values - mean_of(values))[0].astype(np.float64)
    contrast = np.repeat([1.0, 0.0], [len(rows), len(baseline)])
    contrast -= contrast.mean()
    leverage = np.full(samples, 1 / samples)
    if ages is not None:
        age = ages[np.concatenate([rows, baseline])]
        age = (age - age.mean()) / (age.std() * np.sqrt(samples))
        values, contrast = values - np.outer(age, age @ values), contrast - age * (age @ contrast)
        leverage += np.square(age)
    length = contrast @ contrast
    differences, squares = contrast @ values / length, np.square(values).sum(axis=0)
    freedom = samples - 2 - (ages is not None)
    leverage += np.square(contrast) / length
    variances = (squares - length * np.square(differences) - (1 - leverage) @ noise) / freedom / length
    # A CpG's own spread would rise and fall with the very noise that is taken out, so with reads its level stands in.
    spreads = levels * (1 - levels) + 0.1 if noise.any() else squares + 1e-6
    standardised = values / np.sqrt(spreads)
    kernel = standardised @ standardised.T - np.diag(noise @ (1 / spreads))
    shuffled = np.random.default_rng(0).permuted(np.tile(contrast, (PERMUTATIONS, 1)), axis=1)
    statistics = ((shuffled @ kernel) * shuffled).sum(axis=1)
    from_reads = np.square(contrast / length) @ noise
    return _verdict(differences, variances, statistics, float(contrast @ kernel @ contrast), from_reads)


def within_pairs(differences: Floats) -> Shift | None:
    """The same for pairs × CpGs, with each pair's sign flipped at random."""
    differences = differences[:MOST_SAMPLES]
    values, known = zeroed(differences[:, (~np.isnan(differences)).sum(axis=0) > 1])
    if values.shape[1] < FEWEST_CPGS:
        return None
    counts, squares = known.sum(axis=0), np.square(values, dtype=np.float64).sum(axis=0)
    means = values.sum(axis=0, dtype=np.float64) / counts
    variances = (squares / counts - np.square(means)) / (counts - 1)
    standardised = values / np.sqrt(squares + 1e-6)
    kernel = standardised @ standardised.T
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (PERMUTATIONS, len(values)))
    return _verdict(means, variances, ((signs @ kernel) * signs).sum(axis=1), float(kernel.sum()))


def mean_profiles(dataset: Dataset, rows: Ints, baseline: Ints, ages: Doubles | None) -> Floats:
    """2 × CpGs: the mean measured values of the baseline's samples and of these, at one age if ages are given."""
    members = np.zeros((2, dataset.shape[0]), np.float32)
    members[0, baseline] = members[1, rows] = 1
    age = np.zeros(dataset.shape[0], np.float32)
    if ages is not None:
        used = members.any(axis=0)
        age[used] = ages[used] - ages[used].mean()
    weights = np.concatenate([members, members * age, members * np.square(age)])[: 2 if ages is None else 6]
    counts, totals = np.zeros((2, len(weights), dataset.shape[1]), np.float32)
    for block in sample_blocks(dataset.shape):
        if weights[:, block].any():
            values, known = zeroed(dataset.measured(block))
            counts += weights[:, block] @ known
            totals += weights[:, block] @ values
    means = ratio(totals[:2], counts[:2])
    if ages is None:
        return means
    mean_ages = ratio(counts[2:4], counts[:2])
    covariance = np.nansum(totals[2:4] - means * counts[2:4], axis=0)
    variance = np.nansum(counts[4:] - mean_ages * counts[2:4], axis=0)
    return np.asarray(means - covariance / np.maximum(variance, 1e-3) * mean_ages)


def by_level(profiles: Floats) -> Doubles:
    """A row for each tenth of the range of beta: its middle, and the quartiles of the second profile less the first."""
    differences = profiles[1] - profiles[0]
    tenths = np.floor(5 * (profiles[0] + profiles[1])).clip(0, 9)
    bands = {tenth: differences[tenths == tenth] for tenth in range(10)}
    rows = [
        [(tenth + 0.5) / 10, *np.quantile(band, [0.25, 0.5, 0.75])] for tenth, band in bands.items() if len(band) >= 5
    ]
    return np.array(rows, np.float64)
