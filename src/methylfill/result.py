"""What the Python interface returns: matrices and other outputs, shown as pandas tables."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import polars as pl

from methylfill.core.dataset import Dataset
from methylfill.core.record import Record
from methylfill.formats.options import ExportOptions
from methylfill.formats.writing.atomic import refuse_overwrite
from methylfill.formats.writing.layers import FILLED_KEY, holds_filled_values, layer_frames
from methylfill.formats.writing.write import write
from methylfill.reporting.summary import summary_lines

if TYPE_CHECKING:
    import pandas as pd
    from anndata import AnnData


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A matrix, filled or not. Each table is a new copy, with a row per CpG and a column per sample."""

    dataset: Dataset
    inputs: Sequence[Path] = ()

    def _layer(self, name: str) -> pd.DataFrame:
        table = pl.concat(layer_frames(self.dataset, ExportOptions(layer=name))).to_pandas().set_index("probe_id")
        table = table.set_axis(self.dataset.samples["sample_id"].to_list(), axis="columns")
        if holds_filled_values(self.dataset, name):
            table.attrs[FILLED_KEY] = name
        return table

    @property
    def betas(self) -> pd.DataFrame:
        return self._layer("betas")

    @property
    def measured(self) -> pd.DataFrame:
        """The betas, with NaN in place of every filled value."""
        return self._layer("measured")

    @property
    def harmonised(self) -> pd.DataFrame:
        """The betas on one platform's scale, corrected through bridge samples."""
        return self._layer("harmonised")

    @property
    def source(self) -> pd.DataFrame:
        """Per cell: "measured", the kind of gap that was filled, or why it is empty."""
        return self._layer("source")

    @property
    def error(self) -> pd.DataFrame:
        """Standard errors: 0 for a measured cell."""
        return self._layer("error")

    @property
    def lower(self) -> pd.DataFrame:
        """The lower end of the 90% interval."""
        return self._layer("lower")

    @property
    def upper(self) -> pd.DataFrame:
        """The upper end of the 90% interval."""
        return self._layer("upper")

    @property
    def samples(self) -> pd.DataFrame:
        return self.dataset.samples.to_pandas().set_index("sample_id")

    @property
    def cpgs(self) -> pd.DataFrame:
        return self.dataset.cpgs.to_pandas().set_index("probe_id")

    @property
    def record(self) -> Record:
        """Methods, options, seeds, expected errors and notices."""
        return copy.deepcopy(self.dataset.record)

    def write(self, path: str | PathLike[str], *, layer: str = "betas", scale: str = "beta") -> None:
        """The format follows the extension. An .h5ad holds every layer."""
        refuse_overwrite([Path(path)], self.inputs)
        write(self.dataset, Path(path), layer, scale)

    def to_anndata(self) -> AnnData:
        """Needs the package anndata."""
        from anndata import read_h5ad

        with TemporaryDirectory() as folder:
            self.write(Path(folder, "betas.h5ad"))
            return read_h5ad(Path(folder, "betas.h5ad"))

    def __repr__(self) -> str:
        return "\n".join(summary_lines(self.dataset))


class Outputs:
    """What a stage with several outputs made, each as an attribute. One that the data did not give is None."""

    def __init__(self, outputs: Mapping[str, object], text: str) -> None:
        vars(self).update(outputs)
        self.text = text  # What the command prints.

    def __repr__(self) -> str:
        return self.text
