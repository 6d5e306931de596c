"""Which addresses of a scan give each probe's methylated (M) and unmethylated (U) signal.

A type I probe has one address for each, both read in one colour; the other colour there is background, "out of band".
A type II probe has one address: green is methylated and red unmethylated.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.grid import Ints, Mask
from methylfill.formats.idat.file import Addresses, Intensities
from methylfill.formats.reader import Manifest

# With the right manifest, over 90% of type I probes are brighter in their own colour. With a wrong one, half are.
LEAST_AGREEMENT, FEWEST_OF_A_COLOUR = 0.75, 20
BLANK_AGREEMENT = 0.6
# A whole scan has its manifest's addresses, and a few more that failed in manufacture. No other array's come as close.
LEAST_OF_MANIFEST, LEAST_OF_SCAN = 0.995, 0.94
SCANS_TO_TELL = 3  # A blank array fits no manifest by its colours, so a few are looked at.


@dataclass(frozen=True, eq=False)
class Scan:
    """One sample's two colours, at the same addresses."""

    green: Intensities
    red: Intensities


@dataclass(frozen=True, eq=False)
class Signals:
    """A scan by probe."""

    one_green: Intensities  # (M, U) × type I probes
    one_red: Intensities
    two_green: Intensities  # By type II probe.
    two_red: Intensities
    designed_red: Mask  # By type I probe.

    def m_and_u(self, red: Mask) -> tuple[Intensities, Intensities]:
        """Of every probe, type I first and read in these colours."""
        m, u = np.where(red, self.one_red, self.one_green)
        return np.concatenate([m, self.two_green]), np.concatenate([u, self.two_red])

    @cached_property
    def peaks(self) -> tuple[Intensities, Intensities]:
        """Each type I probe's brighter address, in green and in red."""
        return np.maximum(*self.one_green), np.maximum(*self.one_red)

    @cached_property
    def agreement(self) -> float:
        """The share of type I probes that are brighter in the colour they were designed for, or NaN."""
        (green, red), designed = self.peaks, self.designed_red
        reds, greens = np.count_nonzero(designed), np.count_nonzero(~designed)
        if min(reds, greens) < FEWEST_OF_A_COLOUR:
            return np.nan
        redder = red > green
        return float(np.count_nonzero(redder & designed) / reds + np.count_nonzero(~redder & ~designed) / greens) / 2

    @property
    def is_blank(self) -> bool:
        """With no DNA the colours are noise, and much of it would pass for detected."""
        return self.agreement < BLANK_AGREEMENT

    @property
    def is_swapped(self) -> bool:
        return self.agreement < 1 - LEAST_AGREEMENT


def _sorted_with_places(addresses: Addresses) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Several times as fast as an argsort."""
    keys = addresses.astype(np.int64) << 32
    keys |= np.arange(len(keys))
    keys.sort()
    return keys >> 32, keys & 0xFFFFFFFF


def _places(wanted: Addresses, addresses: Addresses) -> NDArray[np.intp]:
    """Where each wanted address is in a scan, or -1."""
    (have, have_at), (asked, asked_at) = _sorted_with_places(addresses), _sorted_with_places(wanted)
    nearest = np.searchsorted(have, asked).clip(max=len(have) - 1)
    places = np.empty(len(wanted), np.intp)
    places[asked_at] = np.where(have[nearest] == asked, have_at[nearest], -1)
    return places


@dataclass(frozen=True, eq=False)
class Design:
    """The probes of a manifest that a scan has, type I first, and their places in it."""

    manifest: Manifest
    rows: Ints  # In the manifest.
    type_one: NDArray[np.intp]  # (M, U) × probes
    type_two: NDArray[np.intp]
    red: Mask  # The colour that each type I probe was designed for.
    whole: bool  # Whether the scan and the manifest are of one size and have the same addresses.

    @classmethod
    def of(cls, manifest: Manifest, addresses: Addresses) -> Self:
        probes = manifest.probes
        has_m = probes["M"].is_not_null().to_numpy()
        places = _places(pl.concat([probes["U"], probes["M"].drop_nulls()]).to_numpy(), addresses)
        u, m = places[: probes.height], np.full(probes.height, -1)
        m[has_m] = places[probes.height :]
        one, two = np.flatnonzero((m >= 0) & (u >= 0)), np.flatnonzero(~has_m & (u >= 0))
        red = (probes["channel"] == "R").fill_null(False).to_numpy()[one]
        found = int(np.count_nonzero(places >= 0))
        whole = found >= max(LEAST_OF_MANIFEST * len(places), LEAST_OF_SCAN * len(addresses))
        return cls(manifest, np.concatenate([one, two]), np.stack([m[one], u[one]]), u[two], red, whole)

    def signals(self, scan: Scan) -> Signals:
        one, two = self.type_one, self.type_two
        return Signals(scan.green.take(one), scan.red.take(one), scan.green.take(two), scan.red.take(two), self.red)


def find_design(manifests: Iterable[Manifest], addresses: Addresses, scans: Iterable[Scan]) -> Design | None:
    """Arrays draw their addresses from one pool, so a manifest of part of a scan must fit its colours too."""
    scans = list(islice(scans, SCANS_TO_TELL))
    for manifest in manifests:
        design = Design.of(manifest, addresses)
        if design.whole or any(
            each.agreement > LEAST_AGREEMENT or each.is_swapped for each in map(design.signals, scans)
        ):
            return design
    return None
