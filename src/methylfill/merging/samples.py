"""The samples of several inputs: their names, their platforms and their sheet."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from methylfill.core.clustering import cluster_samples
from methylfill.core.dataset import Dataset, Source
from methylfill.core.errors import MethylfillError
from methylfill.core.gaps import CLUSTERED_CPGS
from methylfill.core.grid import sample_blocks
from methylfill.core.phrases import count
from methylfill.core.platforms import PLATFORMS, SEQUENCING
from methylfill.core.probes import cg_ids, is_whole
from methylfill.formats.samples.sheet import join_sheet
from methylfill.merging.prepare import title


def _platform(part: Dataset) -> str | None:
    names = {entry["platform"] for entry in part.record["platforms"]}
    return names.pop() if len(names) == 1 else None


def _fingerprint(part: Dataset) -> int:
    """The same for the same CpGs in any order."""
    return int(part.cpgs["probe_id"].hash().to_numpy().sum())


def name_pairs(parts: list[Dataset]) -> list[Dataset]:
    """A name in several files is one person on several platforms. Each gets the platform, or `inputN`, added."""
    holders: dict[str, list[int]] = {}
    for number, part in enumerate(parts):
        for name in part.samples["sample_id"]:
            holders.setdefault(name, []).append(number)
    paired = {name: numbers for name, numbers in holders.items() if len(numbers) > 1}
    if not paired:
        return parts
    for numbers, name in {tuple(numbers): name for name, numbers in reversed(paired.items())}.items():
        _check_pair(name, [parts[number] for number in numbers])

    renamed = []
    for number, part in enumerate(parts):
        label = _platform(part) or f"input{number + 1}"
        names = {name: f"{name}_{label}" for name in part.samples["sample_id"] if name in paired}
        if taken := sorted(set(names.values()) & set(holders)):
            raise MethylfillError(
                f"{title(part)}: a paired sample would be named {taken[0]}, as another is. Rename one."
            )
        pair = pl.when(pl.col("sample_id").is_in(list(names))).then("sample_id")
        samples = part.samples.with_columns(pl.col("sample_id").replace(names), pair=pl.coalesce(pair, "^pair$"))
        entries = [
            entry | {"samples": [names.get(s, s) for s in entry["samples"]]} for entry in part.record["platforms"]
        ]
        renamed.append(replace(part, samples=samples).with_record(platforms=entries))
    example = renamed[next(iter(paired.values()))[0]].samples.drop_nulls("pair")["sample_id"][0]
    message = f"On more than one platform, with a name for each, such as {example}: {count(len(paired), 'sample')}."
    return [renamed[0].with_notice("paired", message, "info"), *renamed[1:]]


def _check_pair(name: str, parts: list[Dataset]) -> None:
    for index, second in enumerate(parts):
        for first in parts[:index]:
            where = f"The sample {name} is in both {title(first)} and {title(second)}"
            platforms = {_platform(first), _platform(second)}
            if (len(platforms) == 1 and None not in platforms) or _fingerprint(first) == _fingerprint(second):
                raise MethylfillError(f"{where}, on the same platform. Give each file once, or rename the sample.")
            if platforms == {None} and not first.cpgs["probe_id"].is_in(second.cpgs["probe_id"].implode()).any():
                raise MethylfillError(
                    f"{where}, which share no CpG. If they are pieces of one matrix, join them into one file first."
                )


def join_samples(parts: list[Dataset]) -> pl.DataFrame:
    """`platform` is set where ids settle it. A file that is cut down, or of unknown platform, may hold any groups."""
    sets: dict[str | None, set[int]] = {}
    for part in parts:
        name = _platform(part)
        whole = name == SEQUENCING or (name and is_whole(PLATFORMS[name], len(cg_ids(part.cpgs["probe_id"]))))
        sets.setdefault(name, set()).add(0 if whole or not name else _fingerprint(part))
    settled = {name for name, found in sets.items() if name and len(found) == 1}
    if SEQUENCING not in sets and (len(settled) < max(len(sets), 2)):
        settled = set()
    tables = []
    for part in parts:
        label = _platform(part) if _platform(part) in settled else None
        stated = pl.col("platform").cast(pl.String) if "platform" in part.samples.columns else pl.lit(None, pl.String)
        tables.append(part.samples.with_columns(platform=stated.fill_null(pl.lit(label, pl.String))))
    samples = pl.concat(tables, how="diagonal_relaxed")
    return samples if samples["platform"].count() else samples.drop("platform")


def group_the_rest(dataset: Dataset) -> Dataset:
    """Beside samples that have a platform, the others get theirs from the presence mask, as QC would find them."""
    samples = dataset.samples
    if "platform" not in samples.columns or not samples["platform"].has_nulls():
        return dataset
    rest = samples["platform"].is_null().to_numpy()
    probes = np.flatnonzero(dataset.cpgs["probe_id"].str.starts_with("cg").to_numpy())
    probes = probes if len(probes) else np.arange(dataset.shape[1])
    chosen = np.random.default_rng(0).choice(probes, min(len(probes), CLUSTERED_CPGS), replace=False)
    blocks = (dataset.sources(block)[:, chosen] != Source.MEASURED for block in sample_blocks(dataset.shape))
    labels = [f"array{label + 1}" for label in cluster_samples(np.concatenate(list(blocks))[rest])]
    return replace(
        dataset, samples=samples.with_columns(samples["platform"].clone().scatter(np.flatnonzero(rest), labels))
    )


def add_sheet(dataset: Dataset, sheet: Any, ignore_extra: bool = False) -> Dataset:
    """A sheet may list a paired sample once, by the name in its files, or once for each platform, by the new names."""
    samples = dataset.samples
    try:
        return join_sheet(dataset, sheet, ignore_extra)
    except MethylfillError:
        if not any(notice["code"] == "paired" for notice in dataset.record.get("notices", [])):
            raise
    people = samples.select(sample_id=pl.coalesce("pair", "sample_id"))
    distinct = people.unique(maintain_order=True)
    remedy = f"once for each platform, by names such as {samples.drop_nulls('pair')['sample_id'][0]}"
    try:
        joined = join_sheet(replace(dataset, samples=distinct), sheet, ignore_extra)
    except MethylfillError as fault:
        raise MethylfillError(f"{fault} List a paired sample once, or {remedy}.") from fault
    if "platform" in joined.samples.columns:
        raise MethylfillError(f"The sample sheet gives platforms, so it must list a paired sample {remedy}.")
    rows = people.join(joined.samples, "sample_id", "left", maintain_order="left").drop("sample_id")
    known = [row.fill_null(samples[row.name]) if samples.schema.get(row.name) == row.dtype else row for row in rows]
    return replace(dataset, samples=samples.with_columns(known), record=joined.record)
