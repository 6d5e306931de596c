"""Probe ids: suffixes, replicates, and the platform that they come from."""

from dataclasses import replace

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset, Source
from methylfill.core.grid import Grid, Ints, allocate, sample_blocks
from methylfill.core.platforms import PLATFORMS, Platform

PROBE = r"^(cg\d{8}$|ch[.\d])"
CPG = PROBE + r"|^cg\d{8}[_.]|^[^:]+:\d+$|^chr\w+[._]\d+$"  # A probe, with any suffix, or a position.
# Illumina's design suffix, or the counter that R and pandas add to a repeated id.
DESIGN_SUFFIX = r"_[TB][CO][12]\d+$"
COUNTED = r"^cg\d{8}\.\d+$"
# Human ids end below this, and all but a few hundred mouse ids lie above it.
FIRST_MOUSE_ID = "cg28000000"
COUNT_TOLERANCE = 0.005


def without_suffixes(ids: pl.Series) -> tuple[pl.Series, bool]:
    """The ids as the older arrays write them, and whether they had design suffixes."""
    name = pl.col(ids.name)
    frame = ids.to_frame().lazy()
    longer = frame.filter(name.str.len_bytes() > len(FIRST_MOUSE_ID))
    found = longer.select(
        suffixed=name.str.contains(DESIGN_SUFFIX).any(), counted=name.str.contains(COUNTED).any()
    ).collect()
    suffixed, counted = found.row(0)
    if suffixed:
        frame = frame.select(name.str.slice(0, name.str.find(DESIGN_SUFFIX)))
    if counted:
        frame = frame.select(pl.when(name.str.contains(COUNTED)).then(name.str.head(10)).otherwise(name))
    return frame.collect().to_series(), suffixed


def cg_ids(ids: pl.Series) -> pl.Series:
    return ids.filter(ids.str.starts_with("cg"))


def is_mouse(ids: pl.Series) -> bool:
    probes = cg_ids(ids)
    mouse = (probes >= FIRST_MOUSE_ID) & (probes < "cg5") & (probes.str.len_bytes() == len(FIRST_MOUSE_ID))
    return bool(2 * mouse.sum() > len(probes))


def detect_platform(ids: pl.Series, suffixed: bool) -> Platform | None:
    """The array that these distinct, unsuffixed ids come from, where the ids or their number leave no doubt."""
    if is_mouse(ids):
        return PLATFORMS["mm285"]
    count = len(cg_ids(ids))
    for platform in PLATFORMS.values():
        if is_whole(platform, count) and platform.name != "mm285" and (platform.suffixed or not suffixed):
            return platform
    return PLATFORMS["epicv2"] if suffixed and count > PLATFORMS["msa"].cg_probes else None


def is_whole(platform: Platform, cg_probes: int) -> bool:
    return abs(cg_probes - platform.cg_probes) <= COUNT_TOLERANCE * platform.cg_probes


def repeated(ids: pl.Series) -> pl.Series:
    """The rows whose id occurs more than once. Sorting hashes takes a fraction of the memory of a hash table."""
    hashes = ids.hash().to_numpy(writable=True)
    hashes.sort()
    twice = hashes[1:][hashes[1:] == hashes[:-1]]
    if not len(twice):
        return pl.Series(dtype=pl.get_index_type())
    rows = ids.hash().is_in(pl.Series(twice).implode()).arg_true()
    return rows.filter(ids.gather(rows).is_duplicated())


def rows_of(ids: pl.Series, among: pl.Series) -> pl.Series:
    """The row of each id in a list of distinct ids, or null."""
    if len(ids) == len(among) and ids.equals(among):
        return pl.int_range(len(ids), dtype=pl.get_index_type(), eager=True)
    if len(ids) > 4 * len(among) or among.is_empty():  # A genome against an array: most ids need no sorting.
        listed = ids.is_in(among.implode()).arg_true()
        rows = pl.repeat(None, len(ids), dtype=pl.get_index_type(), eager=True)
        return rows.scatter(listed, _search(ids.gather(listed), among)) if len(listed) else rows
    if len(among) > 8 * len(ids):  # A clock against an array: most of the list needs none.
        wanted = among.is_in(ids.implode()).arg_true()
        if wanted.is_empty():
            return pl.repeat(None, len(ids), dtype=pl.get_index_type(), eager=True)
        return wanted.gather(_search(ids, among.gather(wanted)))
    return _search(ids, among)


def _search(ids: pl.Series, among: pl.Series) -> pl.Series:
    # Matching sorted hashes, then confirming the text, takes half the time of a join.
    wanted, known = ids.hash().to_numpy(), among.hash().to_numpy()
    asking, order = np.argsort(wanted), np.argsort(known)
    found = np.empty(len(ids), np.intp)
    found[asking] = order.take(np.searchsorted(known[order], wanted[asking]), mode="clip")
    rows = pl.Series(found).cast(pl.get_index_type())
    return pl.select(pl.when(among.gather(rows) == ids).then(rows)).to_series()


def collapse(dataset: Dataset) -> Dataset:
    """Make one CpG of the rows that share an id: their mean without the gaps, weighted by depth where there is one."""
    ids = dataset.cpgs["probe_id"]
    rows = repeated(ids)
    if rows.is_empty():
        return dataset
    sets = pl.DataFrame({"id": ids.gather(rows), "row": rows}).group_by("id", maintain_order=True).agg("row")["row"]
    sizes = sets.list.len().to_numpy().astype(np.intp)
    members, starts = np.concatenate(sets.to_list()), np.cumsum(sizes) - sizes
    keep = np.ones(len(ids), np.bool_)
    keep[members] = False
    keep[members[starts]] = True
    kept = np.flatnonzero(keep)
    layers = _pooled_layers(dataset, kept, members, starts)
    return replace(dataset, cpgs=dataset.cpgs[kept], **layers)  # type: ignore[arg-type]


def _pooled_layers(dataset: Dataset, kept: Ints, members: Ints, starts: Ints) -> dict[str, Grid]:
    old = layers_of(dataset)
    new = {name: allocate((dataset.shape[0], len(kept)), layer.dtype) for name, layer in old.items()}
    pooled = np.searchsorted(kept, members[starts])
    for block in sample_blocks(dataset.shape):
        read = {name: layer[block, :] for name, layer in old.items()}
        values = read["betas"][:, members]
        usable = ~np.isnan(values)
        if "source" in read:
            usable &= read["source"][:, members] == Source.MEASURED
        reads = usable * (read["depth"][:, members] if "depth" in read else 0.0)
        weights = usable * np.maximum(reads, 1.0)
        total = np.add.reduceat(weights, starts, axis=1)
        results = {
            "betas": np.add.reduceat(np.where(usable, values, 0) * weights, starts, axis=1) / np.maximum(total, 1),
            "depth": np.minimum(np.add.reduceat(reads, starts, axis=1, dtype=np.float64), np.iinfo(np.uint16).max),
        }
        results["methylated"] = results["betas"] * results["depth"]
        for name, layer in read.items():
            taken = layer.take(kept, axis=1)
            taken[:, pooled] = np.where(total > 0, results.get(name, 0), taken[:, pooled])
            new[name][block, :] = taken
    return new


def layers_of(dataset: Dataset) -> dict[str, Grid]:
    layers = {name: getattr(dataset, name) for name in ("betas", "source", "error", "depth", "methylated")}
    return {name: layer for name, layer in layers.items() if layer is not None}
