"""Kernel regression (Nadaraya–Watson) of a sample's residuals on CpGs, anywhere, that vary as the target does.

A CpG is the point (√7 u, mean / 0.3, log scale), where u is the unit vector of its partly whitened deviations across
the donors. An anchor CpG at distance d from the target weighs about exp(−d²/2) in a broad mean, and the square of that
in a sharp one. As in an inverted-file index, a target is compared only with the anchors around its nearest centre.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from typing import Self

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask, spans
from methylfill.filling.boost.bands import CpgSummary, leading_axes
from methylfill.filling.boost.features import DECAY_POWER, Features, Targets, decay, to_decay_power
from methylfill.filling.boost.tiles import FAR

SHORTEST_SHORTLIST, LONGEST_SHORTLIST = 128, 512
FEW_SAMPLES = 36  # Past these, a shortlist costs more and adds less to the linear estimate, so it shortens.
RUN = 192
OVERLAP = 2.56  # The mean number of shortlists that an anchor is on.
MOST_CENTRES, MOST_ANCHOR_CELLS = 100, 1 << 22
MOST_AXES = 36
WHITENING = 0.35  # 0.5 would give all axes the same weight.
CORRELATION_WEIGHT, MEAN_BANDWIDTH = 7, 0.3
STIFFNESS = 6
PRIOR_WEIGHT = 2
TAPER = 0.05  # In units of the log kernel.
LARGEST_RESIDUAL = 4
OWN_REGION = 3  # CpGs on each side


@dataclass(frozen=True, eq=False)
class CorrelatedCpgs:
    """The anchors: training CpGs whose residuals are known."""

    axes: Floats  # Principal axes of the donors, each scaled by its eigenvalue to the power −WHITENING.
    anchors: Floats
    ranks: Ints  # Each anchor's place in genome order.
    evidence: Floats  # anchors × (samples + 2): the scaled residuals, a one, and the mean absolute residual
    centres: Floats
    log_spread: Floats  # centres × samples: the sample's mean absolute residual there, over that of all samples
    shortlists: Ints  # centres × anchors, ascending
    log_taper: Floats  # centres × anchors: added to the log kernel

    @classmethod
    def of(
        cls,
        donors: CpgSummary,
        deviations: Floats,
        residuals: Sequence[Floats],
        fitted_on: Sequence[Mask],
        seen: Mask,
        ranks: Ints,
    ) -> list[Self]:
        """One for each fit, from its scaled residuals and the CpGs that it had."""
        shrinkage = min(FEW_SAMPLES / len(seen), 1) ** 1.5
        length = max(int(LONGEST_SHORTLIST * shrinkage), SHORTEST_SHORTLIST)
        cpgs = np.flatnonzero(seen.any(axis=0)) if seen.any() else np.zeros(1, np.intp)
        count = min(len(cpgs), int(MOST_CENTRES * length / OVERLAP), MOST_ANCHOR_CELLS // len(seen))
        cpgs = cpgs[np.arange(count) * len(cpgs) // count]
        deviations = deviations.take(cpgs, axis=1)
        axes = _whitening_axes(deviations)
        points = _embed(_unit(deviations.T @ axes.T), donors, cpgs)
        anchors, centres = _as_anchor(points), _centres(points, length)
        shortlists, log_taper = _shortlists(_as_query(centres) @ anchors.T, length)
        shares, found = _shares(centres, points), []
        for its_residuals, its_cpgs in zip(residuals, fitted_on, strict=True):
            evidence = _evidence(its_residuals.take(cpgs, axis=1), seen.take(cpgs, axis=1))
            log_absolute = np.log(shares @ (np.abs(evidence) * its_cpgs[cpgs, None]) + 0.1)
            spread = log_absolute[:, :-2] - log_absolute[:, -1:]
            found.append(cls(axes, anchors, ranks[cpgs], evidence, _as_anchor(centres), spread, shortlists, log_taper))
        return found

    def directions(self, deviations: Floats) -> Floats:
        """CpGs × axes, of unit length: the product of two is their correlation."""
        return _unit(deviations.T @ self.axes.T)

    def features(self, donors: CpgSummary, direction: Floats, ranks: Ints, targets: Targets) -> Features:
        queries = _as_query(_embed(direction[targets.columns], donors, targets.columns))
        nearest = _nearest(queries, self.centres)
        order = np.argsort(nearest, kind="stable")
        sums, best = self._kernel_sums(queries.take(order, axis=0), nearest[order], ranks[targets.columns[order]])
        places, samples = np.argsort(order)[targets.places], self.log_spread.shape[1]
        (broad, sharp), (weight, sharp_weight), (absolute, _) = (
            sums.reshape(2, -1).take(places * (samples + 2) + column, axis=1)
            for column in (targets.rows, samples, samples + 1)
        )
        return {
            "correlated_broad_residual": broad / (weight + PRIOR_WEIGHT),
            "correlated_sharp_residual": sharp / (sharp_weight + PRIOR_WEIGHT),
            "correlated_absolute_residual": absolute / (weight + 0.1),
            "correlated_log_spread": self.log_spread[nearest[targets.places], targets.rows],
            "correlated_log_weight": np.log(weight + 0.1),
            "correlated_log_distance": np.log(0.1 - best.clip(-30, 0))[places],
        }

    def _kernel_sums(self, queries: Floats, centres: Ints, ranks: Ints) -> tuple[Floats, Floats]:
        """For targets in the order of their centres: broad and sharp sums of the evidence, and the best log kernel."""
        own_rows, own_columns = self._own_regions(centres, ranks)
        # Runs of targets that share a shortlist, short enough for the processor's cache.
        starts = np.flatnonzero(np.diff(centres, prepend=-1) | (np.arange(len(centres)) % RUN == 0))
        edges = np.append(starts, len(centres))
        own_edges = np.searchsorted(own_rows, edges)
        sums, best = np.empty((2, len(centres), self.evidence.shape[1]), np.float32), np.empty_like(queries[:, 0])
        queries, centre = queries / np.float32(DECAY_POWER), -1
        for here, own in zip(
            starmap(slice, pairwise(edges.tolist())), starmap(slice, pairwise(own_edges.tolist())), strict=True
        ):
            if centres[here.start] != centre:
                centre = centres[here.start]
                anchors, evidence = (
                    table.take(self.shortlists[centre], axis=0) for table in (self.anchors, self.evidence)
                )
                anchors[:, -1] += self.log_taper[centre]
            kernel = queries[here] @ anchors.T
            kernel[own_rows[own] - here.start, own_columns[own]] = -100
            best[here] = top = kernel.max(axis=1)
            kernel += 1 - np.maximum(top, -50 / DECAY_POWER)[:, None]
            np.matmul(to_decay_power(kernel), evidence, out=sums[0, here])
            np.matmul(np.square(kernel, out=kernel), evidence, out=sums[1, here])
        return sums, best * DECAY_POWER

    def _own_regions(self, centres: Ints, ranks: Ints) -> tuple[Ints, Ints]:
        """Targets, and places in their shortlists to leave out: themselves, and neighbours, which count elsewhere."""
        listed = (np.arange(len(self.shortlists))[:, None] * FAR + self.ranks[self.shortlists]).ravel()
        keys = centres * FAR + ranks
        low, high = np.searchsorted(listed, [keys - OWN_REGION, keys + OWN_REGION + 1])
        rows, steps = np.nonzero(np.arange(2 * OWN_REGION + 1) < (high - low)[:, None])
        return rows, (low[rows] + steps) % self.shortlists.shape[1]


def _evidence(residuals: Floats, seen: Mask) -> Floats:
    # An unknown residual counts as 0, which a sample's known ones make up for.
    share = np.maximum(seen.mean(axis=1, keepdims=True, dtype=np.float32), 0.25)
    residuals = residuals.clip(-LARGEST_RESIDUAL, LARGEST_RESIDUAL) / share
    return np.vstack([residuals, np.ones_like(residuals[0]), np.abs(residuals).mean(axis=0)]).T.copy()


def _unit(rows: Floats) -> Floats:
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows) + 1e-4)[:, None]
    return rows


def _whitening_axes(deviations: Floats) -> Floats:
    unit = _unit(deviations.T.copy())
    axes = leading_axes(unit.T, MOST_AXES) if len(deviations) > MOST_AXES else np.eye(len(deviations), dtype=np.float32)
    reduced = unit @ axes.T
    eigenvalues, rotation = np.linalg.eigh(reduced.T @ reduced)
    eigenvalues = np.maximum(eigenvalues, 0) / max(eigenvalues.mean(), 1e-9)
    return np.asarray((rotation * (eigenvalues + 0.1) ** -WHITENING).T @ axes, np.float32)


def _centres(points: Floats, shortlist: int) -> Floats:
    """Two rounds of soft k-means. Hard assignments would let the rounding of one point move every centre."""
    centres = points[:: round(shortlist / OVERLAP) if len(points) > shortlist else shortlist]
    for _ in range(2):
        centres = _shares(centres, points) @ points
    return centres


def _shares(centres: Floats, points: Floats) -> Floats:
    """centres × points: the weights of a centre's mean."""
    shares = _as_anchor(centres) @ (_as_query(points) * np.float32(-STIFFNESS)).T
    shares -= shares.min(axis=0)
    shares = decay(shares, 1)
    shares /= shares.sum(axis=0)
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def _shortlists(log_kernel: Floats, length: int) -> tuple[Ints, Floats]:
    """Each centre's nearest anchors. The last ones taper to no weight, so it cannot matter which of a tie is in."""
    count = min(length, log_kernel.shape[1])
    shortlists = np.sort(np.argpartition(-log_kernel, count - 1)[:, :count])
    listed = np.take_along_axis(log_kernel, shortlists, axis=1)
    return shortlists, np.log(((listed - listed.min(axis=1, keepdims=True)) / TAPER).clip(1e-6, 1))


def _nearest(queries: Floats, anchors: Floats) -> Ints:
    return np.concatenate([(queries[span] @ anchors.T).argmax(axis=1) for span in spans(len(queries), 512)])


def _embed(direction: Floats, donors: CpgSummary, cpgs: Ints) -> Floats:
    """Points whose nearness is similarity in correlation, mean and scale."""
    return np.column_stack(
        [direction * CORRELATION_WEIGHT**0.5, donors.mean[cpgs] / MEAN_BANDWIDTH, np.log(donors.scale[cpgs])]
    )


# The product of a query and an anchor is minus half their squared distance.
def _as_query(points: Floats) -> Floats:
    return np.column_stack([points, np.einsum("ij,ij->i", points, points) / -2, np.ones(len(points), np.float32)])


def _as_anchor(points: Floats) -> Floats:
    return np.column_stack([points, np.ones(len(points), np.float32), np.einsum("ij,ij->i", points, points) / -2])
