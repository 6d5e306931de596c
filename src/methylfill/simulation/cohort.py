"""A simulated cohort. A cell is a pure function of its sample and CpG, so any block can be made in any order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.dataset import Dataset, Source
from methylfill.core.grid import Floats, Ints, Mask, spans
from methylfill.simulation.genome import invent_genome
from methylfill.simulation.options import SimulateOptions
from methylfill.simulation.probes import AgeSignal, age_signal, name_probes

Keys = NDArray[np.uint32]

TILE_CELLS = 1 << 16  # Small enough for the processor's cache.
FACTORS = 8  # The first is the biological group, the second age.
# Standard deviations, in logits.
FACTOR_SD, REGION_SD, CELL_SD = 0.25, 0.2, 0.12
CLOCK_DAMPING = 0.25  # Clocks have large weights, and were trained on quiet CpGs.
DECIMALS = 4


@dataclass(frozen=True)
class ComputedGrid:
    """A read-only grid whose cells are worked out when they are asked for."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    tile: Callable[[slice, slice], NDArray[Any]]

    def __getitem__(self, key: tuple[slice, slice]) -> NDArray[Any]:
        samples, cpgs = (range(length)[part] for length, part in zip(self.shape, key, strict=True))
        block = np.empty((len(samples), len(cpgs)), self.dtype)
        width = max(1, min(len(cpgs), TILE_CELLS // min(max(len(samples), 1), 8)))
        for columns in spans(len(cpgs), width):
            for rows in spans(len(samples), TILE_CELLS // width):
                block[rows, columns] = self.tile(_moved(rows, samples.start), _moved(columns, cpgs.start))
        return block

    def __setitem__(self, key: Any, value: Any) -> None:
        raise TypeError("A simulated grid is read-only.")


def _moved(span: slice, offset: int) -> slice:
    return slice(span.start + offset, span.stop + offset)


def _hash(sample_keys: Keys, cpg_keys: Keys) -> Keys:
    mixed: Keys = sample_keys[:, None] ^ cpg_keys
    mixed *= np.uint32(0x7FEB352D)
    mixed ^= mixed >> np.uint32(15)
    mixed *= np.uint32(0x846CA68B)
    return mixed


def _noise(sample_keys: Keys, cpg_keys: Keys, sd: float) -> Floats:
    """Uniform around zero."""
    return np.multiply(_hash(sample_keys, cpg_keys).view(np.int32), np.float32(sd * 3**0.5 / 2**31), dtype=np.float32)


class Cohort:
    def __init__(self, options: SimulateOptions, years_later: float = 0) -> None:
        """`years_later` gives the same people with older clocks."""
        self._options = options
        people, genome, gaps = np.random.default_rng(options.seed).spawn(3)
        self._invent_samples(people)
        self._clock_age += years_later
        self._invent_cpgs(genome)
        self._invent_gaps(gaps)

    def _invent_samples(self, random: np.random.Generator) -> None:
        count = self._options.n_samples
        self.platforms = min(self._options.n_platforms, count)
        self._platform = (np.arange(count) * self.platforms // count).astype(np.uint8)
        group = np.arange(count) % self._options.n_groups
        age = random.uniform(20, 85, count).round(1)
        self._factors = random.standard_normal((count, FACTORS), np.float32)
        self._factors[:, 0] = np.linspace(-2, 2, self._options.n_groups)[group]
        self._factors[:, 1] = (age - 52) / 19
        self._cell_keys, self._region_keys, self._gap_keys = random.integers(2**32, size=(3, count), dtype=np.uint32)
        self._clock_age = age + random.normal(0, 2, count)
        self.samples = pl.DataFrame(
            {
                "sample_id": [f"sim{number + 1:0{max(2, len(str(count)))}}" for number in range(count)],
                "platform": [f"platform{number + 1}" for number in self._platform],
                "group": [f"group{number + 1}" for number in group],
                "age": age,
                "sex": random.choice(["F", "M"], count),
            }
        )

    def _invent_cpgs(self, random: np.random.Generator) -> None:
        count = self._options.n_cpgs
        layout = invent_genome(count, random)
        table, region, self._logit = layout.table(), layout.region, layout.logit
        self._age: AgeSignal | None = None
        if self._options.ids == "probes":
            probes = name_probes(layout.logit, random)
            sites = probes["site"].to_numpy()
            table, region, self._logit = table[sites], region[sites], probes["logit"].to_numpy()
            self._age = age_signal(probes, self._clock_age)
            self.cpgs = table.insert_column(0, probes["probe_id"])
        else:
            self.cpgs = table.select(pl.format("{}:{}", "chrom", "pos").alias("probe_id"), pl.all())
        regions = int(region.max()) + 1
        self._factor = random.integers(FACTORS, size=regions, dtype=np.uint8)[region]
        self._loading = (FACTOR_SD * random.standard_normal(regions, np.float32))[region]
        self._region_key = random.integers(2**32, size=regions, dtype=np.uint32)[region]
        self._cpg_key = random.integers(2**32, size=count, dtype=np.uint32)
        self._spread = random.uniform(0.6, 1.5, count).astype(np.float32)
        if self._age is not None:
            self._spread[self._age.cpgs] *= CLOCK_DAMPING

    def _invent_gaps(self, random: np.random.Generator) -> None:
        """A CpG is lacking on `_lacked_by` platforms in a row, counted round from `_first_lacking`."""
        options, count = self._options, self._options.n_cpgs
        draw = random.random(count, np.float32)
        block = (draw >= 1 - options.block_rate) & (self.platforms > 1)
        self._first_lacking = random.integers(self.platforms, size=count, dtype=np.uint8)
        self._lacked_by = (draw < options.unshared_rate) * np.uint8(self.platforms)
        self._lacked_by[block] = random.geometric(0.7, np.count_nonzero(block)).clip(max=self.platforms - 1)

    def _lacks(self, platforms: NDArray[np.uint8], cpgs: slice) -> Mask:
        turn = platforms[:, None] - self._first_lacking[cpgs]
        # Of the two ways round, the one that wrapped below zero is the larger.
        lacks: Mask = np.minimum(turn, turn + np.uint8(self.platforms)) < self._lacked_by[cpgs]
        return lacks

    def _missing(self, samples: slice, cpgs: slice) -> Mask:
        failed: Mask = _hash(self._gap_keys[samples], self._cpg_key[cpgs]) < int(self._options.sporadic_rate * 2**32)
        return failed | self._lacks(self._platform[samples], cpgs)

    def _truth(self, samples: slice, cpgs: slice) -> Floats:
        values: Floats = self._factors[samples].take(self._factor[cpgs], axis=1)
        values *= self._loading[cpgs]
        values += _noise(self._region_keys[samples], self._region_key[cpgs], REGION_SD)
        values += _noise(self._cell_keys[samples], self._cpg_key[cpgs], CELL_SD)
        values *= -self._spread[cpgs]
        values -= self._logit[cpgs]
        np.exp(values, out=values)
        values += 1
        np.reciprocal(values, out=values)
        if self._age is not None:
            self._age.add_to(values, samples, cpgs)
        return values.round(DECIMALS, out=values)

    def _betas(self, samples: slice, cpgs: slice) -> Floats:
        values = self._truth(samples, cpgs)
        np.putmask(values, self._missing(samples, cpgs), np.nan)
        return values

    def _dataset(self, values: Callable[[slice, slice], Floats], missing: Callable[[slice, slice], Mask]) -> Dataset:
        def source(samples: slice, cpgs: slice) -> NDArray[np.uint8]:
            return missing(samples, cpgs) * np.uint8(Source.MISSING)

        shape = (self.samples.height, self.cpgs.height)
        dataset = Dataset(
            ComputedGrid(shape, np.dtype(np.float32), values),
            self.samples,
            self.cpgs.select("probe_id"),
            source=ComputedGrid(shape, np.dtype(np.uint8), source),
        )
        message = "These data are simulated. They show how the software runs, not how accurate it is."
        return dataset.with_record(simulated=self._options.record()).with_notice("simulated", message, "info")

    def observed(self) -> Dataset:
        return self._dataset(self._betas, self._missing)

    def truth(self) -> Dataset:
        return self._dataset(self._truth, lambda samples, cpgs: np.zeros((1, 1), np.bool_))

    def platform_members(self, platform: int) -> tuple[Ints, Ints]:
        """The samples and the CpGs of a platform's own file. CpGs that no sample has stay, as empty rows."""
        lacking = self._lacks(np.array([platform], np.uint8), slice(None))[0] & (self._lacked_by < self.platforms)
        return np.flatnonzero(self._platform == platform), np.flatnonzero(~lacking)

    def annotation(self) -> pl.DataFrame:
        return self.cpgs.with_columns(island=pl.format("island{}", "island"))
