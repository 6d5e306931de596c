"""The ways of hiding values: like the user's own gaps, and as the OSMI and MOREL papers do."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import polars as pl
from numpy.random import Generator

from methylfill.core.dataset import Source
from methylfill.core.gaps import find_gaps
from methylfill.core.grid import Ints, Mask
from methylfill.core.panel import Reference
from methylfill.core.phrases import count
from methylfill.core.probes import without_suffixes
from methylfill.evaluation.clock_shift import clock_neighbourhoods
from methylfill.evaluation.options import PROTOCOLS, EvaluateOptions
from methylfill.filling.fill import open_gaps
from methylfill.filling.problem import Problem
from methylfill.filling.validation.excerpt import cpgs_for, excerpt, runs_of_neighbours, samples_across
from methylfill.filling.validation.holdout import Holdout, hold_out, hold_out_like_real_gaps

# A cut drops CpGs before samples, down to these numbers.
FEWEST_CPGS, FEWEST_SAMPLES = 5000, 32
GRID_CPGS_WITH_GAPS = 0.9
USUAL_BLOCK_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Trial:
    truth: Problem
    holdout: Holdout
    counted: Mask  # Per CpG. False where it was added only to score the clocks.


@dataclass(frozen=True)
class Experiment:
    """Trials whose errors are pooled. They are made one at a time, as they are asked for."""

    protocol: str
    setting: str
    kind: Source
    trials: Iterable[Trial]


class Protocols:
    """Each protocol is the method of its name."""

    def __init__(
        self,
        whole: Problem,
        options: EvaluateOptions,
        seed: int,
        reference: Reference | None,
        kept_cpgs: pl.Series | None,
    ) -> None:
        self._whole, self._options, self._seed = whole, options, seed
        self._reference, self._kept_cpgs = reference, kept_cpgs
        self.notes: list[str] = []

    def experiments(self) -> list[Experiment]:
        return [experiment for name in self._options.protocol_names() for experiment in getattr(self, name)()]

    def gaps(self) -> Iterator[Experiment]:
        real = [kind for kind, cells in open_gaps(self._whole).items() if cells]
        for kind in real:
            yield self._experiment("gaps", "like your own", kind, partial(self._like_real, kind))
        if not real and self._options.protocol_names() == ["gaps"]:
            self.notes.append("The data have no gaps to imitate, so values were hidden at random.")
            yield from self.random()
            yield from self.blocks([USUAL_BLOCK_SHARE]) if self._whole.shape[0] > 1 else ()
        elif not real:
            self.notes.append("The gaps protocol was skipped: the data have no gaps to imitate.")

    def random(self) -> Iterator[Experiment]:
        def trial(random: Generator) -> Trial:
            truth, counted = self._cohort(Source.SPORADIC, random)
            return Trial(truth, _scatter(truth, self._options.hide, random), counted)

        setting = f"{_percent(self._options.hide)} of cells"
        yield self._experiment("random", setting, _scattered_kind(self._whole.shape[0]), trial)

    def blocks(self, shares: list[float] | None = None) -> Iterator[Experiment]:
        def trial(share: float, random: Generator) -> Trial:
            truth, counted = self._cohort(Source.SPORADIC, random)
            return self._block_trial(truth, counted, random.random(truth.shape[1]) < share, random)

        if self._whole.shape[0] == 1:
            self.notes.append("The blocks protocol was skipped: it needs two samples.")
            return
        for share in shares or self._options.shares("block_shares"):
            yield self._experiment("blocks", f"{_percent(share)} of CpGs", Source.BLOCK, partial(trial, share))

    def single(self) -> Iterator[Experiment]:
        yield Experiment("single", f"{_percent(self._options.hide)} of one sample", Source.UNSHARED, self._lone(1))

    def density(self) -> Iterator[Experiment]:
        for share in self._options.shares("densities"):
            yield Experiment("density", f"{_percent(share)} of CpGs kept", Source.UNSHARED, self._lone(share))

    def grid(self) -> Iterator[Experiment]:
        def trial(size: tuple[int, int], random: Generator) -> Trial:
            truth = _random_part(self._grid_pool, size, random)
            with_gaps = random.random(size[1]) < GRID_CPGS_WITH_GAPS
            return Trial(truth, _scatter(truth, self._options.hide * with_gaps, random), np.ones(size[1], np.bool_))

        for size in self._grid_sizes:
            setting = f"{count(size[0], 'sample')} × {count(size[1], 'CpG')}"
            yield self._experiment("grid", setting, _scattered_kind(size[0]), partial(trial, size))

    def platform(self) -> Iterator[Experiment]:
        assert self._kept_cpgs is not None
        kept = without_suffixes(self._kept_cpgs)[0]

        def trial(kind: Source, random: Generator) -> Trial:
            truth, counted = self._cohort(Source.SPORADIC, random)
            lacking = ~truth.dataset.cpgs["probe_id"].is_in(kept.implode()).to_numpy()
            if kind == Source.BLOCK:
                return self._block_trial(truth, counted, lacking, random)
            return Trial(truth, hold_out(truth, kind, np.broadcast_to(lacking, truth.shape)), counted)

        if self._whole.shape[0] > 1:
            yield self._experiment("platform", "in some samples", Source.BLOCK, partial(trial, Source.BLOCK))
        yield self._experiment("platform", "in every sample", Source.UNSHARED, partial(trial, Source.UNSHARED))

    def _random(self, protocol: str, number: int = 0) -> Generator:
        """Its own stream for each protocol, so that asking for one more changes no other's result."""
        return np.random.default_rng([self._seed, PROTOCOLS.index(protocol), number])

    def _experiment(self, protocol: str, setting: str, kind: Source, trial: Callable[[Generator], Trial]) -> Experiment:
        trials = (trial(self._random(protocol, repeat + 1)) for repeat in range(self._options.repeats))
        return Experiment(protocol, setting, kind, trials)

    def _cohort(self, kind: Source, random: Generator) -> tuple[Problem, Mask]:
        """All of a small matrix. Of a large one, runs of neighbouring CpGs, in as many samples as will fit."""
        whole, cells = self._whole, self._options.max_cells
        fitting = max(cells // min(whole.shape[1], FEWEST_CPGS), FEWEST_SAMPLES)
        samples = samples_across(whole.gaps.groups, fitting, random)
        cpgs = cpgs_for(whole, kind, cells // len(samples), 4 * cells // len(samples), random)
        return self._part(whole, samples, cpgs)

    def _part(self, whole: Problem, samples: Ints, cpgs: Ints) -> tuple[Problem, Mask]:
        chosen = cpgs if len(cpgs) == whole.shape[1] else np.union1d(cpgs, clock_neighbourhoods(whole))
        if len(cpgs) < whole.shape[1] or len(samples) < whole.shape[0]:
            note = "The data were cut down to runs of neighbouring CpGs; raise --max-cells to use more."
            self.notes += [] if note in self.notes else [note]
        return _measured_part(whole, samples, chosen), np.isin(chosen, cpgs)

    def _like_real(self, kind: Source, random: Generator) -> Trial:
        truth, counted = self._cohort(kind, random)
        if kind == Source.UNSHARED and self._reference:
            truth = replace(truth, panel=self._reference.panel_for(truth.dataset))
        return Trial(truth, hold_out_like_real_gaps(truth, kind, self._options.hide, random), counted)

    def _block_trial(self, truth: Problem, counted: Mask, cpgs: Mask, random: Generator) -> Trial:
        """Some samples of each platform become a new platform, which lacks these CpGs."""
        sheet, lacking = truth.dataset.samples, np.zeros(truth.shape[0], np.bool_)
        if self._options.split_column:
            column = sheet[self._options.split_column].cast(pl.String)
            lacking = (column == column.drop_nulls().last()).fill_null(False).to_numpy()
        else:
            lacking[np.lexsort((random.random(len(lacking)), truth.gaps.groups))[1::2]] = True
        platform = pl.Series("platform", (2 * truth.gaps.groups + lacking).astype(str))
        split = replace(truth, dataset=replace(truth.dataset, samples=sheet.with_columns(platform)))
        return Trial(truth, hold_out(split, Source.BLOCK, lacking[:, None] & cpgs), counted)

    def _lone(self, density: float) -> Iterator[Trial]:
        """Each sample with only the CpGs that it has, as in the OSMI paper."""
        whole, options = self._whole, self._options
        for sample in np.sort(self._random("single").permutation(whole.shape[0])[: options.single_samples]):
            random = self._random("single", int(sample) + 1)
            own = np.flatnonzero(np.isfinite(whole.measured(slice(sample, sample + 1))[0]))
            if not len(own):
                continue
            sample_alone = _measured_part(whole, np.array([sample]), own)
            for _ in range(options.repeats):
                cpgs = runs_of_neighbours(sample_alone.sites, options.max_cells, random)
                truth, counted = self._part(sample_alone, np.array([0]), cpgs)
                kept = np.sort(random.permutation(truth.shape[1])[: max(1, round(density * truth.shape[1]))])
                truth = excerpt(truth, np.array([0]), kept)
                yield Trial(truth, _scatter(truth, options.hide, random), counted[kept])

    @cached_property
    def _grid_sizes(self) -> list[tuple[int, int]]:
        """A size beyond the data becomes the data's own."""
        samples, cpgs = (
            sorted({min(size, most) for size in self._options.counts(name)})
            for name, most in zip(("grid_samples", "grid_cpgs"), self._whole.shape, strict=True)
        )
        return [(height, width) for height in samples for width in cpgs]

    @cached_property
    def _grid_pool(self) -> Problem:
        """One pass over a large matrix serves every size."""
        size = np.minimum(self._whole.shape, np.multiply(self._grid_sizes[-1], (1, 4)))
        pool = _random_part(self._whole, (int(size[0]), int(size[1])), self._random("grid"))
        # As one platform, since a few samples from several would leave each alone on its own.
        dataset = replace(pool.dataset, samples=pool.dataset.samples.with_columns(platform=pl.lit("all")))
        return replace(pool, dataset=dataset, gaps=find_gaps(dataset, pool.sites))


def _measured_part(whole: Problem, samples: Ints, cpgs: Ints) -> Problem:
    """An excerpt as it was before any filling."""
    part = excerpt(whole, samples, cpgs)
    record = part.dataset.record.copy()
    record.pop("stages", None)
    record.pop("cells", None)
    dataset = replace(part.dataset, betas=part.dataset.measured(), source=None, record=record)
    return replace(part, dataset=dataset)


def _random_part(whole: Problem, size: tuple[int, int], random: Generator) -> Problem:
    samples, cpgs = (np.sort(random.choice(*pair, replace=False)) for pair in zip(whole.shape, size, strict=True))
    return _measured_part(whole, samples, cpgs)


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


def _scattered_kind(samples: int) -> Source:
    return Source.SPORADIC if samples > 1 else Source.UNSHARED


def _scatter(truth: Problem, share: float | np.ndarray, random: Generator) -> Holdout:
    return hold_out(truth, _scattered_kind(truth.shape[0]), random.random(truth.shape) < share)
