"""Preprocess the scans of one platform into a dataset, with each sample's measures of quality."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from methylfill.core import progress
from methylfill.core.array_qc import DETECTION_RATE, INTENSITY_SEX, MEAN_INTENSITY, sex_from_intensities
from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, Ints, Mask, allocate
from methylfill.core.limits import check_size
from methylfill.core.parallel import thread_map
from methylfill.core.phrases import count, percent
from methylfill.formats.idat.design import Design, Signals
from methylfill.formats.idat.preprocessing import preprocess
from methylfill.formats.options import ReadOptions

DETECTION_P = 0.05  # sesame's default for pOOBAH.
UNKNOWN_ARRAY = (
    "its {:,} bead addresses fit no methylation array whose manifest is at hand. Give the array's manifest as "
    "--annotation, or prepare a folder with `methylfill annotation fetch` and give it as --annotation-dir."
)


@dataclass(frozen=True)
class Array:
    sample: str
    design: Design
    signals: Callable[[], Signals]  # Read only when its turn comes.


@dataclass(frozen=True, eq=False)
class _Order:
    """Places among a design's probes."""

    of_kept: Ints  # Of each probe of the result.
    absent: Ints  # The probes of the result that the design lacks.
    on_x: Ints
    on_y: Ints

    @classmethod
    def of(cls, design: Design, kept: Mask) -> Self:
        places, chrom = np.full(len(kept), -1), design.manifest.probes["chrom"].cast(pl.String)
        places[design.rows] = np.arange(len(design.rows))
        on_x, on_y = (places[(chrom == name).arg_true().to_numpy()] for name in ("chrX", "chrY"))
        return cls(places[kept], np.flatnonzero(places[kept] < 0), on_x[on_x >= 0], on_y[on_y >= 0])


def preprocess_arrays(arrays: Sequence[Array], options: ReadOptions) -> Dataset:
    """The arrays share a manifest. Its probes that none of them has are left out, and so are its controls."""
    manifest = arrays[0].design.manifest
    designs = dict.fromkeys(array.design for array in arrays)
    kept = np.zeros(manifest.probes.height, bool)
    for design in designs:
        kept[design.rows] = True
    kept &= ~manifest.probes["probe_id"].str.starts_with("ctl").to_numpy()
    probes = manifest.probes.filter(kept)
    orders = {design: _Order.of(design, kept) for design in designs}
    limit = DETECTION_P if options.detection_p is None else options.detection_p

    def one_sample(array: Array) -> tuple[Floats, tuple[float, float, str | None]]:
        signals, order = array.signals(), orders[array.design]
        values = preprocess(signals, limit)
        betas = values.take(order.of_kept)
        betas[order.absent] = np.nan
        detected = np.count_nonzero(~np.isnan(betas)) / (len(betas) - len(order.absent))
        m, u = signals.m_and_u(array.design.red)
        intensity = (int(m.sum(dtype=np.uint64)) + int(u.sum(dtype=np.uint64))) / (2 * len(m))
        on_x, on_y = (m[places].astype(np.float32) + u[places] for places in (order.on_x, order.on_y))
        sex = sex_from_intensities(on_x, on_y, int(np.count_nonzero(~np.isnan(values[order.on_x]))))
        return betas, (round(detected, 5), round(intensity, 1), sex)

    check_size(manifest.name, len(arrays), probes.height)
    betas, measures = allocate((len(arrays), probes.height), np.float32), []
    with progress.step(f"Preprocessing {count(len(arrays), 'array')} ({manifest.name})"):
        for row, (values, measured) in enumerate(thread_map(one_sample, arrays)):
            betas[row : row + 1, :] = values[None]
            measures.append((arrays[row].sample, *measured))
    schema = {"sample_id": pl.String, DETECTION_RATE: pl.Float64, MEAN_INTENSITY: pl.Float64, INTENSITY_SEX: pl.String}
    samples = pl.DataFrame(measures, schema, orient="row")
    message = (
        f"Preprocessed {count(len(arrays), 'array')} ({manifest.name}) by channel inference, dye-bias correction, "
        f"pOOBAH and noob. {percent(1 - float(samples[DETECTION_RATE].to_numpy().mean()))} of the values failed "
        f"detection (p > {limit:g}): now missing."
    )
    dataset = Dataset(betas, samples, probes.select("probe_id"))
    dataset = dataset.with_record(preprocessing=[{"arrays": len(arrays), "detection_p": limit}])
    return dataset.with_notice(f"preprocessed:{manifest.name}", message, "info")
