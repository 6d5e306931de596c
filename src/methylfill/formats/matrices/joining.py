"""Join the parts of a grid whose size is known only once the last has been read."""

from collections.abc import Iterable

import numpy as np

from methylfill.core import grid
from methylfill.core.grid import Floats, Grid, allocate, sample_blocks
from methylfill.core.limits import check_size
from methylfill.core.parallel import thread_each
from methylfill.core.spool import Spool


def join_cpgs(label: str, samples: int, parts: Iterable[Floats]) -> Grid:
    """One grid from parts that each have every sample, at the next few CpGs."""
    with Spool(4 * grid.MEMORY_CELLS) as spool:
        pieces, width = [], 0
        for part in parts:
            pieces.append((slice(width, width + part.shape[1]), spool.keep(part)))
            width += part.shape[1]
            check_size(label, samples, width)
        joined = allocate((samples, width), np.float32)
        if isinstance(joined, np.ndarray):
            # Each piece is freed once it is copied.
            read = ((span, piece.read()) for span, piece in (pieces.pop() for _ in range(len(pieces))))
            thread_each(lambda placed: np.copyto(joined[:, placed[0]], placed[1]), read)
            return joined
        for block in sample_blocks(joined.shape):
            joined[block, :] = np.concatenate([piece.read(block) for _, piece in pieces], axis=1)
        return joined


def join_samples(label: str, cpgs: int, parts: Iterable[Floats]) -> Grid:
    """One grid from parts that each have the next few samples, at every CpG."""
    with Spool(2 * grid.MEMORY_CELLS) as spool:
        pieces, height = [], 0
        for part in parts:
            pieces.append((slice(height, height + len(part)), spool.keep(part)))
            height += len(part)
            check_size(label, height, cpgs)
        joined = allocate((height, cpgs), np.float32)
        for span, piece in pieces:
            joined[span, :] = piece.read()
        return joined
