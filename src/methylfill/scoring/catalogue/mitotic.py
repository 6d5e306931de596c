"""Counters of cell divisions."""

from functools import partial

from methylfill.scoring.catalogue.common import CC_BY, LATER, LINEAR
from methylfill.scoring.entry import ClockEntry, kind

TESCHENDORFF = (
    "Teschendorff AE. A comparison of epigenetic mitotic-like clocks for cancer risk prediction. Genome Med 2020"
)
mitotic_clock = partial(ClockEntry, tissue="many tissues", group=LATER)

ENTRIES = (
    mitotic_clock(
        "epitoc",
        LINEAR,
        "mean beta",
        "Yang Z et al. Correlation of an epigenetic mitotic clock with cancer risk. Genome Biol 2016",
        385,
    ),
    mitotic_clock("epitoc2", LINEAR, "divisions per stem cell", TESCHENDORFF, 163, terms=CC_BY),
    mitotic_clock("hypoclock", LINEAR, "1 - mean beta", TESCHENDORFF, 678, terms=CC_BY),
    mitotic_clock(
        "stemtoc",
        kind("mitotic:stemtoc"),
        "beta",
        "Zhu T et al. An improved epigenetic counter to track mitotic age in normal and precancerous tissues. "
        "Nat Commun 2024",
        371,
    ),
    mitotic_clock(
        "miage",
        kind("mitotic:miage"),
        "relative divisions",
        "Youn A, Wang S. The MiAge Calculator: a DNA methylation-based mitotic age calculator of human tissue types. "
        "Epigenetics 2018",
        268,
    ),
    ClockEntry(
        "replitali",
        LINEAR,
        "population doublings",
        "Endicott JL et al. Cell division drives DNA methylation loss in late-replicating domains in primary human "
        "cells. Nat Commun 2022",
        87,
        tissue="many tissues",
        terms=CC_BY,
        group=LATER,
    ),
)
