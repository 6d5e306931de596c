"""What bridging found, in plain words and as tables."""

from collections import Counter
from collections.abc import Iterator

import polars as pl

from methylfill.bridging.compare import FEWEST_PAIRS
from methylfill.core.dataset import Dataset
from methylfill.core.phrases import count, listing
from methylfill.core.record import BridgeRecord, IdentityRecord, Notice, ShiftRecord

CLOCKS_NAMED = 3
IDENTITY_SCHEMA = {
    "sample_id": pl.String,
    "other_sample_id": pl.String,
    "stated": pl.String,
    "same_person": pl.Boolean,
    "evidence": pl.String,
    "similarity": pl.Float64,
    "in_bridge": pl.Boolean,
    "note": pl.String,
}
SHIFT_SCHEMA = {
    "platform": pl.String,
    "baseline": pl.String,
    "shared_cpgs": pl.Int64,
    "pairs": pl.Int64,
    "p_value": pl.Float64,
    "shifted": pl.Boolean,
    "corrected": pl.Boolean,
    "measure": pl.String,
    "shift": pl.Float64,
    "unit": pl.String,
}


def identity_table(dataset: Dataset) -> pl.DataFrame:
    return pl.DataFrame(dataset.record["bridge"]["identities"], IDENTITY_SCHEMA)


def shift_table(dataset: Dataset) -> pl.DataFrame:
    rows = []
    for shift in dataset.record["bridge"]["shifts"]:
        measures = [("mean_absolute", shift["size"], "beta"), ("mean", shift["mean"], "beta")]
        measures += [(each["clock"], each["shift"], each["unit"]) for each in shift["clocks"]]
        about = [dict(shift)[column] for column in list(SHIFT_SCHEMA)[:-3]]
        rows += [(*about, *measure) for measure in measures]
    return pl.DataFrame(rows, SHIFT_SCHEMA, orient="row")


def notices(record: BridgeRecord, dataset: Dataset) -> Iterator[Notice]:
    identities = record["identities"]
    yield from _identity_notices(identities)
    if shifts := [shift for shift in record["shifts"] if shift["shifted"]]:
        yield _shift_notice(shifts)
    if dataset.offsets:
        links = [f"{each.platform} onto {each.baseline} ({count(each.pairs, 'pair')})" for each in dataset.offsets]
        origin = f"the offsets in {record['saved']}" if record["saved"] else "the bridge samples"
        message = f"Through {origin}, clocks use corrected values: {listing(links)}. The matrix stays as measured."
        yield {"code": "bridged", "level": "info", "message": message}
    if reasons := Counter(each["note"] for each in identities if each["note"] and each["same_person"] is not False):
        why = listing(
            (f"{number} because {note}" if note.startswith("its") else note for note, number in reasons.items()), 3
        )
        message = f"Left out of the bridge: {count(reasons.total(), 'pair')} ({why}). qc/identity.tsv lists them."
        yield {"code": "pairs-left-out", "level": "warning", "message": message}


def _both(entries: list[IdentityRecord]) -> str:
    return listing((f"{each['sample_id']} with {each['other_sample_id']}" for each in entries), 4)


def _identity_notices(identities: list[IdentityRecord]) -> Iterator[Notice]:
    if wrong := [each for each in identities if each["same_person"] is False]:
        evidence = listing(sorted({str(each["evidence"]) for each in wrong}, reverse=True))
        message = (
            f"By their {evidence}, {count(len(wrong), 'pair')} of samples said to be of one person "
            f"{'is' if len(wrong) == 1 else 'are'} not: {_both(wrong)}. Check for swapped samples. Such a pair is left "
            "out of the bridge."
        )
        yield {"code": "pair-mismatch", "level": "warning", "message": message}
    if duplicates := [each for each in identities if not each["stated"]]:
        message = (
            f"The sheet does not link {count(len(duplicates), 'pair')} of samples that look like one person, or "
            f"identical twins: {_both(duplicates)}. They are not independent, and not used as a bridge. If that is "
            "meant, give them one value in a column `pair` (the same DNA) or `person` (another visit)."
        )
        yield {"code": "duplicate-samples", "level": "warning", "message": message}


def _describe(shift: ShiftRecord) -> str:
    text = f"At {count(shift['shared_cpgs'], 'shared CpG')}, {shift['platform']} differs from {shift['baseline']} by "
    text += f"{shift['size']:.3f} in beta on average"
    text += f", in {count(shift['pairs'], 'pair')}" if shift["pairs"] else ", at equal ages" * shift["age_adjusted"]
    largest_first = sorted(shift["clocks"], key=lambda each: -abs(each["shift"]))
    moved = [f"{each['clock']} by {each['shift']:+.1f}" for each in largest_first if each["unit"] == "years"]
    return text + (f". That moves {listing(moved[:CLOCKS_NAMED])} years." if moved else ".")


def _shift_notice(shifts: list[ShiftRecord]) -> Notice:
    message = " ".join(map(_describe, shifts[:3])) + " qc/platform_shift.tsv has more." * (len(shifts) > 3)
    if all(shift["corrected"] for shift in shifts):
        return {"code": "platform-shift", "level": "info", "message": f"{message} The clocks are corrected for it."}
    if any(not shift["pairs"] and not shift["corrected"] for shift in shifts):
        message += (
            " Without samples that ran on both platforms, bias cannot be told from biology, so nothing is removed. "
            f"Compare samples within a platform, or add at least {FEWEST_PAIRS} bridge samples, and better 12."
        )
    else:
        message += " It is not corrected, so compare samples only within a platform."
    return {"code": "platform-shift", "level": "warning", "message": message}
