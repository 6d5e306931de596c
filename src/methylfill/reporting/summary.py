"""A result in a few lines: what was filled, by what, how well, and what needs attention."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from methylfill.core.dataset import GAP_KINDS, Dataset
from methylfill.core.phrases import count, listing, percent
from methylfill.core.record import CheckRecord, Notice

WORSE_THAN_BASELINE = 1.1  # A smaller ratio of errors could be chance.
ROUGH = 0.1  # An error in beta as large as the differences that studies report.
WHY_EMPTY = {
    "missing": "not filled yet",
    "female_chry": "chrY in a female",
    "unknown_sex_chry": "chrY in a sample of unknown sex; give sex in --samples",
    "not_methylation": "SNP or control probe",
    "too_uncertain": "error above --max-error",
    "no_evidence": "nothing to estimate it from",
}


@dataclass(frozen=True)
class Filling:
    """What one stage did. `check` is its error on measured values that it hid from itself."""

    kind: str
    method: str
    cells: int
    check: CheckRecord | None


def fillings(dataset: Dataset) -> list[Filling]:
    stages, cells = dataset.record.get("stages", {}), dataset.record.get("cells", {})
    kinds = [name for kind in GAP_KINDS if (name := kind.name.lower()) in stages]
    return [Filling(kind, stages[kind]["method"], cells.get(kind, 0), stages[kind].get("check")) for kind in kinds]


def left_empty(dataset: Dataset) -> dict[str, int]:
    """Cells by the reason that they have no value."""
    cells = dataset.record.get("cells", {})
    reasons = WHY_EMPTY
    if "min_r2" in dataset.record:
        reasons = reasons | {
            "too_uncertain": "r2 below --min-r2" + " or error above --max-error" * bool(max_errors(dataset))
        }
    return {why: cells[code] for code, why in reasons.items() if cells.get(code)}


def max_errors(dataset: Dataset) -> list[str]:
    """The values of --max-error that the stages ran with."""
    stages = dataset.record.get("stages", {})
    limits = dict.fromkeys(stage["options"].get("max_error") for stage in stages.values())
    return [f"{limit:g}" for limit in limits if limit is not None]


def notices(dataset: Dataset) -> list[Notice]:
    """The most pressing first. A lack of positions leads, since it weakens every filled value."""
    found: list[Notice] = [*dataset.record.get("notices", []), *_doubts(dataset)]
    return sorted(found, key=lambda notice: (notice["code"] != "no-positions", notice["level"] != "warning"))


def _doubts(dataset: Dataset) -> Iterator[Notice]:
    """What filled values are not fit for, and what the stages' own checks say against them."""
    if kinds := [filling.kind for filling in fillings(dataset) if filling.kind != "sporadic" and filling.cells]:
        message = (
            f"The filled matrix is for scores, clustering and prediction. Do not test its CpGs one by one: values in "
            f"{listing(kinds)} gaps follow the sample's other CpGs, and make false hits. For valid tests use "
            "`methylfill associate`, or give `run` a --trait."
        )
        yield {"code": "not-for-tests", "level": "info", "message": message}
    unshared = dataset.record.get("stages", {}).get("unshared")
    reference = unshared.get("reference") if unshared else None
    if reference and (absent := reference.get("absent_tissues")):
        message = (
            f"The atlas lacked {listing(absent)}, which were not at hand. To use them, prepare a folder with "
            "`methylfill annotation fetch`, and give it as --annotation-dir."
        )
        yield {"code": "partial-atlas", "level": "info", "message": message}
    for filling in fillings(dataset):
        if not (check := filling.check) or not filling.cells:
            continue
        if check["mae"] > WORSE_THAN_BASELINE * check["baseline"]["mae"]:
            message = (
                f"On {filling.kind} gaps {filling.method} is expected to do worse than the baseline "
                f"({check['baseline']['name']}). `methylfill evaluate` ranks the methods on these data."
            )
            yield {"code": f"worse-than-baseline:{filling.kind}", "level": "warning", "message": message}
        if check["mae"] >= ROUGH:
            message = (
                f"Values in {filling.kind} gaps are rough: off by {check['mae']:.2f} on average. Do not rest a finding "
                "at a single CpG on them."
            )
            if filling.kind == "unshared":
                message += " Samples of the same tissue as --reference may help."
            yield {"code": f"rough:{filling.kind}", "level": "warning", "message": message}


def summary_lines(dataset: Dataset, more: Sequence[str] = ()) -> list[str]:
    samples, cpgs = dataset.shape
    lines = [f"{count(samples, 'sample')} × {count(cpgs, 'CpG')}"]
    for filling in fillings(dataset):
        line = f"Filled {count(filling.cells, f'{filling.kind} gap')} ({percent(filling.cells / (samples * cpgs))})"
        line += f" with {filling.method}"
        if from_reads := dataset.record["stages"][filling.kind].get("from_reads"):
            line += f", {from_reads:,} of them from all reads"
        if check := filling.check:
            baseline = check["baseline"]
            line += f"; expected error {check['mae']:.3f} ({baseline['name']}: {baseline['mae']:.3f})"
        lines.append(line)
    if "cells" in dataset.record and not fillings(dataset):
        lines.append("No gap was filled")
    if denoised := dataset.record.get("denoised"):
        lines.append(f"Replaced {count(denoised['cells'], 'sequenced value')} by estimates, marked as denoised")
    lines += [f"Left empty: {count(cells, 'cell')} ({why})" for why, cells in left_empty(dataset).items()]
    label = {"warning": "Warning", "info": "Note"}
    said = {notice["code"]: f"{label[notice['level']]}: {notice['message']}" for notice in notices(dataset)}
    leading = [said.pop("no-positions")] if "no-positions" in said else []
    return [*leading, *lines, *more, *said.values()]


def summary_table(dataset: Dataset) -> pl.DataFrame:
    """The summary and the notices, one fact to a row."""
    rows: list[tuple[str, str, str]] = [
        (notice["level"], notice["code"], notice["message"]) for notice in notices(dataset)
    ]
    rows += [("matrix", name, str(size)) for name, size in zip(("samples", "cpgs"), dataset.shape, strict=True)]
    rows += [("cells", source, str(cells)) for source, cells in dataset.record.get("cells", {}).items() if cells]
    for filling in fillings(dataset):
        rows.append((filling.kind, "method", filling.method))
        if check := filling.check:
            rows += [(filling.kind, f"expected_{score}", f"{check[score]:.4f}") for score in ("mae", "rmse")]
            rows.append((filling.kind, "baseline", check["baseline"]["name"]))
            rows += [
                (filling.kind, f"baseline_{score}", f"{check['baseline'][score]:.4f}") for score in ("mae", "rmse")
            ]
    return pl.DataFrame(rows, ["section", "item", "value"], orient="row")
