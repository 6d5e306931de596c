"""`--target`: the CpGs that the result should have, whether or not any sample does."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from methylfill.annotation import columns
from methylfill.annotation.lookup import published
from methylfill.annotation.options import GenomeOptions
from methylfill.annotation.tables import NO_DATA, describe, first_lines, read_annotation, read_columns, read_lines
from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.platforms import PLATFORMS, Platform, platform_named
from methylfill.core.probes import CPG
from methylfill.core.record import Record, TargetRecord
from methylfill.core.sites import NOT_METHYLATION
from methylfill.formats.containers import unwrap
from methylfill.merging.align import align
from methylfill.merging.prepare import prepare
from methylfill.merging.stack import stack
from methylfill.text.input_file import InputFile


def identify(target: str) -> TargetRecord:
    """What a result records of its target."""
    if platform := platform_named(target):
        return {"name": platform.name}
    if not Path(target).is_file():
        raise MethylfillError(f"--target {target} is neither a file nor one of: {', '.join(PLATFORMS)}.")
    file = describe(Path(target))
    return {"name": file["name"], "sha256": file["sha256"]}


def read_target(options: GenomeOptions) -> Dataset:
    """The wanted CpGs, as a dataset with no samples."""
    assert options.target
    name, platform = identify(options.target)["name"], platform_named(options.target)
    ids = _platform_ids(platform, options) if platform else _target_ids(Path(options.target))
    cpgs = ids.filter(~ids.str.contains(NOT_METHYLATION)).to_frame("probe_id")
    samples = pl.DataFrame(schema={"sample_id": pl.String})
    record = Record(inputs=[{"file": f"--target {name}"}])
    wanted = prepare(Dataset(np.empty((0, cpgs.height), np.float32), samples, cpgs, record=record), options)
    entry = wanted.record["platforms"][0] | ({"platform": platform.name} if platform else {})
    return wanted.with_record(platforms=[entry])


def add_target(dataset: Dataset, wanted: Dataset, options: GenomeOptions) -> Dataset:
    assert options.target
    alignment = align([dataset, wanted], options)
    part, its_columns = alignment.parts[0], alignment.columns[0]
    record = identify(options.target) | {
        "platform": wanted.record["platforms"][0]["platform"],
        "added": alignment.cpgs.height - int((its_columns >= 0).sum()),
    }
    if alignment.cpgs["probe_id"].equals(part.cpgs["probe_id"]):
        return part.with_record(target=record)
    return stack(replace(alignment, parts=[part], columns=[its_columns]), part.samples).with_record(target=record)


def _platform_ids(platform: Platform, options: GenomeOptions) -> pl.Series:
    flag = f"on_{platform.name}"
    if options.annotation:
        table = read_annotation(options.annotation, options.build).table
        if flag in table.columns:
            return table.filter(flag)["probe_id"]
    build = options.build if options.build in platform.builds else None  # Ids are the same on every build.
    if found := published([platform.name], options, build):
        return found[platform.name].table["probe_id"]
    why = f"{options.annotation} has no column {flag}" if options.annotation else "--offline forbids a download"
    raise MethylfillError(
        f"--target {platform.name} needs that array's list of probes, which is not in the cache, and {why}. Run "
        f"`methylfill annotation fetch {platform.name}`, or give a folder made by it as --annotation-dir, or give a "
        "file that lists the CpGs as --target."
    )


def listed_ids(path: Path) -> pl.Series:
    """A bare list, or the ids of a matrix, a manifest or any other table."""
    lines = first_lines(unwrap(InputFile(path)))
    first = next((line for line in lines if not re.match(NO_DATA, line)), "")
    if re.match(CPG, re.split(r"[\s,;]", first)[0].strip('"')) or re.match(NOT_METHYLATION, first):
        ids = read_lines(path).str.extract(r"^([^\s,;]+)")
    else:
        table = read_columns(path)
        candidates = [table[name] for name in (columns.find(table).get("probe_id"), *table.columns[:2]) if name]
        ids = max(candidates, key=lambda column: column.cast(pl.String).str.contains(CPG).sum()).cast(pl.String)
    return ids.drop_nulls()


def _target_ids(path: Path) -> pl.Series:
    ids = listed_ids(path)
    other = ids.filter(~ids.str.contains(CPG) & ~ids.str.contains(NOT_METHYLATION))
    if len(other) or ids.is_empty():
        what = f"{other[0][:60]!r} is no CpG" if len(other) else "it lists no CpG"
        raise MethylfillError(f"{path}: {what}. A --target file has an id like cg00000029 or chr1:10469 on each line.")
    return ids
