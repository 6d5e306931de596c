"""Tables with a row for each sample at each CpG, as tidyr and pandas' melt make them."""

import re

import numpy as np
import polars as pl

from methylfill.core.grid import Grid, allocate, sample_blocks
from methylfill.core.limits import check_size
from methylfill.core.probes import repeated
from methylfill.text.input_file import InputFile

SAMPLE_COLUMN = re.compile(
    r"(sample|subject|patient|participant|individual|person|donor|specimen|mouse|animal)s?[\W_]*(id|name)?"
    r"|iid|gsm|geo_accession|basename",
    re.IGNORECASE,
)
# The names that reshaping tools choose. In a table that lists each CpG once, they mean something else.
RESHAPED_COLUMN = re.compile(r"variable|var[12]|name|key|id|ind|level_1|barcode", re.IGNORECASE)
VALUE_COLUMN = re.compile(
    r"(avg[\W_]?)?(beta|m|meth(ylation)?)[\W_]?(values?|level)?|values?|level|percent(age)?|fraction|ratio",
    re.IGNORECASE,
)
MOST_VALUE_COLUMNS = 8  # A table with more is taken for a matrix without a look at its repeats.
FEWEST_CPGS = 20  # With fewer, most of them may be replicates by chance.


def widen(
    source: InputFile, betas: Grid, ids: pl.Series, labels: list[pl.Series]
) -> tuple[Grid, pl.Series, pl.Series] | None:
    """The matrix, its samples and its CpGs; None if the table is a matrix already. `labels` are its columns of text."""
    if betas.shape[0] > MOST_VALUE_COLUMNS:
        return None
    stacked = _is_stacked(betas, ids)
    named = [label for label in labels if SAMPLE_COLUMN.fullmatch(label.name)]
    named += [label for label in labels if stacked and RESHAPED_COLUMN.fullmatch(label.name)]
    if not named and not stacked:
        return None
    telling = [label for label in named or labels if not pl.DataFrame([ids, label.alias("")]).is_duplicated().any()]
    if named and telling and betas.shape[0] == 1:
        return _pivot(source, betas, ids, telling[0].cast(pl.String))
    if named and not telling:
        twice = pl.DataFrame([ids, named[0].alias("")]).filter(pl.struct(pl.all()).is_duplicated()).row(0)
        raise source.error(f"more than one row is for {twice[1]} at {twice[0]}. Give each sample its own name.")
    if stacked and (named or telling or ids.n_unique() >= FEWEST_CPGS):
        raise source.error(
            f"most CpGs have several rows, such as {ids[repeated(ids)[0]]}, so the rows may be of different samples. "
            "Keep three columns, named sample_id, probe_id and beta, or save a matrix with a column per sample."
        )
    return None


def _is_stacked(betas: Grid, ids: pl.Series) -> bool:
    """Whether most rows share their CpG with a row of another value. A row for each of a CpG's genes repeats it."""
    if 2 * len(repeated(ids)) <= len(ids):
        return False
    values = pl.DataFrame([ids, *(pl.Series(str(number), row) for number, row in enumerate(betas[:, :]))])
    return values.n_unique() > ids.n_unique()


def _pivot(source: InputFile, betas: Grid, ids: pl.Series, samples: pl.Series) -> tuple[Grid, pl.Series, pl.Series]:
    samples = samples.str.strip_chars().fill_null("")
    names, probes = samples.unique(maintain_order=True), ids.unique(maintain_order=True)
    check_size(source.label, len(names), len(probes))
    rows, columns = (
        each.cast(pl.Enum(known)).to_physical().to_numpy() for each, known in ((samples, names), (ids, probes))
    )
    values, wide = betas[:1, :][0], allocate((len(names), len(probes)), np.float32)
    for block in sample_blocks(wide.shape):
        part = np.full((block.stop - block.start, len(probes)), np.nan, np.float32)
        chosen = (rows >= block.start) & (rows < block.stop)
        part[rows[chosen] - block.start, columns[chosen]] = values[chosen]
        wide[block, :] = part
    return wide, names, probes
