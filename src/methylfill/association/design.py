"""The linear model of a study: which samples take part, and what is known of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from methylfill.association.columns import Column, find_column, read_column
from methylfill.association.options import CELLS, AssociationOptions, split
from methylfill.association.people import by_person, find_people, mostly_varies_within
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Ints
from methylfill.core.numerics import Doubles
from methylfill.core.phrases import count, listing
from methylfill.core.record import Notice

MOST_LEVELS = 20
COLLINEAR = 1e-7  # The tolerance of R's lm.


@dataclass(frozen=True, eq=False)
class Design:
    """Its rows are independent observations: samples, or the means of one person's samples."""

    samples: Ints  # Those of the matrix that take part, row after row.
    starts: Ints  # Where each row's samples begin.
    platforms: Ints
    trait: Doubles  # rows × comparisons
    covariates: Doubles  # An orthonormal basis of all that is adjusted for, with the intercept.
    comparisons: list[str]
    terms: list[str]  # The trait's name, then the covariates'.
    notices: list[Notice]

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def columns(self) -> Doubles:
        return np.hstack([self.trait, self.covariates])

    @cached_property
    def basis(self) -> Doubles:
        return orthonormal(self.columns)

    @property
    def residual_df(self) -> int:
        return len(self) - len(self.basis.T)

    def rows(self, values: Doubles) -> Doubles:
        """From a row for each sample of the matrix to the design's rows. Means skip NaN."""
        if len(self) == len(self.samples):
            return values if len(self) == len(values) else values[self.samples]
        values = values[self.samples]
        counts = np.add.reduceat(~np.isnan(values), self.starts, dtype=np.float64)
        return np.asarray(np.add.reduceat(np.nan_to_num(values), self.starts) / np.where(counts, counts, np.nan))


def orthonormal(columns: Doubles) -> Doubles:
    """A basis of the columns' span."""
    vectors, sizes, _ = np.linalg.svd(columns / np.linalg.norm(columns, axis=0).clip(1e-12), full_matrices=False)
    return np.asarray(vectors[:, sizes > COLLINEAR])


def indicators(codes: Ints) -> Doubles:
    return np.equal.outer(codes, np.unique(codes)).astype(np.float64)


def read_terms(sheet: pl.DataFrame, options: AssociationOptions, fractions: pl.DataFrame | None) -> list[Column]:
    """The trait, then the covariates. `fractions` has `sample_id` and a column for each cell type."""
    categorical = {find_column(sheet, name, "--categorical") for name in split(options.categorical)} | {"platform"}
    trait = find_column(sheet, options.trait or "", "--trait")
    names = [name for name in split(options.covariates) if fractions is None or name != CELLS]
    covariates = dict.fromkeys(find_column(sheet, name, "--covariates") for name in names)
    if trait in covariates:
        raise MethylfillError(f"{trait} is both the trait and a covariate. Take it out of --covariates.")
    if options.baseline is not None:
        categorical.add(trait)
    terms = [read_column(sheet, name, name in categorical) for name in (trait, *covariates)]
    if fractions is not None:
        types = sheet.select("sample_id").join(fractions, "sample_id", "left", maintain_order="left").drop("sample_id")
        # The fractions add up to 1, so the others imply the largest.
        smaller = types.drop(types.columns[int(types.mean().to_numpy().argmax())])
        terms += [Column(f"{column.name} fraction", column) for column in smaller]
    return terms


