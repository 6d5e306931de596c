"""IDAT files as a format: pair the colours, tell the platform, and preprocess."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.phrases import listing
from methylfill.core.record import InputRecord
from methylfill.formats.idat.arrays import UNKNOWN_ARRAY, Array, preprocess_arrays
from methylfill.formats.idat.design import Design, Scan, Signals, find_design
from methylfill.formats.idat.file import MAGIC, Addresses, count_addresses, read_idat
from methylfill.formats.options import ReadOptions
from methylfill.formats.reader import DataFile, Reader, Reading

NAME = re.compile(r"(?P<sample>.+)[_.\- ](?P<colour>grn|green|red)(\.idat)?(\.(gz|bz2|xz|zst))?", re.IGNORECASE)


@dataclass(frozen=True)
class Pair:
    sample: str
    green: DataFile
    red: DataFile

    def error(self, message: str) -> MethylfillError:
        return MethylfillError(f"{self.green.label} and {self.red.label}: {message}")

    def read(self) -> tuple[Addresses, Scan]:
        green, red = read_idat(self.green), read_idat(self.red)
        named_apart = any(a and b and a != b for a, b in zip(green.array, red.array, strict=True))
        if named_apart or not np.array_equal(green.addresses, red.addresses):
            raise self.error("these are not the two colours of one array, or one is damaged. Copy them again.")
        if np.array_equal(green.means, red.means):
            raise self.error("both hold the same intensities, so one colour is missing. Copy them again.")
        return green.addresses, Scan(green.means, red.means)


def _pairs(files: Sequence[DataFile]) -> list[Pair]:
    colours: dict[str, dict[bool, DataFile]] = defaultdict(dict)
    for file in files:
        if not (named := NAME.fullmatch(file.file_name)):
            raise file.error("the name of this IDAT file does not give its colour. End it in _Grn.idat or _Red.idat.")
        other = colours[named["sample"]].setdefault(named["colour"].lower() == "red", file)
        if other is not file:
            raise MethylfillError(
                f"{other.label} and {file.label}: both are the same colour of a sample named {named['sample']}. "
                "Give only one, or rename the files of one array."
            )
    if lone := [(sample, *found.popitem()) for sample, found in colours.items() if len(found) == 1]:
        sample, is_red, file = lone[0]
        others = f" So do {listing(each.file_name for *_, each in lone[1:])}." if lone[1:] else ""
        raise file.error(
            f"this IDAT file lacks its other colour, {sample}_{'Grn' if is_red else 'Red'}.idat.{others} "
            "Give both files of each array."
        )
    return [Pair(sample, found[False], found[True]) for sample, found in colours.items()]


def _design(pairs: Sequence[Pair], reading: Reading) -> tuple[Design, Addresses]:
    """For pairs with the same number of addresses."""
    addresses, first = pairs[0].read()
    scans = chain([first], (scan for theirs, scan in map(Pair.read, pairs[1:]) if np.array_equal(theirs, addresses)))
    design = find_design(reading.manifests(len(addresses), None), addresses, scans)
    if design is None:
        raise pairs[0].green.error(UNKNOWN_ARRAY.format(len(addresses)))
    return design, addresses


def _signals(pair: Pair, first: Pair, design: Design, expected: Addresses) -> Signals:
    addresses, scan = pair.read()
    if not np.array_equal(addresses, expected):
        raise pair.error(
            f"they have other bead addresses than {first.green.file_name}, though as many. One of the arrays' files "
            "are damaged: copy them again."
        )
    signals = design.signals(scan)
    if signals.is_swapped:
        raise pair.error("the green file holds the red intensities, and the reverse. Swap their names.")
    return signals


def _read(files: Sequence[DataFile], reading: Reading) -> list[Dataset]:
    """A dataset for each platform."""
    pairs, by_size = _pairs(files), defaultdict(list)
    for pair in pairs:
        by_size[count_addresses(pair.green)].append(pair)
    arrays: dict[Pair, Array] = {}
    for alike in by_size.values():
        design, addresses = _design(alike, reading)
        arrays |= {
            pair: Array(pair.sample, design, partial(_signals, pair, alike[0], design, addresses)) for pair in alike
        }
    platforms = defaultdict(list)
    for pair in pairs:
        platforms[arrays[pair].design.manifest.name].append(pair)
    return [
        preprocess_arrays([arrays[pair] for pair in alike], reading.options).with_record(inputs=_described(alike))
        for alike in platforms.values()
    ]


def _described(pairs: Sequence[Pair]) -> list[InputRecord]:
    return [
        {"file": file.file_name, "format": "IDAT", "samples": int(file is pair.green)}
        for pair in pairs
        for file in (pair.green, pair.red)
    ]


def _without_packed_copies(files: Sequence[DataFile], options: ReadOptions) -> list[DataFile]:
    paths = {file.path for file in files}
    return [file for file in files if file.path.suffix != ".gz" or file.path.with_suffix("") not in paths]


def _recognise(file: DataFile, options: ReadOptions) -> bool:
    """By the name too, so that a failed download is an error, and not a lost sample."""
    return file.magic.startswith(MAGIC) or re.search(r"_(Grn|Red)\.idat(\.gz)?$", file.file_name) is not None


IDATS = Reader(_recognise, _read, choose=_without_packed_copies, pairs_files=True)
