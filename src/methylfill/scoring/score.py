"""The clocks stage."""

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from methylfill.annotation.options import GenomeOptions
from methylfill.core.dataset import Dataset, Source
from methylfill.core.parallel import thread_map
from methylfill.filling.options import FillOptions
from methylfill.reference.load import check_reference
from methylfill.scoring.complete import Completed, complete, widen
from methylfill.scoring.context import context_columns
from methylfill.scoring.gather import Extract, gather
from methylfill.scoring.interval import Spread, calibrate, half_width
from methylfill.scoring.layout import ClockProbes
from methylfill.scoring.locate import absent_sites
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.scaling import refusals, scaled
from methylfill.scoring.table import DECIMALS, SCHEMA


def score_clocks(
    dataset: Dataset, options: ClockOptions, filling: FillOptions, genome: GenomeOptions | None = None
) -> pl.DataFrame:
    """A row per sample and clock, for an annotated dataset that may or may not have been filled."""
    check_reference(filling.reference)
    layout = ClockProbes.of(dataset, options)
    if not layout.chosen:
        return pl.DataFrame(schema=SCHEMA)
    columns = np.unique(layout.columns[layout.columns >= 0])
    possible = any(map(layout.possible, layout.chosen))
    if possible:
        sites = absent_sites(dataset, layout, genome or GenomeOptions(offline=True))
        columns = context_columns(dataset.cpgs, dataset.shape[0], columns, sites)
    extract = gather(dataset, layout, columns, for_filling=possible)
    reasons = {name: refusals(name, layout, extract) for name in layout.chosen}

    completed = None
    spreads: dict[str, dict[Source, Spread]] = {}
    if any(_has_gaps(name, layout, extract, reasons[name]) for name in layout.chosen):
        extract = widen(extract, layout.absent(), sites)
        completed, spreads = _fill(layout, extract, filling)
    obstacle = _obstacle(dataset, layout)

    def table_of(name: str) -> pl.DataFrame:
        return _clock_table(name, layout, extract, completed, spreads.get(name, {}), reasons[name], obstacle)

    tables = list(thread_map(table_of, layout.chosen))
    by_sample = np.arange(len(tables) * dataset.shape[0]).reshape(len(tables), -1).T.ravel()
    return pl.concat(tables)[by_sample]


def _has_gaps(name: str, layout: ClockProbes, extract: Extract, reasons: list[str | None]) -> bool:
    scored = np.array([reason is None for reason in reasons])
    return not extract.measured(layout.members[name])[scored].all()


def _fill(
    layout: ClockProbes, extract: Extract, filling: FillOptions
) -> tuple[Completed, dict[str, dict[Source, Spread]]]:
    clocks = {
        name: (extract.places[members], layout.models[name].weights)
        for name, members in layout.members.items()
        if layout.possible(name) and layout.enough(extract.measured(members)).any()
    }
    needed, in_matrix = np.zeros(extract.dataset.shape[1], np.bool_), np.ones(extract.dataset.shape[1], np.bool_)
    needed[np.concatenate([columns for columns, _ in clocks.values()])] = True
    in_matrix[extract.places[layout.absent()]] = False
    with threadpool_limits(1):
        completed = complete(extract.dataset, needed, in_matrix, filling)
        return completed, calibrate(completed, clocks, filling)


def _obstacle(dataset: Dataset, layout: ClockProbes) -> str | None:
    """Why no clock finds its CpGs in this dataset, if that is plain."""
    platforms = {entry.get("platform") for entry in dataset.record.get("platforms", [])}
    if (dataset.record.get("genome") or "").startswith("mm") or platforms == {"mm285"}:
        return "it is a human clock, and these are mouse data"
    if layout.on_array.any():
        return None
    if dataset.record.get("genome"):
        remedy = "give their positions as --annotation, or on hg38 a folder from `methylfill annotation fetch`"
    else:
        remedy = "for human data, give --genome"
    return f"no sequenced site is known to sit on an array probe; {remedy}"


def _clock_table(
    name: str,
    layout: ClockProbes,
    extract: Extract,
    completed: Completed | None,
    spreads: dict[Source, Spread],
    reasons: list[str | None],
    obstacle: str | None,
) -> pl.DataFrame:
    model, members = layout.models[name], layout.members[name]
    measured = extract.measured(members)
    total = lower = upper = np.full(len(measured), np.nan)
    if None in reasons and (completed is None or not spreads):
        (inputs,) = scaled(name, layout, extract, [extract.at(extract.dataset.betas, members, np.nan)])
        total = lower = upper = (inputs * model.weights).sum(axis=1)
    elif None in reasons and completed is not None:
        values, centres, errors = completed.for_clock(extract.places[members])
        tables = scaled(name, layout, extract, [values, centres, centres - errors, centres + errors])
        total, centre = (tables[:2] * model.weights).sum(axis=2)
        weighted_errors = (tables[3] - tables[2]) / 2 * np.abs(model.weights)
        reach = half_width(weighted_errors, extract.at(completed.kinds, members, 0), spreads)
        # The interval lies around boost's estimate, and stretches to hold a score that another method filled.
        lower, upper = np.minimum(centre - reach, total), np.maximum(centre + reach, total)

    counts, unfillable = np.asarray(measured.sum(axis=1)), np.asarray(np.isnan(total))
    reasons = [
        (obstacle if obstacle and not count else reason) or ("some of its CpGs cannot be filled" if empty else None)
        for reason, count, empty in zip(reasons, counts, unfillable, strict=True)
    ]
    scored = np.array([reason is None for reason in reasons])
    score, lower, upper = (np.where(scored, model.score(x), np.nan).round(DECIMALS) for x in (total, lower, upper))
    remarks = _remarks(name, layout, extract)
    return pl.DataFrame(
        {
            "sample_id": extract.dataset.samples["sample_id"],
            "clock": name,
            "score": score,
            "unit": model.clock.unit,
            "lower": lower,
            "upper": upper,
            "n_cpgs": len(members),
            "n_measured": counts,
            "n_imputed": (len(members) - counts) * scored,
            "note": [f"no score: {why}" if why else remark for why, remark in zip(reasons, remarks, strict=True)],
        },
        schema=SCHEMA,
        nan_to_null=True,
    )


def _remarks(name: str, layout: ClockProbes, extract: Extract) -> list[str | None]:
    """Per sample, what a reader of its score should know."""
    clock, members, dataset = layout.models[name].clock, layout.members[name], extract.dataset
    always = [f"only for {clock.tissue}"] if clock.specialised else []
    if absent := np.count_nonzero(layout.columns[members] < 0):
        always.append(f"{absent} not in the matrix, filled for this score")
    doubtful = (extract.at(dataset.sources(), members, 0) == np.uint8(Source.TOO_UNCERTAIN)).sum(axis=1)
    sequenced = np.zeros_like(doubtful) if dataset.depth is None else extract.at(dataset.depth, members, 0).any(axis=1)
    remarks = []
    for over, from_reads in zip(doubtful, np.asarray(sequenced), strict=True):
        parts = [
            *always,
            f"{over} over --max-error, filled for this score" if over else "",
            "from sequencing, whose read noise the interval leaves out" if from_reads else "",
        ]
        remarks.append("; ".join(filter(None, parts)) or None)
    return remarks
