"""Compare a dataset's platforms, and give it the offsets and the record of what was found."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from methylfill.bridging.compare import PlatformComparison, compare_platforms
from methylfill.bridging.findings import notices
from methylfill.bridging.options import BridgeOptions
from methylfill.bridging.platforms import Platforms, assign_saved
from methylfill.bridging.shift import by_level
from methylfill.core import progress
from methylfill.core.dataset import Dataset
from methylfill.core.offsets import Offsets
from methylfill.core.record import BRIDGE_CODES, BridgeRecord, ShiftRecord
from methylfill.formats.offsets_file import read_offsets
from methylfill.quality.check import Quality


def bridge(quality: Quality, options: BridgeOptions, *, new_sheet: bool = False) -> Dataset:
    """A result keeps the offsets that it has, unless the options or a new sheet ask for others."""
    dataset = quality.dataset
    platforms = Platforms.of(dataset, quality.gaps)
    saved = dataset.record["bridge"]["saved"] if dataset.offsets and "bridge" in dataset.record else None
    given = tuple(each for each in dataset.offsets if each.platform in platforms.names)
    if options.offsets:
        given, saved = (
            assign_saved(platforms, read_offsets(options.offsets), str(options.offsets)),
            options.offsets.name,
        )
    elif not options.bridge or options.baseline_platform or (new_sheet and not saved):
        given, saved = (), None
    with progress.step("Comparing samples and platforms"), threadpool_limits(1):
        found = compare_platforms(platforms, quality.sites, options, given)
        shifts = [_shift_record(platforms, each, found.offsets) for each in found.comparisons]
    record = BridgeRecord(shifts=shifts, identities=found.identities, saved=saved if given else None)
    others = [notice for notice in dataset.record.get("notices", []) if notice["code"] not in BRIDGE_CODES]
    dataset = replace(dataset, offsets=found.offsets)
    return dataset.with_record(bridge=record, notices=[*others, *notices(record, dataset)])


def _shift_record(platforms: Platforms, compared: PlatformComparison, offsets: tuple[Offsets, ...]) -> ShiftRecord:
    from methylfill.scoring.platform_shift import clock_shifts

    platform, baseline, profiles = (
        platforms.names[compared.platform],
        platforms.names[compared.baseline],
        compared.profiles,
    )
    scale_of = {each.platform: each.baseline for each in offsets}
    return {
        "platform": platform,
        "baseline": baseline,
        "shared_cpgs": compared.cpgs,
        "pairs": compared.pairs,
        "p_value": round(compared.shift.p_value, 4),
        "shifted": compared.shift.found,
        "corrected": platform in scale_of
        and (scale_of[platform] == scale_of.get(baseline, baseline) or scale_of[platform] not in platforms.names),
        "age_adjusted": compared.adjusted_for_age,
        "size": round(compared.shift.size, 4),
        "mean": round(compared.shift.mean, 4),
        "by_level": [] if profiles is None else np.round(by_level(profiles), 4).tolist(),
        "clocks": [] if profiles is None else clock_shifts(platforms.dataset, profiles),
    }
