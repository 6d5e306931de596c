"""The table of cell fractions: which reference suits the samples, and which samples get no estimate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import sample_blocks
from methylfill.core.harmonised import harmonised
from methylfill.core.intervals import NORMAL_MULTIPLIER
from methylfill.core.name_matching import match, match_probes, on_probes
from methylfill.core.numerics import Doubles
from methylfill.core.parallel import thread_map
from methylfill.core.phrases import count
from methylfill.data.bundled import bundled
from methylfill.scoring.deconvolution import Mixture, deconvolve
from methylfill.scoring.tissues import BLOOD

SCHEMA = pl.Schema(
    {
        "sample_id": pl.String(),
        "cell_type": pl.String(),
        **dict.fromkeys(("fraction", "lower", "upper", "rmse", "r2"), pl.Float64()),
        "n_markers": pl.Int64(),
        "n_measured": pl.Int64(),
        "reference": pl.String(),
        "note": pl.String(),
    }
)
DECIMALS = 4
MOST_CELL_TYPES = 100
POOR_FIT = 0.7  # R². Whole blood has 0.98 or more, and liver or placenta about 0.
MARKERS_PER_TYPE, MARKERS_PER_TYPE_UNASKED = 2, 10
NO_FRACTIONS = "no fractions: "


@dataclass(frozen=True, eq=False)
class CellReference:
    name: str
    cell_types: list[str]
    markers: pl.DataFrame  # As the `cpgs` of a dataset.
    profiles: Doubles  # markers × cell types

    @classmethod
    def bundled(cls, name: str) -> Self:
        wide = bundled("cell_references").filter(reference=name).pivot("cell_type", index="probe_id", values="beta")
        return cls(name, wide.columns[1:], wide.select("probe_id"), wide.drop("probe_id").to_numpy())

    @classmethod
    def of(cls, name: str, profiles: Dataset) -> Self:
        """From a matrix whose samples are the cell types. A marker counts only if every type has it."""
        if not 2 <= (types := profiles.shape[0]) <= MOST_CELL_TYPES:
            raise MethylfillError(
                f"{name}: has {count(types, 'column')} of betas. A cell reference needs one for each of 2 to "
                f"{MOST_CELL_TYPES} cell types."
            )
        betas = profiles.measured().T.astype(np.float64)
        whole = np.asarray(~np.isnan(betas).any(axis=1))
        if whole.sum() <= types or deconvolve(betas[whole, 0], betas[whole]) is None:
            raise MethylfillError(
                f"{name}: its {count(int(whole.sum()), 'complete row')} cannot tell its {types} cell types apart. Give "
                "more markers than cell types, and no column that is a copy or a mixture of others."
            )
        return cls(name, profiles.samples["sample_id"].to_list(), profiles.cpgs.filter(whole), betas[whole])

    def columns_in(self, dataset: Dataset) -> tuple[np.ndarray, np.ndarray]:
        """The dataset's columns that are markers, and which markers they are."""
        find = match_probes if on_probes(self.markers.select("probe_id")).all() else _match_names
        return find(dataset.cpgs, self.markers["probe_id"])


