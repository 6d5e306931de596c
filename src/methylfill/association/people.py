"""Samples of one person, which are not independent."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from methylfill.association.columns import find_column
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Ints
from methylfill.core.numerics import Doubles
from methylfill.formats.samples.traits import PERSON, stated, words


def find_people(
    sheet: pl.DataFrame, column: str | None, duplicates: Sequence[tuple[str, str]]
) -> tuple[list[str], Ints]:
    """What shows that samples are repeated, in words, and a number for each sample's person."""
    people, evidence = np.arange(sheet.height), []
    if column == "none":
        return [], people

    def join(samples: pl.Series) -> None:
        joined = np.isin(people, people[samples.fill_null(False).to_numpy()])
        people[joined] = people[joined].min()

    likely = [name for name in sheet.columns[1:] if PERSON.fullmatch(words(name)) or words(name) == "pair"]
    for name in likely if column is None else [find_column(sheet, column, "--person")]:
        labels = stated(sheet[name])
        # Such a column as patient may hold yes and no.
        if column is None and labels.drop_nulls().n_unique() <= 2 < labels.count() / 2:
            raise MethylfillError(
                f"The sample sheet's column {name} gives {labels.count():,} samples to at most two people. If that is "
                f"so, give --person {name}. If not, give the right column as --person, or --person none."
            )
        repeated = labels.filter(labels.is_duplicated()).drop_nulls().unique()
        for label in repeated:
            join(labels == label)
        evidence += [f"the sheet's {name}"] if len(repeated) else []
    alike = [both for pair in duplicates if (both := sheet["sample_id"].is_in(pair)).sum() == 2]
    for both in alike:
        join(both)
    return evidence + (["their values"] if alike else []), np.unique_inverse(people).inverse_indices


def mostly_varies_within(trait: Doubles, people: Ints) -> bool:
    first = np.unique(people, return_index=True)[1]
    changed = (trait != trait[first[people]]).any(axis=1)
    return 2 * len(np.unique(people[changed])) > len(first)


def by_person(people: Ints, platforms: Ints, measured: Ints) -> tuple[Ints, Ints]:
    """Samples in the order of their people, and where each person's begin.

    Only the platform of a person's fullest sample is kept: a mean over platforms would mix their biases.
    """
    order = np.lexsort((-measured, people))
    fullest = order[np.unique(people[order], return_index=True)[1]]
    order = order[platforms[order] == platforms[fullest[people[order]]]]
    return order, np.unique(people[order], return_index=True)[1]
