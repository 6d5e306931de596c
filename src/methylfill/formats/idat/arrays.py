"""Preprocess the scans of one platform into a dataset, with each sample's measures of quality."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from methylfill.core import progress
from methylfill.core.array_qc import DETECTION_RATE, INTENSITY_SEX, MEAN_INTENSITY, sex_from_intensities
from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, allocate
from methylfill.core.limits import check_size
from methylfill.core.parallel import thread_map
from methylfill.core.phrases import count, percent
from methylfill.formats.idat.design import Design, Scan
from methylfill.formats.idat.preprocessing import preprocess
from methylfill.formats.options import ReadOptions

DETECTION_P = 0.05  # sesame's default for pOOBAH.
UNKNOWN_ARRAY = (
    "its {:,} bead addresses fit no methylation array whose manifest is at hand. For a custom array, or to work "
    "without the network, give its manifest as --annotation."
)


@dataclass(frozen=True)
class Array:
    sample: str
    design: Design
    scan: Callable[[], Scan]  # Read only when its turn comes.


def preprocess_arrays(arrays: Sequence[Array], options: ReadOptions) -> Dataset:
    """The arrays share a manifest. Its probes that none of them has are left out, and so are its controls."""
    manifest = arrays[0].design.manifest
    designs = dict.fromkeys(array.design for array in arrays)
    kept = np.zeros(manifest.probes.height, bool)
    for design in designs:
        kept[design.rows] = True
    kept &= ~manifest.probes["probe_id"].str.starts_with("ctl").to_numpy()
    probes = manifest.probes.filter(kept)
    on_x, on_y = (np.flatnonzero((probes["chrom"] == name).fill_null(False).to_numpy()) for name in ("chrX", "chrY"))
    limit = DETECTION_P if options.detection_p is None else options.detection_p

    def one_sample(array: Array) -> tuple[Floats, tuple[float, float, str | None]]:
        def in_order(values: Floats) -> Floats:
            placed = np.full(len(kept), np.nan, np.float32)
            placed[array.design.rows] = values
            return placed[kept]

        result = preprocess(array.design, array.scan())
        betas = in_order(np.where(result.p_values > np.float32(limit), np.float32(np.nan), result.betas))
        totals = in_order(result.totals)
        scanned = totals[~np.isnan(totals)]
        detected = np.count_nonzero(~np.isnan(betas)) / len(scanned)
        sex = sex_from_intensities(totals[on_x], totals[on_y], np.count_nonzero(~np.isnan(betas[on_x])))
        return betas, (round(detected, 5), round(float(scanned.mean(dtype=np.float64)) / 2, 1), sex)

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
    return dataset.with_notice(f"preprocessed:{manifest.name}", message, "info")
