"""Which samples the sheet says are of one person."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import polars as pl

from methylfill.formats.samples.traits import PERSON, words

PAIR = re.compile(r"pair( ?id)?")
SAME_DRAW_YEARS = 0.5
MOST_SAMPLES = 200  # A label that more samples share names no person.


@dataclass(frozen=True)
class Claim:
    """Two samples that should be of one person."""

    first: int
    second: int
    label: str
    is_pair: bool  # The same DNA twice, and not just the same person.


def pair_column(samples: pl.DataFrame) -> str | None:
    return next((name for name in samples.columns if PAIR.fullmatch(words(name))), None)


def claims(samples: pl.DataFrame) -> list[Claim]:
    found: dict[tuple[int, int], Claim] = {}
    people = [name for name in samples.columns[1:] if PERSON.fullmatch(words(name))]
    for column in filter(None, [pair_column(samples), *people]):
        members = defaultdict(list)
        for row, label in enumerate(samples[column].cast(pl.String)):
            members[label].append(row)
        members.pop(None, None)
        # A column "patient" with two values says yes or no.
        if column in people and len(members) <= 2 < samples[column].count() / 2:
            continue
        for label, rows in members.items():
            for both in combinations(rows, 2) if len(rows) <= MOST_SAMPLES else ():
                found.setdefault(both, Claim(*both, label, column not in people))
    return list(found.values())


def differs_in(samples: pl.DataFrame, claim: Claim) -> str | None:
    """What shows that a pair is two draws. Its difference is then real, and no platform's offset."""
    for name in samples.columns:
        if name == "age" or words(name) in ("tissue", "cell type"):
            first, second = samples[name][claim.first], samples[name][claim.second]
            if first is None or second is None:
                continue
            if abs(first - second) > SAME_DRAW_YEARS if name == "age" else words(str(first)) != words(str(second)):
                return name
    return None
