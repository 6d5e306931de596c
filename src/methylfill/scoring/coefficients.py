"""A user's own clock, from a table of coefficients as people save it. Where a guess could be wrong, it is refused."""

import math
import re
from dataclasses import dataclass

import polars as pl

from methylfill.core.errors import MethylfillError
from methylfill.core.phrases import listing
from methylfill.core.positions import chromosome_name
from methylfill.core.probes import without_suffixes
from methylfill.scoring.entry import ClockEntry
from methylfill.scoring.kinds.linear import INTERCEPT, TERMS, Linear
from methylfill.scoring.registry import CLOCKS

# Patterns for names, once these are in lower case and without punctuation.
ID_COLUMNS = r"probe(id)?|cpg(marker|id|site)?|id|term|marker"
WEIGHT_COLUMNS = r"weights?|coefficienttraining|coef(ficient)?s?|coeff|estimate"
OTHER_COLUMNS = (
    r"chr(om(osome)?)?|pos(ition)?|bp|start|end|mapinfo|(gene|entrez)id|column\d+|index|rank|n|p(val(ue)?)?|q|fdr|se"
    r"|sd|stderr(or)?|[tz](stat(istic)?|value)?|statistic|(mean|median|average).*|or|hr|(odds|hazard)ratio"
)
MODEL_COLUMNS = r"clock|model|predictor|trait|outcome|ypred"
SEX = r"(?:factor|c|is)?(?:sex|gender)?t?"  # As R, Stata and patsy name a level: sexM, C(sex)[T.M].
TERM_NAMES = {
    INTERCEPT: r"x?(regression|model|y)?intercept(term)?|cons|const(ant)?",
    "age": r"(chronological)?age((in)?years)?",
    "female": rf"{SEX}female|(?:factor|c)?(sex|gender)t?f",
    "male": rf"{SEX}male|(?:factor|c)?(sex|gender)t?m",
}
SETTINGS = {"name": "custom", "unit": "score", "transform": "linear"}
HEADER = rf"{ID_COLUMNS}|{WEIGHT_COLUMNS}|(probe|cpg|ilmn)[\W_]*(id|name)"

