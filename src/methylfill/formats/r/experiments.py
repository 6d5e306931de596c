"""Bioconductor's containers: SummarizedExperiment, which minfi's sets extend, and the older ExpressionSet."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats
from methylfill.core.phrases import listing
from methylfill.core.platforms import platform_named
from methylfill.formats.idat.arrays import UNKNOWN_ARRAY, Array, preprocess_arrays
from methylfill.formats.idat.design import Scan, Signals, find_design
from methylfill.formats.matrices.columns import SIGNAL_OFFSET, check_names
from methylfill.formats.matrices.frames import read_typed_table
from methylfill.formats.matrices.matrix import with_input
from methylfill.formats.r.objects import RValue
from methylfill.formats.r.tables import FrameColumns, Matrix, MatrixColumns
from methylfill.formats.reader import Reading
from methylfill.text.input_file import InputFile

BETAS = re.compile(r"betas?([._ ]?val(ue)?s?)?|counts|exprs", re.IGNORECASE)
P_VALUES = re.compile(r"det(ection)?[._ ]?p([._ ]?val(ue)?s?)?|p[._ ]?val(ue)?s?", re.IGNORECASE)
BRIGHTEST = np.iinfo(np.uint16).max


@dataclass(frozen=True, eq=False)
class Experiment:
    source: InputFile
    kind: str
    assays: dict[str, RValue]
    rows: RValue  # What holds the rows' names or positions.
    samples: FrameColumns | None
    sample_names: RValue
    array: str | None  # minfi's name for the platform.

    @classmethod
    def of(cls, source: InputFile, value: RValue) -> Self | None:
        if assays := value.attribute("assays"):
            # Before Bioconductor 3.10 the list was a field of a reference object.
            fields = dict(assays.attribute(".xData").items())
            listed = (assays.attribute("data") or fields.get(".->data") or fields.get("data", RValue())).attribute(
                "listData"
            )
            samples = value.attribute("colData")
            names = samples.attribute("rownames")
        elif listed := value.attribute("assayData"):
            samples = value.attribute("phenoData", "data")
            names = samples.attribute("row.names")
        else:
            return None
        rows = value.attribute("NAMES") or value.attribute("rowRanges")
        array = next(iter(value.attribute("annotation").strings()), None)
        named = {name or str(number): each for number, (name, each) in enumerate(listed.items(), 1)}
        return cls(source, value.classes[0], named, rows, FrameColumns.of(source, samples), names, array)

    def matrix(self, name: str) -> Matrix:
        if (matrix := Matrix.of(self.assays[name])) is None:
            raise self.source.error(
                f"the assay {name} is no ordinary matrix: it may be sparse, or kept in another file. "
                "In R, save as.matrix() of the betas with saveRDS."
            )
        return matrix

    def named(self, pattern: str | re.Pattern[str]) -> list[Matrix]:
        return [self.matrix(name) for name in self.assays if re.fullmatch(pattern, name)]

    def ids(self, matrix: Matrix) -> pl.Series:
        named = self.rows if self.rows.is_text else self.rows.attribute("ranges", "NAMES") or matrix.row_names
        if named:
            ids = named.series().cast(pl.String)
        elif starts := self.rows.attribute("ranges", "start"):
            ids = self.rows.attribute("seqnames").series().cast(pl.String) + ":" + starts.series().cast(pl.String)
        else:
            raise self.source.error("its rows have no names. In R, set rownames() to the probe ids.")
        if len(ids) != matrix.height:
            raise ValueError("an assay does not fit its row names")
        return ids

    def names(self, matrix: Matrix) -> list[str]:
        names = [name or "" for name in self.sample_names.strings() or matrix.column_names.strings()]
        if len(names) != matrix.width:
            raise self.source.error("its samples have no names. In R, set colnames().")
        check_names(self.source.label, names)
        return names


def _beta_columns(experiment: Experiment) -> tuple[Matrix, Callable[[slice], Floats]]:
    """An assay, and how to get the betas of some samples."""
    names = [name for name in experiment.assays if not P_VALUES.fullmatch(name)]
    if "Cov" in names:
        raise experiment.source.error("this holds read counts. Give the files of calls that it was made from.")
    if len(found := [name for name in names if BETAS.fullmatch(name)]) == 1:
        return (betas := experiment.matrix(found[0])), betas.columns
    if (ms := experiment.named("Meth|methylated")) and (us := experiment.named("Unmeth|unmethylated")):

        def from_signals(span: slice) -> Floats:
            m, u = ms[0].columns(span).clip(0), us[0].columns(span).clip(0)
            return np.asarray(m / (m + u + SIGNAL_OFFSET))

        return ms[0], from_signals
    if experiment.kind.endswith("RatioSet") and (logits := experiment.named("M")):
        return logits[0], lambda span: 1 / (1 + np.exp2(-logits[0].columns(span).clip(-100, 100)))
    if len(names) == 1:
        return (only := experiment.matrix(names[0])), only.columns
    raise experiment.source.error(
        f"its assays are {listing(names) or 'none'}. In R, name the one with the betas `betas`."
    )


def _read_values(experiment: Experiment, reading: Reading) -> Dataset:
    matrix, betas = _beta_columns(experiment)
    p_values, sources, limit = experiment.named(P_VALUES), experiment.named("source"), reading.options.detection_limit()

    def measured(span: slice) -> Floats:
        values = betas(span)
        for tests in p_values:
            values[tests.columns(span) > np.float32(limit)] = np.nan
        for codes in sources:
            values[codes.columns(span) != 0] = np.nan
        return values

    table = MatrixColumns(experiment.source, experiment.ids(matrix), experiment.names(matrix), measured)
    dataset, name = read_typed_table(table, f"R {experiment.kind}", reading.options), experiment.source.file_name
    if p_values:
        dataset = dataset.with_notice(f"detection:{name}", f"Values in {name} with p > {limit:g} are missing.", "info")
    if sources:
        message = f"{name} is a result of methylfill: only its measured values were read. Its h5ad has the filled ones."
        dataset = dataset.with_notice(f"filled:{name}", message, "info")
    return dataset


def _platform(array: str | None) -> str | None:
    """minfi says IlluminaHumanMethylation450k, and EPIC for the first EPIC."""
    known = platform_named((array or "").removeprefix("IlluminaHumanMethylation"))
    return known.name if known else None


def _read_intensities(experiment: Experiment, reading: Reading) -> Dataset:
    green, red, source = experiment.matrix("Green"), experiment.matrix("Red"), experiment.source
    addresses, names = experiment.ids(green).cast(pl.Float64).cast(pl.Int32).to_numpy(), experiment.names(green)
    if (red.height, red.width) != (green.height, green.width):
        raise ValueError("its two colours differ in size")

    def scan(sample: int) -> Scan:
        colours = (np.nan_to_num(colour.columns(slice(sample, sample + 1))[0]) for colour in (green, red))
        return Scan(*(values.clip(0, BRIGHTEST).round().astype(np.uint16) for values in colours))

    manifests = reading.manifests(len(addresses), _platform(experiment.array))
    design = find_design(manifests, addresses, map(scan, range(len(names))))
    if design is None:
        raise source.error(UNKNOWN_ARRAY.format(len(addresses)))

    def signals(sample: int) -> Signals:
        return design.signals(scan(sample))

    arrays = [Array(name, design, partial(signals, sample)) for sample, name in enumerate(names)]
    return with_input(preprocess_arrays(arrays, reading.options), source, f"R {experiment.kind}")


def read_experiment(experiment: Experiment, reading: Reading) -> Dataset:
    raw = {"Green", "Red"} <= set(experiment.assays)
    return (_read_intensities if raw else _read_values)(experiment, reading)
