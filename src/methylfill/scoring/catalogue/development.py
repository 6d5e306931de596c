"""Clocks of gestation and childhood."""

from functools import partial

from methylfill.scoring.catalogue.common import CLASSIC, LATER, LINEAR, LOG_LINEAR
from methylfill.scoring.entry import ClockEntry, kind

LEE = (
    "Lee Y et al. Placental epigenetic clocks: estimating gestational age using placental DNA methylation levels. "
    "Aging 2019"
)
placental_clock = partial(ClockEntry, tissue="placenta", tissues=("placenta",), group=CLASSIC)

ENTRIES = (
    ClockEntry(
        "pedbe",
        LOG_LINEAR,
        "years",
        "McEwen LM et al. The PedBE clock accurately estimates DNA methylation age in pediatric buccal cells. "
        "PNAS 2020",
        94,
        tissue="children's buccal cells",
        tissues=("buccal",),
        ages=(0, 20),
        error="median error 0.35 years",
        group=CLASSIC,
    ),
    ClockEntry(
        "wu",
        kind("linear:from_table", link="wu"),
        "years",
        "Wu X et al. DNA methylation profile is a quantitative measure of biological aging in children. Aging 2019",
        111,
        tissue="children's blood",
        tissues=("blood",),
        ages=(0, 18),
        error="median error 6.7 months",
        group=LATER,
    ),
    ClockEntry(
        "knight",
        kind("linear:from_table", preparation="bmiq"),
        "weeks",
        "Knight AK et al. An epigenetic clock for gestational age at birth based on blood methylation data. "
        "Genome Biol 2016",
        148,
        tissue="cord blood and newborns' blood spots",
        tissues=("cord-blood",),
        error="median error 1.24 weeks",
        group=CLASSIC,
    ),
    ClockEntry(
        "haftorn",
        LINEAR,
        "days",
        "Haftorn KL et al. An EPIC predictor of gestational age and its application to newborns conceived by "
        "assisted reproductive technologies. Clin Epigenetics 2021",
        176,
        tissue="cord blood",
        tissues=("cord-blood",),
        error="median absolute deviation 3.14 days",
        group=CLASSIC,
    ),
    placental_clock(
        "mayne",
        LINEAR,
        "weeks",
        "Mayne BT et al. Accelerated placental aging in early onset preeclampsia pregnancies identified by DNA "
        "methylation. Epigenomics 2017",
        62,
        terms="Published under CC BY-NC-ND 4.0, which excludes commercial use",
    ),
    placental_clock("lee-robust", LINEAR, "weeks", LEE, 558, error="median error under 1 week"),
    placental_clock("lee-control", LINEAR, "weeks", LEE, 546),
    placental_clock("lee-refined", LINEAR, "weeks", LEE, 395, tissue="placenta at term"),
)