def _match_names(cpgs: pl.DataFrame, names: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    return match(cpgs["probe_id"], names)


def cell_fractions(
    dataset: Dataset,
    references: Sequence[CellReference],
    *,
    tissues: Sequence[str | None] | None = None,
    each_alone: bool = False,
) -> pl.DataFrame:
    """A row per sample and cell type, from measured values only.

    Of several `references`, the best measured serves all samples, so that their fractions can be compared. With
    `tissues`, nobody asked for blood's cell types, and so only samples that are plainly blood get fractions.
    """
    betas = _measured_markers(dataset, references)
    shares = np.array([(~np.isnan(values)).mean(axis=1) for values in betas])
    chosen = shares.argmax(axis=0) if each_alone else np.full(dataset.shape[0], shares.mean(axis=1).argmax())
    rows = []
    for sample, (name, number) in enumerate(zip(dataset.samples["sample_id"], chosen, strict=True)):
        reference, values = references[number], betas[number][sample]
        tissue = tissues[sample] if tissues else None
        mixture, note = _estimate(values, reference, unasked=tissues is not None, tissue=tissue)
        fit = (mixture.rmse, mixture.r2) if mixture else (None, None)
        about = (*fit, len(values), int(np.count_nonzero(values == values)), reference.name, note)
        for index, cell_type in enumerate(reference.cell_types):
            estimate: Sequence[float | None] = (None, None, None)
            if mixture and not (note or "").startswith(NO_FRACTIONS):
                fraction, reach = mixture.fractions[index], NORMAL_MULTIPLIER * mixture.errors[index]
                estimate = (fraction, max(fraction - reach, 0), min(fraction + reach, 1))
            rows.append((name, cell_type, *estimate, *about))
    return pl.DataFrame(rows, SCHEMA, orient="row").with_columns(pl.col(pl.Float64).round(DECIMALS))


def _measured_markers(dataset: Dataset, references: Sequence[CellReference]) -> list[Doubles]:
    """For each reference, samples × its markers, in one pass over the matrix."""
    matches = [reference.columns_in(dataset) for reference in references]
    betas = [np.full((dataset.shape[0], len(reference.profiles)), np.nan) for reference in references]
    corrected = harmonised(dataset)

    def read(block: slice) -> None:
        measured = corrected.measured(block)
        for values, (columns, markers) in zip(betas, matches, strict=True):
            values[block, markers] = measured[:, columns]

    if any(len(columns) for columns, _ in matches):
        list(thread_map(read, sample_blocks(dataset.shape)))
    return betas


def _estimate(
    betas: Doubles, reference: CellReference, *, unasked: bool, tissue: str | None
) -> tuple[Mixture | None, str | None]:
    """The mixture, and the note of the sample's rows."""
    if tissue not in (None, BLOOD):
        return None, f"{NO_FRACTIONS}the reference is of adult blood, and the tissue is {tissue}"
    measured, types = ~np.isnan(betas), len(reference.cell_types)
    fewest = min(types * (MARKERS_PER_TYPE_UNASKED if unasked else MARKERS_PER_TYPE), len(betas))
    if measured.sum() < fewest:
        return None, f"{NO_FRACTIONS}{measured.sum()} of the markers were measured, and {fewest} are needed"
    if (mixture := deconvolve(betas[measured], reference.profiles[measured])) is None:
        return None, f"{NO_FRACTIONS}the measured markers cannot tell the cell types apart"
    if mixture.r2 < POOR_FIT:
        return mixture, f"{NO_FRACTIONS * unasked}no mixture of these cell types fits the sample"
    return mixture, None


def fractions_by_sample(cells: pl.DataFrame) -> pl.DataFrame:
    """`sample_id` and a column for each cell type, for the samples whose fractions can be relied on."""
    reliable = cells.filter(pl.col("note").is_null())
    return reliable.pivot("cell_type", index="sample_id", values="fraction")


def describe_cells(cells: pl.DataFrame) -> list[str]:
    """A few lines for the end of a command."""
    samples = cells.unique("sample_id", keep="first", maintain_order=True)
    estimated = samples.drop_nulls("fraction")
    lines = []
    if estimated.height:
        types = count(cells["cell_type"].n_unique(), "cell type")
        lines.append(f"Estimated {types} in {count(estimated.height, 'sample')}.")
    if (noted := samples.drop_nulls("note")).height:
        why = noted["note"][0].removeprefix(NO_FRACTIONS)
        lack = "No" if noted["fraction"][0] is None else "Doubtful"
        lines.append(f"{lack} cell fractions for {count(noted.height, 'sample')}. For {noted['sample_id'][0]}, {why}.")
    return lines
