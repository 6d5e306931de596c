"""Which cells the read model fills, and how it shares a stage with the method that fills the rest."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from methylfill.core.dataset import Source
from methylfill.core.grid import Grid, Mask, allocate, work_blocks
from methylfill.core.intervals import NORMAL_MULTIPLIER
from methylfill.core.record import DenoisingRecord
from methylfill.filling.options import FillOptions
from methylfill.filling.problem import Cells, Imputer, Problem, Solution
from methylfill.filling.reads.model import ReadModel

# In a deeper sample the measured values hold nearly all the reads, and a cell with none gains nothing from the rest.
SHALLOW_DEPTH = 20


class Reads:
    """One fit serves every kind of gap and the denoising, so chained stages give the numbers of a single run."""

    def __init__(self, problem: Problem, seed: int) -> None:
        assert problem.dataset.depth is not None
        self._problem, self._depth, self._seed = problem, problem.dataset.depth, seed

    @cached_property
    def _model(self) -> ReadModel:
        return ReadModel(self._problem, self._seed)

    @cached_property
    def _only_on_arrays(self) -> Mask:
        """The CpGs that the reference or an array has, and no sample has a read of. A regression does better there."""
        panel, unread = self._problem.panel, self._problem.gaps.present.any(axis=0)
        if panel is not None:
            unread |= np.isfinite(panel.betas).any(axis=0)
        for block in work_blocks(self._problem.shape):
            unread &= ~self._depth[block, :].any(axis=0)
        return np.asarray(unread)

    def denoised(self) -> Iterator[Cells]:
        """Estimates of the measured cells that have reads."""
        chosen = allocate(self._problem.shape, np.uint8)
        for block in work_blocks(self._problem.shape):
            sequenced = np.isfinite(self._problem.measured(block)) & (self._depth[block, :] > 0)
            chosen[block, :] = sequenced * np.uint8(Source.DENOISED)
        return self._model.estimates(chosen)

    def record(self, denoised: int) -> DenoisingRecord:
        panel = self._problem.panel
        return {"cells": denoised, "seed": self._seed, "reference": panel.record() if panel else None}

    def before(self, solve: Imputer) -> Imputer:
        """An imputer that leaves to `solve` only the gaps on which the reads have nothing to say."""

        def together(problem: Problem, options: FillOptions) -> Solution:
            chosen, own, left = self._share_out(problem)
            other = solve(problem, options) if left.any() or not own.any() else Solution([])
            if not own.any():
                return other
            details: dict[str, Any] = {}
            scales = np.ones(len(Source), np.float32)
            for kind in problem.kinds:
                theirs = other.details.get(kind.name.lower(), {}) if left[kind] else {}
                entry = {"interval_multiplier": NORMAL_MULTIPLIER, **theirs, "from_reads": int(own[kind])}
                if own[kind] > left[kind]:  # That check is of the other method's cells.
                    entry.pop("check", None)
                details[kind.name.lower()] = entry
                # A kind of gap has one multiplier, under which these cells must keep their intervals.
                scales[kind] = NORMAL_MULTIPLIER / entry["interval_multiplier"]

            def cells() -> Iterator[Cells]:
                yield from other.cells
                for found in self._model.estimates(chosen):  # Of two estimates of a cell, the later one stands.
                    assert found.errors is not None
                    kinds = problem.gaps.group_kinds[problem.gaps.groups[found.samples], found.cpgs]
                    yield replace(found, errors=found.errors * scales[kinds])

            return Solution(cells(), details)

        return together

    def _share_out(self, problem: Problem) -> tuple[Grid, np.ndarray, np.ndarray]:
        """The kinds of the read model's gaps, 0 elsewhere; and by kind, how many it has and how many are left."""
        chosen = allocate(problem.shape, np.uint8)
        own, left = np.zeros((2, len(Source)), np.int64)
        for block in work_blocks(problem.shape):
            depth, kinds, wanted = self._depth[block, :], problem.gaps.kinds(block), problem.wanted(block)
            covered: Mask = depth > 0
            shallow = depth.sum(axis=1, dtype=np.int64) < SHALLOW_DEPTH * covered.sum(axis=1)
            taken = wanted & (covered | (shallow[:, None] & ~self._only_on_arrays))
            chosen[block, :] = kinds * taken
            own += np.bincount(kinds[taken], minlength=len(Source))
            left += np.bincount(kinds[wanted & ~taken], minlength=len(Source))
        return chosen, own, left