def build_design(
    sheet: pl.DataFrame,
    platforms: Ints,
    measured: Ints,
    options: AssociationOptions,
    fractions: pl.DataFrame | None = None,
    duplicates: Sequence[tuple[str, str]] = (),
) -> Design:
    """`platforms` and `measured` give each sample's platform and its number of measured CpGs."""
    trait, *covariates = terms = read_terms(sheet, options, fractions)
    used = np.all([term.known for term in terms], axis=0) & (measured > 0)
    notices: list[Notice] = []
    if not used.all():
        lacking = [term.name for term in terms if not term.known.all()] + ["any measured CpG"] * (0 in measured)
        left_out = sheet["sample_id"].filter(~used)
        message = f"The tests leave out {count(len(left_out), 'sample')} without {' or '.join(lacking)}: "
        notices.append(Notice(code="untested-samples", level="warning", message=f"{message}{listing(left_out)}."))
    comparisons = _comparisons(trait, trait.levels(used, options.baseline), trait.values.filter(used))

    samples, tested = np.flatnonzero(used), trait.regressors(used, options.baseline)
    adjusted = {term.name: term.regressors(used) for term in covariates}
    if options.adjust_platform and len(np.unique(platforms[used])) > 1:
        adjusted["platform"] = indicators(platforms[used])
    order: Ints = np.arange(len(samples))
    starts = order
    evidence, people = find_people(sheet.filter(used), options.person, duplicates)
    if repeated := np.count_nonzero(np.bincount(people) > 1):
        message = f"By {listing(evidence)}, {repeated:,} of {people.max() + 1:,} people have several samples. "
        if mostly_varies_within(tested, people):
            adjusted["person"] = indicators(people)
            message += f"Most people's {trait.name} changes, so the tests compare each person's own samples."
        else:
            order, starts = by_person(people, platforms[used], measured[used])
            message += "The tests use each person's mean"
            message += ", on the platform that measured the most." if len(order) < len(samples) else "."
        notices.append(Notice(code="repeated-samples", level="info", message=message))

    def means(columns: Doubles) -> Doubles:
        sizes = np.diff(starts, append=len(order))
        return np.asarray(np.add.reduceat(columns[order], starts) / sizes[:, None])

    adjusted = {name: means(columns) for name, columns in adjusted.items()}
    tested = means(tested)
    design = Design(
        samples[order],
        starts,
        platforms[samples[order[starts]]],
        tested - tested.mean(axis=0),
        _with_intercept(len(starts), *adjusted.values()),
        comparisons,
        [trait.name, *adjusted],
        notices,
    )
    _check_estimable(design, adjusted)
    return design


def _with_intercept(rows: int, *blocks: Doubles) -> Doubles:
    return orthonormal(np.column_stack([np.ones(rows), *(block - block.mean(axis=0) for block in blocks)]))


def _comparisons(trait: Column, levels: list[str], values: pl.Series) -> list[str]:
    if values.n_unique() < 2:
        raise MethylfillError(
            f"The trait {trait.name} does not vary among the {count(len(values), 'sample')} that have it and every "
            "covariate. Choose another column, or fill in the sample sheet."
        )
    if len(levels) > MOST_LEVELS:
        raise MethylfillError(
            f"The trait {trait.name} has {len(levels):,} levels, such as {listing(levels[:3])}, and at most "
            f"{MOST_LEVELS} can be compared. Write it as plain numbers, or merge levels."
        )
    if levels:
        return [f"{level} against {levels[0]}" for level in levels[1:]]
    return ["1 against 0" if set(values) == {0, 1} else "per year" if trait.name == "age" else "per unit"]


def _check_estimable(design: Design, adjusted: dict[str, Doubles]) -> None:
    def hides_trait(covariates: Doubles) -> bool:
        return len(replace(design, covariates=covariates).basis.T) < len(covariates.T) + len(design.comparisons)

    trait = design.terms[0]
    if design.residual_df < 1:
        raise MethylfillError(
            f"{count(len(design), 'independent sample')} cannot test {trait} with "
            f"{count(design.columns.shape[1], 'term')} in the model. Give more samples, or fewer covariates or levels."
        )
    if hides_trait(design.covariates):
        guilty = [name for name, block in adjusted.items() if hides_trait(_with_intercept(len(design), block))]
        remedy = "Take it out of --covariates, if it is no confounder."
        if "platform" in guilty:
            remedy = (
                "No test can tell its effect from the platforms' bias. --no-adjust-platform tests the two together."
            )
        raise MethylfillError(f"The trait {trait} is fully confounded with {listing(guilty or adjusted, 10)}. {remedy}")
