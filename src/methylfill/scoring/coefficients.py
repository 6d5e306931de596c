"""A user's own clock, from a table of coefficients."""

import math
import re
from pathlib import Path

import numpy as np
import polars as pl

from methylfill.core.errors import MethylfillError
from methylfill.core.probes import DESIGN_SUFFIX
from methylfill.formats.small_tables import read_table
from methylfill.scoring.model import Model
from methylfill.scoring.registry import CLOCKS, Clock

PROBE_COLUMNS = ("probeid", "cpgmarker", "cpg", "probe", "id", "term")
WEIGHT_COLUMNS = ("weight", "coefficienttraining", "coefficient", "coef", "estimate")
SETTINGS = {"name": "custom", "unit": "score", "transform": "linear"}


def read_coefficients(path: Path) -> Model:
    settings = dict(SETTINGS)
    weights: dict[str, float] = {}
    for probe, text in _rows(path):
        word = _word(probe)
        if word in settings:
            settings[word] = text or settings[word]
            continue
        probe = "intercept" if word == "intercept" else probe
        weight = _number(text)
        if not probe or weight is None:
            raise MethylfillError(
                f"{path}: the row {probe!r} has the weight {text!r}. Give every row a CpG and a finite number."
            )
        if probe in weights:
            raise MethylfillError(f"{path}: {probe} has more than one row. Keep one.")
        weights[probe] = weight
    intercept = weights.pop("intercept", 0.0)

    # The matrix holds the mean of a CpG's replicate probes, so their weights add up.
    summed: dict[str, float] = {}
    for probe, weight in weights.items():
        if weight:
            cpg = re.sub(DESIGN_SUFFIX, "", probe)
            summed[cpg] = summed.get(cpg, 0) + weight
    if not summed:
        raise MethylfillError(f"{path}: no CpG has a weight. Give a row of probe_id and weight for each CpG.")
    return Model(_clock(path, **settings), pl.Series(list(summed)), np.array(list(summed.values())), intercept)


def _clock(path: Path, name: str, unit: str, transform: str) -> Clock:
    if name.lower() in CLOCKS:
        raise MethylfillError(f"{path}: the name {name!r} belongs to a bundled clock. Choose another.")
    if transform.lower() not in ("linear", "horvath"):
        raise MethylfillError(f"{path}: the transform is {transform!r}. Give 'linear' or 'horvath'.")
    return Clock(name, "unstated", unit, path.name, transform="horvath" if transform.lower() == "horvath" else "linear")


def _rows(path: Path) -> list[tuple[str, str]]:
    table = read_table(path)
    columns = {_word(name): name for name in table.columns}
    probes = next((columns[word] for word in PROBE_COLUMNS if word in columns), None)
    weights = next((columns[word] for word in WEIGHT_COLUMNS if word in columns), None)
    if table.width == 2:
        probes = probes or next(name for name in table.columns if name != weights)
        weights = weights or next(name for name in table.columns if name != probes)
    if probes is None or weights is None:
        raise MethylfillError(
            f"{path}: cannot tell which columns hold the CpGs and their weights. Name them probe_id and weight."
        )
    # In a file with no header, the first row was taken for one.
    first = [(probes, weights)] if _number(weights) is not None or _word(probes) in ("unit", "transform") else []
    rows = first + table.select(probes, weights).fill_null("").rows()
    return [(probe.strip(), text.strip()) for probe, text in rows if probe.strip() or text.strip()]


def _word(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _number(text: str) -> float | None:
    try:
        number = float(text.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
