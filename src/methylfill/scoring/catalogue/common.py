"""Terms, groups and downloads that several clocks share."""

from functools import partial

from methylfill.core.resource import Resource
from methylfill.scoring.entry import ClockEntry, kind

LICENSED = "Commercial use needs a licence"
PATENTED = "Named in a patent or a patent application"
CC_BY = "Published under CC BY"

# The members of these groups are fixed: see `ClockEntry.group`.
CLASSIC, LATER = "classic", "later"

LINEAR = kind("linear:from_table")
LOG_LINEAR = kind("linear:from_table", link="horvath")

blood_clock = partial(ClockEntry, tissue="blood", tissues=("blood",))

PC_CITATION = (
    "Higgins-Chen AT et al. A computational solution for bolstering reliability of epigenetic clocks: implications "
    "for clinical trials and longitudinal tracking. Nat Aging 2022"
)
PC_TERMS = "The downloaded weights are under GPL-3"
pc_clock = partial(
    ClockEntry,
    unit="years",
    citation=PC_CITATION,
    n_cpgs=78_464,
    error="most replicates agree within 1.5 years",
    resource=Resource(
        "https://raw.githubusercontent.com/yiluyucheng/dnaMethyAge/b1296d527709cab068b2ba2c72f51c277126cc45"
        "/data/PC-clocks.rda",
        "1091af42962215e8b2be7a3333d407a22de64e528355c9109fe27fba85197c84",
        kind("downloaded:tabulate_pc_clocks"),
    ),
)
