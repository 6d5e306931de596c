"""`--each-alone`: fill one sample at a time, from nothing that another sample brought.

That includes the CpGs of other inputs. A method learns on gaps like those that it must fill, so the list of CpGs
changes its values. A sample is therefore filled at the CpGs of its own input, and only then at the others.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from methylfill.annotation.options import GenomeOptions
from methylfill.core import progress
from methylfill.core.dataset import GAP_KINDS, Dataset, Source
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Grid, Ints, Mask, allocate, sample_blocks
from methylfill.core.record import FillingRecord, Notice, Record
from methylfill.formats.writing.layers import multipliers_of, with_multipliers
from methylfill.merging.prepare import prepare
from methylfill.merging.target import read_target

READ_LAYERS = ("depth", "methylated")
OF_THE_BATCH = ("notices", "stages", "cells", "denoised", "clock_sites")  # Keys of the record.


@dataclass(frozen=True, eq=False)
class Listed:
    """The CpGs that one input lists."""

    cpgs: pl.Series
    pooled: bool  # Sequencing files are read together, so a sample's own sites are those where it has reads.


def listed_cpgs(parts: Sequence[Dataset], genome: GenomeOptions) -> list[Listed]:
    """For each sample of the inputs, in order."""
    found = []
    for part in parts:
        names = prepare(without_values(part), genome).cpgs["probe_id"]
        found += [Listed(names, part.depth is not None)] * part.shape[0]
    return found


def without_values(part: Dataset, name: str = "empty") -> Dataset:
    """For what the ids alone decide, one empty sample stands for all."""
    betas = np.full((1, part.shape[1]), np.nan, np.float32)
    return Dataset(betas, pl.DataFrame({"sample_id": [name]}), part.cpgs, record=part.record)


def _samples(dataset: Dataset, description: str) -> Iterator[Dataset]:
    """Each sample in memory, as measured, and without what was found out about the batch."""
    shared = {key: value for key, value in dataset.record.items() if key not in OF_THE_BATCH}
    sheet = dataset.samples.drop("pair", strict=False)
    with progress.step(description, dataset.shape[0]) as advance:
        for block in sample_blocks(dataset.shape):
            measured = dataset.measured(block)
            reads = {name: grid[block, :] for name in READ_LAYERS if (grid := getattr(dataset, name)) is not None}
            for row, sample in enumerate(range(dataset.shape[0])[block]):
                name, one = sheet["sample_id"][sample], slice(row, row + 1)
                own = [each for each in dataset.record.get("platforms", []) if name in each["samples"]]
                record = Record(**shared | {"platforms": own})  # type: ignore[typeddict-item]
                layers = {layer: values[one] for layer, values in reads.items() if reads["depth"][row].any()}
                with progress.quiet():
                    yield Dataset(
                        measured[one], sheet[sample], dataset.cpgs, record=record, offsets=dataset.offsets, **layers
                    )
                advance(1)


def _at(sample: Dataset, chosen: Mask, by_name: Ints) -> tuple[Dataset, Ints]:
    """The sample at some CpGs, in an order that no other input decides, and their columns."""
    columns = by_name[chosen[by_name]]
    return sample.take(cpgs=columns), columns


def _has_data(sample: Dataset) -> Mask:
    has_data: Mask = ~np.isnan(sample.betas[:, :][0])
    if sample.depth is not None:
        has_data |= sample.depth[:, :][0] > 0
    return has_data


def fill_each(
    dataset: Dataset,
    listed: Mapping[str, Listed],
    genome: GenomeOptions,
    fill: Callable[[Dataset], Dataset],
    *,
    again: bool,
) -> Dataset:
    """A sample's own gaps become `unshared` ones, and the CpGs that only other inputs have become `block` gaps.

    A dataset that was filled in this way is left as it is, unless `again`.
    """
    if dataset.record.get("each_alone") and not again:
        return dataset
    if dataset.record.get("stages") and not dataset.record.get("each_alone"):
        raise MethylfillError(
            "The input was filled already, with its samples together. Give --each-alone the data as they were measured."
        )
    names = dataset.cpgs["probe_id"]
    by_name = names.arg_sort().to_numpy().astype(np.intp)
    target = read_target(genome).cpgs["probe_id"] if genome.target else names.clear()
    in_target = names.is_in(target.implode()).to_numpy()

    grids: dict[str, Grid] = {"betas": allocate(dataset.shape, np.float32), "source": allocate(dataset.shape, np.uint8)}
    multipliers = np.full((dataset.shape[0], len(GAP_KINDS)), np.nan)
    records: dict[Source, list[FillingRecord]] = {Source.BLOCK: [], Source.UNSHARED: []}
    counts, notices = np.zeros(max(Source) + 1, np.int64), []
    for row, sample in enumerate(_samples(dataset, "Filling each sample alone")):
        its_input = listed[sample.samples["sample_id"][0]]
        own = in_target | _has_data(sample)
        if not its_input.pooled:
            own |= names.is_in(its_input.cpgs.implode()).to_numpy()
        layers = {name: np.zeros(len(names), grid.dtype) for name, grid in grids.items()}
        for kind, kept, given in ((Source.UNSHARED, own, own), (Source.BLOCK, ~own, np.ones_like(own))):
            if not kept.any():
                continue
            part, columns = _at(sample, given, by_name)
            filled, taken = fill(part), kept[columns]
            sources = filled.sources()[0, taken]
            layers["source"][columns[taken]] = np.where(sources == Source.UNSHARED, kind, sources)
            layers["betas"][columns[taken]] = filled.betas[:, :][0, taken]
            if filled.error is not None:
                errors = layers.setdefault("error", np.zeros(len(names), np.float32))
                errors[columns[taken]] = filled.error[:, :][0, taken]
            if stage := filled.record.get("stages", {}).get("unshared"):
                gaps = int(np.count_nonzero(np.isnan(part.betas[:, :][0, taken])))
                records[kind].append(stage | {"gaps": min(gaps, stage["gaps"])})
                multipliers[row, GAP_KINDS.index(kind)] = multipliers_of(filled)[0, -1]
            if "denoised" in filled.record:
                dataset = dataset.with_record(denoised=filled.record["denoised"])
            notices += filled.record.get("notices", [])
        for name, values in layers.items():
            if name not in grids:
                grids[name] = allocate(dataset.shape, values.dtype)
            grids[name][row : row + 1, :] = values[None]
        counts += np.bincount(layers["source"], minlength=len(counts))

    stages = {kind.name.lower(): _pooled_stage(found) for kind, found in records.items() if found}
    cells = {code.name.lower(): int(counts[code]) for code in Source}
    if denoised := dataset.record.get("denoised"):
        dataset = dataset.with_record(denoised=denoised | {"cells": cells["denoised"]})
    result = replace(dataset, **grids).with_record(stages=stages, cells=cells, each_alone=True)  # type: ignore[arg-type]
    return _with_notices(with_multipliers(result, multipliers), notices)


def _with_notices(dataset: Dataset, notices: Sequence[Notice]) -> Dataset:
    for notice in notices:
        dataset = dataset.with_notice(**notice)
    return dataset


def _pooled_stage(stages: Sequence[FillingRecord]) -> FillingRecord:
    """One record for all samples. With some unchecked, no error is promised."""
    first = stages[0]
    pooled: FillingRecord = {
        "method": first["method"],
        "options": first["options"],
        "seed": first["seed"],
        "reference": next((stage["reference"] for stage in stages if stage["reference"]), None),
        "gaps": sum(stage["gaps"] for stage in stages),
    }
    if all("check" in stage for stage in stages):
        pooled["check"] = _pooled_errors([(stage["check"], max(stage["gaps"], 1)) for stage in stages])
    return pooled


def _pooled_errors(checks: Sequence[tuple[Any, int]]) -> Any:
    """Records of errors, nested or not, each weighted by its sample's gaps."""
    pooled: dict[str, Any] = {}
    for key in dict.fromkeys(key for check, _ in checks for key in check):
        having = [(check[key], weight) for check, weight in checks if key in check]
        values, weights = zip(*having, strict=True)
        if isinstance(values[0], dict):
            pooled[key] = _pooled_errors(having)
        elif isinstance(values[0], str):
            pooled[key] = values[0]
        elif key == "cells":
            pooled[key] = sum(values)
        else:
            power = 2 if key == "rmse" else 1
            pooled[key] = float(np.average(np.power(values, power), weights=weights) ** (1 / power))
    return pooled


def measured_samples(dataset: Dataset, description: str) -> Iterator[Dataset]:
    """Each sample at the CpGs where it has data, which are the same in any matrix that holds it."""
    by_name = dataset.cpgs["probe_id"].arg_sort().to_numpy().astype(np.intp)
    for sample in _samples(dataset, description):
        has_data = _has_data(sample)
        yield _at(sample, has_data if has_data.any() else ~has_data, by_name)[0]
