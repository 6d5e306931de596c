"""The list of clocks. Their weights are in data/clock_weights.parquet, so that this imports quickly."""

from dataclasses import dataclass
from typing import Literal

NO_TERMS = "No restriction known"
LICENSED = "Commercial use needs a licence"

YING = "Ying K et al. Causality-enriched epigenetic age uncouples damage and adaptation. Nat Aging 2024"
LEE = (
    "Lee Y et al. Placental epigenetic clocks: estimating gestational age using placental DNA methylation levels. "
    "Aging 2019"
)


@dataclass(frozen=True)
class Clock:
    """The score is `transform(intercept + Σ weight × scaling(beta))`."""

    name: str
    tissue: str
    unit: str
    citation: str
    terms: str = NO_TERMS
    transform: Literal["linear", "horvath"] = "linear"
    scaling: Literal["none", "z-score", "quantile"] = "none"
    specialised: bool = False  # Meaningless outside its tissue, which every score's note then names.


CLOCKS = {
    clock.name: clock
    for clock in (
        Clock(
            "horvath2013",
            "many tissues",
            "years",
            "Horvath S. DNA methylation age of human tissues and cell types. Genome Biol 2013",
            transform="horvath",
        ),
        Clock(
            "horvath2018",
            "skin and blood",
            "years",
            "Horvath S et al. Epigenetic clock for skin and blood cells applied to Hutchinson Gilford Progeria "
            "Syndrome and ex vivo studies. Aging 2018",
            LICENSED,
            transform="horvath",
        ),
        Clock(
            "hannum",
            "blood",
            "years",
            "Hannum G et al. Genome-wide methylation profiles reveal quantitative views of human aging rates. "
            "Mol Cell 2013",
        ),
        Clock(
            "phenoage",
            "blood",
            "years",
            "Levine ME et al. An epigenetic biomarker of aging for lifespan and healthspan. Aging 2018",
            LICENSED,
        ),
        Clock(
            "zhang2019",
            "blood and saliva",
            "years",
            "Zhang Q et al. Improved precision of epigenetic clock estimates across tissues and its implication for "
            "biological ageing. Genome Med 2019",
            scaling="z-score",
        ),
        Clock(
            "dunedinpace",
            "blood",
            "years per year",
            "Belsky DW et al. DunedinPACE, a DNA methylation biomarker of the pace of aging. eLife 2022",
            "Research use only",
            scaling="quantile",
        ),
        Clock(
            "dnamtl",
            "blood",
            "kilobases",
            "Lu AT et al. DNA methylation-based estimator of telomere length. Aging 2019",
            LICENSED,
        ),
        Clock(
            "lin",
            "blood",
            "years",
            "Lin Q et al. DNA methylation levels at individual age-associated CpG sites can be indicative for life "
            "expectancy. Aging 2016",
        ),
        Clock("causage", "blood", "years", YING),
        Clock("damage", "blood", "years", YING),
        Clock("adaptage", "blood", "years", YING),
        Clock(
            "encen40",
            "blood and saliva, from age 40",
            "years",
            "Dec E et al. Centenarian clocks: epigenetic clocks for validating claims of exceptional longevity. "
            "GeroScience 2023",
            specialised=True,
        ),
        Clock(
            "cortical",
            "brain cortex",
            "years",
            "Shireby GL et al. Recalibrating the epigenetic clock: implications for assessing biological age in the "
            "human cortex. Brain 2020",
            transform="horvath",
            specialised=True,
        ),
        Clock(
            "pedbe",
            "children's buccal cells",
            "years",
            "McEwen LM et al. The PedBE clock accurately estimates DNA methylation age in pediatric buccal cells. "
            "PNAS 2020",
            transform="horvath",
            specialised=True,
        ),
        Clock(
            "knight",
            "cord blood and newborns' blood spots",
            "weeks",
            "Knight AK et al. An epigenetic clock for gestational age at birth based on blood methylation data. "
            "Genome Biol 2016",
            specialised=True,
        ),
        Clock(
            "haftorn",
            "cord blood",
            "days",
            "Haftorn KL et al. An EPIC predictor of gestational age and its application to newborns conceived by "
            "assisted reproductive technologies. Clin Epigenetics 2021",
            specialised=True,
        ),
        Clock(
            "mayne",
            "placenta",
            "weeks",
            "Mayne BT et al. Accelerated placental aging in early onset preeclampsia pregnancies identified by DNA "
            "methylation. Epigenomics 2017",
            specialised=True,
        ),
        Clock("lee-robust", "placenta", "weeks", LEE, specialised=True),
        Clock("lee-control", "placenta", "weeks", LEE, specialised=True),
        Clock("lee-refined", "placenta at term", "weeks", LEE, specialised=True),
    )
}