PROBE = r"cg\d{8}(_[TB][CO][12]\d+|\.\d+)?|ch\.?[\dXY]+\.\w+"
SITE = re.compile(r"(?:(chr\w+?)[:._]|(\d\d?|[XY]):)(\d+)(?:[-:.](\d+))?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class OwnClock:
    entry: ClockEntry
    label: str  # The file, for messages.
    unrecognised: list[str]  # Rows that are not named like CpGs.

    def check_against(self, cpgs: pl.DataFrame) -> None:
        """A row with another kind of name is a CpG only if the matrix has it."""
        names = pl.Series(self.unrecognised, dtype=pl.String)
        if len(names) and len(unknown := names.filter(~names.is_in(cpgs["probe_id"].implode()))):
            raise MethylfillError(
                f"{self.label}: the row {unknown[0]!r} is no CpG and no known term ({', '.join(TERMS)}). "
                "Rename or remove it."
            )


def parse_coefficients(table: pl.DataFrame, label: str, citation: str) -> OwnClock:
    """`table` holds text."""
    try:
        settings, weights = _weights(_rows(table.fill_null("")))
        entry = _entry(weights, citation, **settings)
    except MethylfillError as fault:
        raise MethylfillError(f"{label}: {fault}") from None
    return OwnClock(entry, label, [name for name in weights if name not in TERMS and not _cpg(name)])


def _entry(weights: dict[str, float], citation: str, name: str, unit: str, transform: str) -> ClockEntry:
    if name.lower() in CLOCKS:
        raise MethylfillError(f"the name {name!r} belongs to a bundled clock. Choose another.")
    if transform.lower() not in ("linear", "horvath"):
        raise MethylfillError(f"the transform is {transform!r}. Give 'linear' or 'horvath'.")
    if not weights.keys() - TERMS:
        raise MethylfillError("no CpG has a weight. Give a row of probe_id and weight for each CpG.")
    # The matrix holds the mean of a CpG's replicate probes, so their weights add up.
    probes, _ = without_suffixes(pl.Series("probe_id", list(weights)))
    table = probes.to_frame().with_columns(weight=pl.Series(list(weights.values())))
    clock = Linear.of(table.group_by("probe_id", maintain_order=True).sum(), transform.lower())
    return ClockEntry(name, lambda _: clock, unit, citation, len(clock.cpgs), species=None)


def _weights(rows: list[tuple[str, str]]) -> tuple[dict[str, str], dict[str, float]]:
    """The settings, and the weights that are not zero."""
    settings = dict(SETTINGS)
    weights: dict[str, float] = {}
    for name, text in rows:
        word = _word(name)
        if word in settings:
            settings[word] = text or settings[word]
            continue
        weight = _number(text)
        if not name or weight is None:
            raise MethylfillError(
                f"the row {name!r} has the weight {text!r}. Give every row a CpG and a finite number."
            )
        if weight and word in ("sex", "gender"):
            raise MethylfillError(f"the row {name!r} does not say which sex counts as 1. Name it female or male.")
        term = next((term for term, pattern in TERM_NAMES.items() if re.fullmatch(pattern, word)), None)
        name = term or _cpg(name) or name
        if name in weights:
            raise MethylfillError(f"{name} has more than one row. Keep one.")
        weights[name] = weight
    return settings, {name: weight for name, weight in weights.items() if weight}


def _rows(table: pl.DataFrame) -> list[tuple[str, str]]:
    if table.height == 1 and sum(bool(_cpg(name)) for name in table.columns) > 1:  # A column for each CpG.
        cells = table.row(0, named=True).items()
        return [(name, text) for name, text in cells if not re.fullmatch(r"column_\d+", name)]
    ids = _id_column(table)
    weights = _weight_column(table.drop(ids))
    rows = table.select(ids, weights).rows()
    # In a file with no header, the first row was taken for one.
    if (
        _cpg(ids)
        or _word(ids) in ("unit", "transform")
        or (_number(weights) is not None and not _is_label(ids))
        or (_word(ids) == "name" and not re.fullmatch(rf"{WEIGHT_COLUMNS}|beta|value", _word(weights)))
    ):
        rows.insert(0, (ids, weights))
    return [row for row in rows if any(row)] + _from_other_columns(table.drop(ids, weights))


def _is_label(name: str) -> bool:
    return bool(re.fullmatch(rf"{ID_COLUMNS}|column\d+", _word(name)))


def _id_column(table: pl.DataFrame) -> str:
    """The column with the most CpGs. Of probe ids and positions side by side, the ids count."""
    found = {name: [cpg for text in (name, *table[name]) if (cpg := _cpg(text))] for name in table.columns}
    ranks = {name: (any(":" not in cpg for cpg in cpgs), len(cpgs)) for name, cpgs in found.items()}
    best = [name for name in table.columns if ranks[name] == max(ranks.values())]
    named = [name for name in best if re.fullmatch(ID_COLUMNS, _word(name))]
    if found[best[0]] and len({tuple(without_suffixes(pl.Series(found[name]))[0]) for name in best}) == 1:
        return (named or best)[0]
    if len(named) == 1 or table.width == 2:
        return (named or best)[0]
    raise MethylfillError(
        "cannot tell which columns hold the CpGs and their weights. Name them probe_id and weight. A CpG is an id such "
        "as cg00000029, or a position such as chr1:10469."
    )


def _weight_column(table: pl.DataFrame) -> str:
    candidates = [name for name in table.columns if re.fullmatch(WEIGHT_COLUMNS, _word(name))]
    if table.width == 1 and _word(table.columns[0]) == "column2":  # A file with no header.
        return table.columns[0]
    if not candidates:
        others = [name for name in table.columns if not re.fullmatch(rf"{OTHER_COLUMNS}|{INTERCEPT}", _word(name))]
        numeric = [name for name in others if any(_number(text) is not None for text in (name, *table[name]))]
        candidates = others if len(others) == 1 else numeric
    if len(candidates) != 1:
        among = f" ({listing(candidates)} could)" if candidates else ""
        raise MethylfillError(f"cannot tell which columns hold the weights{among}. Keep one, and name it weight.")
    return candidates[0]


def _from_other_columns(table: pl.DataFrame) -> list[tuple[str, str]]:
    """An intercept in a column of its own. Columns that would change what the weights mean are refused."""
    rows = []
    for name in table.columns:
        word, values = _word(name), set(table[name]) - {"", "NA"}
        if len(values) > 1 and re.fullmatch(rf"{MODEL_COLUMNS}|{INTERCEPT}", word):
            raise MethylfillError(f"the column {name!r} shows that it holds several clocks. Give the rows of one.")
        if values and word in ("center", "centre", "scale"):
            raise MethylfillError(
                f"the column {name!r} shows that the weights are for standardised values. Give weights for betas."
            )
        rows += [(INTERCEPT, value) for value in values if word == INTERCEPT]
    return rows


def _cpg(text: str) -> str | None:
    """A probe or a site, in the spelling of a matrix."""
    text = text.strip("`'\" ")
    if re.fullmatch(PROBE, probe := text[:2].lower() + text[2:]):
        return probe
    site = SITE.fullmatch(text)
    # With an end that differs from its start, a site may count from 0 or from 1.
    if site and site[4] in (None, site[3]):
        return f"{chromosome_name(site[1] or site[2])}:{site[3]}"
    return None


def _word(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _number(text: str) -> float | None:
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
