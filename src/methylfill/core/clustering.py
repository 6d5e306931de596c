"""Find platforms in a presence mask: bisecting k-means, keeping only splits that whole blocks of gaps explain."""

import numpy as np

from methylfill.core.grid import Floats, Ints, Mask

SMALLEST_BLOCK = 0.005  # Share of the CpGs.


def cluster_samples(missing: Mask) -> Ints:
    """A group number per sample, from a samples × CpGs mask, numbered in order of appearance."""
    absent = missing.astype(np.float32)
    groups = _divide(absent, np.arange(len(absent)))
    while pair := _closest_alike(absent, groups):
        groups[pair[0]] = np.union1d(groups[pair[0]], groups[pair[1]])
        del groups[pair[1]]
    labels = np.zeros(len(absent), np.intp)
    for label, members in enumerate(sorted(groups, key=lambda members: int(members[0]))):
        labels[members] = label
    return labels


def _divide(absent: Floats, members: Ints) -> list[Ints]:
    side = _two_means(absent[members])
    if side is None:
        return [members]
    first, second = members[side], members[~side]
    groups = _divide(absent, first) + _divide(absent, second)
    return groups if len(groups) > 2 or _distinct(absent[first], absent[second]) else [members]


def _two_means(absent: Floats) -> Mask | None:
    """One side of the best split, or None where the samples differ by no more than scattered gaps would make them."""
    if len(absent) < 3:
        return None
    centred = absent - absent.mean(axis=0)
    spread = np.einsum("ij,ij->i", centred, centred)
    score = centred @ centred[spread.argmax()]
    for _ in range(8):
        score = centred @ (score / (np.abs(score).max() or 1) @ centred)
    side: Mask = score > 0
    for _ in range(3):
        if side.all() or not side.any():
            return None
        inside, outside = centred[side].mean(axis=0), centred[~side].mean(axis=0)
        side = centred @ (inside - outside) > (inside @ inside - outside @ outside) / 2
    between = float(np.square(score).sum() and np.square(score / np.linalg.norm(score) @ centred).sum())
    within = (spread.sum() - between) / (len(absent) - 2)
    noise = within * (1 + np.sqrt(len(absent) / absent.shape[1])) ** 2
    return side if 0 < side.sum() < len(side) and between > 1.05 * noise else None


def _lacks_block(group: Floats, other: Floats) -> bool:
    """Whether `group` wholly lacks CpGs that `other` has: more than by chance, and not as the tail of weak probes."""
    size, cpgs = group.shape
    group = group[:, other.mean(axis=0) <= 0.5]
    if size < 2 or not group.size:
        return False
    count = group.sum(axis=0)
    whole = int((count == size).sum())
    nearly = int(((count < size) & (count >= 3 * size // 4)).sum())
    chance = float(np.prod(group.mean(axis=1, dtype=np.float64))) * group.shape[1]
    smallest = cpgs * max(SMALLEST_BLOCK, 0.2 / size**2)
    return bool(whole >= 2 * nearly and whole - chance >= max(smallest, 3 * np.sqrt(chance), 2))


def _distinct(first: Floats, second: Floats) -> bool:
    return _lacks_block(first, second) or _lacks_block(second, first)


def _closest_alike(absent: Floats, groups: list[Ints]) -> tuple[int, int] | None:
    centres = [absent[members].mean(axis=0) for members in groups]
    pairs = [(first, second) for second in range(len(groups)) for first in range(second)]
    pairs.sort(key=lambda pair: float(np.square(centres[pair[0]] - centres[pair[1]]).sum()))
    return next((pair for pair in pairs if not _distinct(absent[groups[pair[0]]], absent[groups[pair[1]]])), None)
