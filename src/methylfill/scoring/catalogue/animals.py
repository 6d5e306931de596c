"""Clocks for mice, and for all mammals."""

from functools import partial

from methylfill.core.resource import Resource
from methylfill.scoring.catalogue.common import LINEAR
from methylfill.scoring.entry import MOUSE, ClockEntry, kind

LU = "Lu AT et al. Universal DNA methylation age across mammalian tissues. Nat Aging 2023"
HAGHANI = (
    "Haghani A et al. EnsembleAge: enhancing epigenetic age assessment with a multi-clock framework. GeroScience 2025"
)
mouse_clock = partial(ClockEntry, species=MOUSE, tissue="many tissues of mice")
rrbs_clock = partial(mouse_clock, genomes=("mm10", "mm39"), group="mouse-rrbs")
mammal_clock = partial(
    ClockEntry,
    unit="years",
    citation=LU,
    species=None,
    tissue="many tissues of mammals",
    group="mammal-array",
)
BY_LIFESPAN = kind("mammalian:by_lifespan")
BY_MATURITY = kind("mammalian:by_maturity")

ENTRIES = (
    mouse_clock(
        "mouse-zhou",
        kind("downloaded:from_column"),
        "months",
        "Zhou W et al. DNA methylation dynamics and dysregulation delineated by high-throughput profiling in the "
        "mouse. Cell Genom 2022",
        344,  # On 347 probes.
        resource=Resource(
            "https://raw.githubusercontent.com/zhou-lab/InfiniumAnnotationV1/01167d44406b05c9a4db645463079f327793085a"
            "/Anno/MM285/Clock_Zhou347.rds",
            "618f8659d43fc72508bf6f1ee9c889d618637ab09f8dacd2911cfdbf3d5cabb0",
            kind("downloaded:tabulate_sesame_clock", name="mouse-zhou"),
        ),
    ),
    rrbs_clock(
        "mouse-meer",
        LINEAR,
        "days",
        "Meer MV et al. A whole lifespan mouse multi-tissue DNA methylation clock. eLife 2018",
        435,
        error="MAE 72.7 days",
    ),
    rrbs_clock(
        "mouse-thompson",
        LINEAR,
        "months",
        "Thompson MJ et al. A multi-tissue full lifespan epigenetic clock for mice. Aging 2018",
        582,
        genomes=("mm10",),
    ),
    rrbs_clock(
        "mouse-petkovich",
        kind("linear:from_table", link="petkovich"),
        "days",
        "Petkovich DA et al. Using DNA methylation profiling to evaluate biological age and longevity "
        "interventions. Cell Metab 2017",
        90,
        tissue="blood of mice",
        tissues=("blood",),
    ),
    rrbs_clock(
        "mouse-wang",
        kind("linear:from_table", link="log2"),
        "days",
        "Wang T et al. Epigenetic aging signatures in mice livers are slowed by dwarfism, calorie restriction and "
        "rapamycin treatment. Genome Biol 2017",
        148,
        tissue="liver of mice",
        tissues=("liver",),
    ),
    mouse_clock("mouse-ensemble", LINEAR, "years", HAGHANI, 288, group="mammal-array"),
    mouse_clock("mouse-ensemble-top", LINEAR, "years", HAGHANI, 431, group="mammal-array"),
    mammal_clock("mammal1", kind("linear:from_table", link="mammal"), n_cpgs=335),
    mammal_clock("mammal2", BY_LIFESPAN, n_cpgs=816),
    mammal_clock("mammal3", BY_MATURITY, n_cpgs=760),
    mammal_clock("mammal-blood2", BY_LIFESPAN, n_cpgs=501, tissue="blood of mammals", tissues=("blood",)),
    mammal_clock("mammal-blood3", BY_MATURITY, n_cpgs=390, tissue="blood of mammals", tissues=("blood",)),
    mammal_clock("mammal-skin2", BY_LIFESPAN, n_cpgs=484, tissue="skin of mammals", tissues=("skin",)),
    mammal_clock("mammal-skin3", BY_MATURITY, n_cpgs=348, tissue="skin of mammals", tissues=("skin",)),
)
