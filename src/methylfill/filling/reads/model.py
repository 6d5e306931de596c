"""Empirical Bayes for sequenced cells: a small network maps a cell's surroundings to its prior.

The network maximises the likelihood of each training cell's own reads, which its features never see. So it needs no
deeply sequenced cell to learn from.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from methylfill.core.grid import ALL, Floats, Grid, Ints, spans
from methylfill.core.parallel import thread_map
from methylfill.filling.descent import Adam
from methylfill.filling.network import Network
from methylfill.filling.problem import Cells, Problem
from methylfill.filling.reads.counts import Counts, Stretch
from methylfill.filling.reads.features import DonorWeights, Surroundings
from methylfill.filling.reads.mixture import PARAMETERS, BetaMixture

MOST_EXAMPLES = 400_000
FEWEST_EXAMPLES = 500  # With fewer, the untrained prior serves.
SURVEYED_CELLS, FEWEST_SURVEYED_SITES, MOST_SURVEYED_SITES = 1 << 21, 8192, 400_000
MOST_STRETCHES, SHORTEST_STRETCH = 16, 1024
# Examples × epochs. Few reads are noisy targets, so the budget falls from the first to the second as the depth rises.
LARGEST_BUDGET, SMALLEST_BUDGET = 2_000_000, 400_000
NOISY_DEPTH = 2.5
MOST_EPOCHS = 10
FEWEST_STEPS, LARGEST_BATCH = 300, 2048
# A network that knew a site by heart could tell a cell's reads from the other samples'. These two prevent that where
# there are few sites, and fade with more.
INPUT_NOISE, WEIGHT_DECAY, FEW_SITES = 0.2, 1.0, 4000
LEAST_WEIGHT_DECAY = 0.1
PEAK_RATE = 0.01
LARGEST_GRADIENT = 5
CELLS_AT_ONCE = 8192


class _Examples(NamedTuple):
    features: Floats
    base: Floats
    methylated: Floats
    depth: Floats


class ReadModel:
    def __init__(self, problem: Problem, seed: int) -> None:
        random = np.random.default_rng(seed)
        self._counts = Counts(problem)
        stretches = [self._counts.stretch(core) for core in _surveyed(problem.shape, random)]
        self._donors = DonorWeights.of(stretches)
        covered = sum(np.count_nonzero(stretch.reads, axis=1) for stretch in stretches)
        totals = sum(stretch.shares.sum(axis=1, dtype=np.float64) for stretch in stretches)
        self._sample_means = np.asarray((totals + 0.5) / (covered + 1), np.float32)
        examples = self._examples(stretches, random)
        sites = sum(stretch.core.stop - stretch.core.start for stretch in stretches)
        self._network = _train(examples, sites, random) if len(examples.base) >= FEWEST_EXAMPLES else None

    def _examples(self, stretches: list[Stretch], random: np.random.Generator) -> _Examples:
        chosen = [np.nonzero(stretch.depth[:, stretch.core]) for stretch in stretches]
        share = min(1, MOST_EXAMPLES / max(sum(len(sites) for _, sites in chosen), 1))

        def describe(piece: tuple[Stretch, tuple[Ints, ...], np.random.Generator]) -> _Examples:
            stretch, (samples, sites), its_random = piece
            kept = its_random.random(len(sites)) < share
            cells = samples[kept], sites[kept] + stretch.core.start
            features, base = Surroundings(stretch, self._donors, self._sample_means).describe(*cells)
            return _Examples(features, base, stretch.methylated[cells], stretch.depth[cells])

        parts = thread_map(describe, zip(stretches, chosen, random.spawn(len(stretches)), strict=True))
        return _Examples(*(np.concatenate(part, axis=-1) for part in zip(*parts, strict=True)))

    def estimates(self, chosen: Grid) -> Iterator[Cells]:
        """The posterior mean and SD of the cells that have a nonzero code in a samples × CpGs grid.

        BLAS rounds by a cell's place in its batch. Each code has its own batches, so that it may be asked for alone.
        """
        along_genome = self._counts.along_genome(chosen)

        def estimate(core: slice) -> list[Cells]:
            codes = along_genome[ALL, core]
            if not codes.any():
                return []
            stretch = self._counts.stretch(core)
            surroundings, found = Surroundings(stretch, self._donors, self._sample_means), []
            for code in np.flatnonzero(np.bincount(codes.ravel())[1:]) + 1:
                samples, sites = np.nonzero(codes == code)
                sites += stretch.core.start
                for span in spans(len(sites), CELLS_AT_ONCE):
                    cells = samples[span], sites[span]
                    prior = self._prior(*surroundings.describe(*cells))
                    posterior = prior.after(stretch.methylated[cells], stretch.depth[cells])
                    found.append(Cells(samples[span], stretch.cpgs[sites[span]], *posterior.mean_and_sd()))
            return found

        for found in thread_map(estimate, self._counts.cores()):
            yield from found

    def _prior(self, features: Floats, base: Floats) -> BetaMixture:
        if self._network is None:
            return BetaMixture.of(np.zeros((PARAMETERS, len(base)), np.float32), base)
        return BetaMixture.of(self._network.outputs(features)[0], base)


def _train(examples: _Examples, sites: int, random: np.random.Generator) -> Network:
    def loss_gradient(outputs: Floats, cells: Ints) -> Floats:
        (batch,) = cells
        prior = BetaMixture.of(outputs[0], examples.base[batch])
        gradient = prior.loss_gradient(examples.methylated[batch], examples.depth[batch])
        return gradient.clip(-LARGEST_GRADIENT, LARGEST_GRADIENT)[None]

    count, restraint = len(examples.base), FEW_SITES / max(sites, FEW_SITES)
    budget = np.clip(LARGEST_BUDGET * (NOISY_DEPTH / examples.depth.mean()) ** 2, SMALLEST_BUDGET, LARGEST_BUDGET)
    epochs = min(MOST_EPOCHS, float(budget) / count)
    return Network.train(
        examples.features,
        [0] * PARAMETERS,
        loss_gradient,
        [np.arange(count)],
        epochs,
        random,
        input_noise=INPUT_NOISE * restraint,
        weight_decay=max(WEIGHT_DECAY * restraint, LEAST_WEIGHT_DECAY),
        batch=LARGEST_BATCH,
        fewest_steps=FEWEST_STEPS,
        peak_rate=PEAK_RATE,
        descent_rule=Adam,
    )


def _surveyed(shape: tuple[int, int], random: np.random.Generator) -> list[slice]:
    """Stretches to learn from, spread along the genome; all of it, if it is short."""
    samples, cpgs = shape
    sites = min(cpgs, max(SURVEYED_CELLS // samples, FEWEST_SURVEYED_SITES), MOST_SURVEYED_SITES)
    count = max(1, min(MOST_STRETCHES, sites // SHORTEST_STRETCH))
    edges = np.arange(count + 1) * cpgs // count
    lengths = np.minimum(np.diff(edges), -(-sites // count))
    starts = random.integers(edges[:-1], edges[1:] - lengths, endpoint=True)
    return [slice(start, start + length) for start, length in zip(starts.tolist(), lengths.tolist(), strict=True)]
