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
from methylfill.formats.naming import sample_name
from methylfill.formats.samples.sheet import join_sheet
from methylfill.merging.prepare import title
from methylfill.text.input_file import InputFile


def _platform(part: Dataset) -> str | None:
    names = {entry["platform"] for entry in part.record["platforms"]}
    return names.pop() if len(names) == 1 else None


def _fingerprint(part: Dataset) -> int:
    """The same for the same CpGs in any order."""
    return int(part.cpgs["probe_id"].hash().to_numpy().sum())


def _suffixed(part: Dataset) -> bool:
    return any(entry["suffixed"] for entry in part.record["platforms"])


def _labels(parts: list[Dataset]) -> list[str]:
    """What tells each input from the others: its platform, or else its file's name, or else its number of CpGs."""
    files = [sample_name(InputFile.in_memory(title(part))) for part in parts]
    labels = []
    for part, file in zip(parts, files, strict=True):
        stated = part.samples["platform"].unique().to_list() if "platform" in part.samples.columns else []
        own_file = files.count(file) == 1 and title(part) not in ("DataFrame", "AnnData", "The input")
        by_size = f"{part.shape[1]}cpgs{'_suffixed' * _suffixed(part)}"
        labels.append((len(stated) == 1 and stated[0]) or _platform(part) or (file if own_file else by_size))
    return labels


def name_pairs(parts: list[Dataset]) -> list[Dataset]:
    """A name in several files is one person on several platforms. Each gets its file's label added."""
    holders: dict[str, list[int]] = {}
    for number, part in enumerate(parts):
        for name in part.samples["sample_id"]:
            holders.setdefault(name, []).append(number)
    paired = {name: numbers for name, numbers in holders.items() if len(numbers) > 1}
    if not paired:
        return parts
    for numbers, name in {tuple(numbers): name for name, numbers in reversed(paired.items())}.items():
        _check_pair(name, [parts[number] for number in numbers])

    renamed, used = [], set(holders)
    for part, label in zip(parts, _labels(parts), strict=True):
        names = {name: f"{name}_{label}" for name in part.samples["sample_id"] if name in paired}
        if taken := sorted(set(names.values()) & used):
            raise MethylfillError(
                f"{title(part)}: a paired sample would be named {taken[0]}, as another is. Rename one."
            )
        used |= set(names.values())
        pair = pl.when(pl.col("sample_id").is_in(list(names))).then("sample_id")
        samples = part.samples.with_columns(pl.col("sample_id").replace(names), pair=pl.coalesce(pair, "^pair$"))
        entries = [
            entry | {"samples": [names.get(s, s) for s in entry["samples"]], "label": label}
            for entry in part.record["platforms"]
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
            alike = _fingerprint(first) == _fingerprint(second) and _suffixed(first) == _suffixed(second)
            if (len(platforms) == 1 and None not in platforms) or alike:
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
    """Beside samples that have a platform or a pair, the others get theirs from the presence mask, as in QC."""
    samples, paired = dataset.samples, _has_named_pairs(dataset)
    if paired and "platform" not in samples.columns:
        samples = samples.with_columns(platform=pl.lit(None, pl.String))
    if "platform" not in samples.columns or not samples["platform"].has_nulls():
        return dataset
    rest = samples["platform"].is_null().to_numpy()
    probes = np.flatnonzero(dataset.cpgs["probe_id"].str.starts_with("cg").to_numpy())
    probes = probes if len(probes) else np.arange(dataset.shape[1])
    chosen = np.random.default_rng(0).choice(probes, min(len(probes), CLUSTERED_CPGS), replace=False)
    blocks = (dataset.sources(block)[:, chosen] != Source.MEASURED for block in sample_blocks(dataset.shape))
    clusters = cluster_samples(np.concatenate(list(blocks))[rest])
    labels = [f"array{cluster + 1}" for cluster in clusters]
    if paired:
        file_of = {name: entry.get("label") for entry in dataset.record["platforms"] for name in entry["samples"]}
        files = [file_of.get(name) or "array" for name in samples["sample_id"].filter(rest)]
        labels = _named_after_files(
            pl.DataFrame({"group": labels, "file": files, "pair": samples["pair"].filter(rest)})
        )
    return replace(
        dataset, samples=samples.with_columns(samples["platform"].clone().scatter(np.flatnonzero(rest), labels))
    )


def _has_named_pairs(dataset: Dataset) -> bool:
    return any(notice["code"] == "paired" for notice in dataset.record.get("notices", []))


def _named_after_files(samples: pl.DataFrame) -> list[str]:
    """A group gets the label of its first file. One that holds both samples of a pair is two platforms after all."""
    has_both = (pl.col("pair").is_not_null() & pl.col("pair").is_duplicated()).any().over("group")
    named = samples.with_columns(name=pl.when(has_both).then("file").otherwise(pl.col("file").first().over("group")))
    is_shared = pl.col("group").n_unique().over("name") > 1
    return (
        named.select(pl.when(is_shared).then(pl.format("{}_{}", "name", "group")).otherwise("name"))
        .to_series()
        .to_list()
    )


def add_sheet(dataset: Dataset, sheet: Any, ignore_extra: bool = False) -> Dataset:
    """A sheet may list a paired sample once, by the name in its files, or once for each platform, by the new names."""
    samples = dataset.samples
    try:
        return join_sheet(dataset, sheet, ignore_extra)
    except MethylfillError:
        if not _has_named_pairs(dataset):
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
