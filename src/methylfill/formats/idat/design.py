"""Which addresses of a scan give each probe's methylated (M) and unmethylated (U) signal.

A type I probe has one address for each, both read in one colour; the other colour there is background, "out of band".
A type II probe has one address: green is methylated and red unmethylated.
"""

from collections.abc import Iterable
from dataclasses import dataclass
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


@dataclass(frozen=True, eq=False)
class Scan:
    """One sample's two colours, at the same addresses."""

    green: Intensities
    red: Intensities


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
        probes, order = manifest.probes, pl.Series(np.arange(len(addresses), dtype=np.int32))
        known = pl.DataFrame({"address": addresses, "place": order}).unique("address", keep="first")
        m, u = (
            probes.select(address=side).join(known, "address", "left", maintain_order="left")["place"]
            for side in ("M", "U")
        )
        m_at, u_at = (side.fill_null(-1).to_numpy().astype(np.intp) for side in (m, u))
        one = np.flatnonzero((m_at >= 0) & (u_at >= 0))
        two = np.flatnonzero(probes["M"].is_null().to_numpy() & (u_at >= 0))
        listed, found = probes["M"].count() + probes["U"].count(), m.count() + u.count()
        red = (probes["channel"] == "R").fill_null(False).to_numpy()[one]
        whole = found >= max(LEAST_OF_MANIFEST * listed, LEAST_OF_SCAN * len(addresses))
        return cls(manifest, np.concatenate([one, two]), np.stack([m_at[one], u_at[one]]), u_at[two], red, whole)

    def signals(self, scan: Scan, red: Mask) -> tuple[Intensities, Intensities]:
        """M and U of every probe, with type I probes read in these colours."""
        m, u = np.where(red, scan.red[self.type_one], scan.green[self.type_one])
        return np.concatenate([m, scan.green[self.type_two]]), np.concatenate([u, scan.red[self.type_two]])

    def agreement(self, scan: Scan) -> float:
        """The share of type I probes that are brighter in the colour they were designed for, or NaN."""
        if min(np.count_nonzero(self.red), np.count_nonzero(~self.red)) < FEWEST_OF_A_COLOUR:
            return np.nan
        redder = scan.red[self.type_one].max(axis=0) > scan.green[self.type_one].max(axis=0)
        return float(sum((redder[self.red == red] == red).mean() for red in (False, True)) / 2)

    def is_blank(self, scan: Scan) -> bool:
        """With no DNA the colours are noise, and much of it would pass for detected."""
        return self.agreement(scan) < BLANK_AGREEMENT

    def is_swapped(self, scan: Scan) -> bool:
        return self.agreement(scan) < 1 - LEAST_AGREEMENT


def find_design(manifests: Iterable[Manifest], addresses: Addresses, scans: list[Scan]) -> Design | None:
    """Arrays draw their addresses from one pool, so a manifest of part of a scan must fit its colours too."""
    for manifest in manifests:
        design = Design.of(manifest, addresses)
        if design.whole or any(design.agreement(scan) > LEAST_AGREEMENT or design.is_swapped(scan) for scan in scans):
            return design
    return None
