"""Scores that were trained on health, habits or death."""

from methylfill.core.resource import Resource
from methylfill.scoring.catalogue.common import (
    CLASSIC,
    LATER,
    LICENSED,
    LINEAR,
    PC_CITATION,
    PC_TERMS,
    blood_clock,
    pc_clock,
)
from methylfill.scoring.entry import UNKNOWN_ERROR, ClockEntry, kind

BIOLEARN = "https://raw.githubusercontent.com/bio-learn/biolearn/d852ce4cc87935c5b50b2345318edb33ea2364a8/biolearn/data"
GRIMAGE_FILES = {
    version: Resource(f"{BIOLEARN}/GrimAgeV{version}.csv", sha256, kind("downloaded:tabulate_grimage"))
    for version, sha256 in (
        (1, "c787e6ec602121d688e35a36b52b4d1b2b6af2e91e1ff7057cc900e9df308dad"),
        (2, "437290aae18c45e808b2668535e917cf381d121ab050fb2097617567fdc7f0fd"),
    )
}
GRIMAGE_PAPERS = {
    1: "Lu AT et al. DNA methylation GrimAge strongly predicts lifespan and healthspan. Aging 2019",
    2: "Lu AT et al. DNA methylation GrimAge version 2. Aging 2022",
}
# The name here and in the file, the version that brought it, its unit and CpGs.
GRIMAGE_COMPONENTS = (
    ("packyears", "DNAmPACKYRS", 1, "pack-years", 172),
    ("adm", "DNAmADM", 1, "pg/mL", 186),
    ("b2m", "DNAmB2M", 1, "pg/mL", 91),
    ("cystatin-c", "DNAmCystatinC", 1, "pg/mL", 87),
    ("gdf15", "DNAmGDF15", 1, "pg/mL", 137),
    ("leptin", "DNAmLeptin", 1, "pg/mL", 187),
    ("pai1", "DNAmPAI1", 1, "pg/mL", 211),
    ("timp1", "DNAmTIMP1", 1, "pg/mL", 42),
    ("crp", "DNAmlogCRP", 2, "log mg/L", 132),
    ("a1c", "DNAmlogA1C", 2, "log percent", 86),
)
PROTEIN_ERROR = "r above 0.35 with the measured value"

MCCARTNEY = "McCartney DL et al. Epigenetic prediction of complex traits and death. Genome Biol 2018"
# Each with its CpGs, and the percentage of the trait's variance that the preprint reports for an independent cohort.
TRAITS = (
    ("smoking", 233, 60),
    ("alcohol", 450, 12),
    ("bmi", 1109, 12),
    ("body-fat", 968, None),
    ("waist-hip-ratio", 226, None),
    ("education", 373, 3),
    ("cholesterol", 204, None),
    ("hdl", 737, None),
    ("ldl", 233, None),
    ("cholesterol-hdl-ratio", 412, None),
)


def _grimage(name: str, model: str, version: int, unit: str, n_cpgs: int, error: str = UNKNOWN_ERROR) -> ClockEntry:
    return blood_clock(
        name,
        kind("downloaded:from_model", model=model),
        unit,
        GRIMAGE_PAPERS[version],
        n_cpgs,
        terms=LICENSED,
        error=error,
        resource=GRIMAGE_FILES[version],
        group="grimage",
    )


ENTRIES = (
    blood_clock(
        "phenoage",
        LINEAR,
        "years",
        "Levine ME et al. An epigenetic biomarker of aging for lifespan and healthspan. Aging 2018",
        513,
        terms=LICENSED,
        group=CLASSIC,
    ),
    blood_clock(
        "dunedinpace",
        kind("linear:from_table", preparation="quantiles"),
        "years per year",
        "Belsky DW et al. DunedinPACE, a DNA methylation biomarker of the pace of aging. eLife 2022",
        173,
        terms="Research use only",
        group=CLASSIC,
    ),
    blood_clock(
        "dnamtl",
        LINEAR,
        "kilobases",
        "Lu AT et al. DNA methylation-based estimator of telomere length. Aging 2019",
        140,
        terms=LICENSED,
        group=CLASSIC,
    ),
    _grimage("grimage", "GrimAge", 1, "years", 1030),
    _grimage("grimage2", "GrimAge", 2, "years", 1030),
    *(
        _grimage(f"grimage-{name}", model, version, unit, n_cpgs, PROTEIN_ERROR if unit == "pg/mL" else UNKNOWN_ERROR)
        for name, model, version, unit, n_cpgs in GRIMAGE_COMPONENTS
    ),
    *(
        pc_clock(name, kind("downloaded:from_column"), tissue="blood", tissues=("blood",), terms=PC_TERMS)
        for name in ("pc-phenoage", "pc-grimage")
    ),
    blood_clock("hrs-phenoage", LINEAR, "years", PC_CITATION, 959, group=LATER),
    blood_clock(
        "zhang2017",
        LINEAR,
        "score",
        "Zhang Y et al. DNA methylation signatures in peripheral blood strongly predict all-cause mortality. "
        "Nat Commun 2017",
        10,
        group=LATER,
    ),
    blood_clock(
        "intrinsic-capacity",
        LINEAR,
        "score",
        "Fuentealba M et al. A blood-based epigenetic clock for intrinsic capacity predicts mortality and is "
        "associated with clinical, immunological and lifestyle factors. Nat Aging 2025",
        91,
        group=LATER,
    ),
    blood_clock(
        "crp",
        LINEAR,
        "score",
        "Gadd DA et al. Epigenetic scores for the circulating proteome as tools for disease prediction. eLife 2022",
        100,
        group=LATER,
    ),
    *(
        blood_clock(
            name,
            LINEAR,
            "score",
            MCCARTNEY,
            n_cpgs,
            error=f"explains {explained}% of the trait's variance, in the preprint" if explained else UNKNOWN_ERROR,
            group=LATER,
        )
        for name, n_cpgs, explained in TRAITS
    ),
)
