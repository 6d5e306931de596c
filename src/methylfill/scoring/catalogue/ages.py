"""Clocks that were trained on a person's age."""

from math import inf

from methylfill.scoring.catalogue.common import (
    CC_BY,
    CLASSIC,
    LATER,
    LICENSED,
    LINEAR,
    LOG_LINEAR,
    PATENTED,
    PC_TERMS,
    blood_clock,
    pc_clock,
)
from methylfill.scoring.entry import ClockEntry, kind

ZHANG = (
    "Zhang Q et al. Improved precision of epigenetic clock estimates across tissues and its implication for "
    "biological ageing. Genome Med 2019"
)
YING = "Ying K et al. Causality-enriched epigenetic age uncouples damage and adaptation. Nat Aging 2024"
RETRO = (
    "Ndhlovu LC et al. Retro-age: a unique epigenetic biomarker of aging captured by DNA methylation states of "
    "retroelements. Aging Cell 2024"
)
SKIN_AND_BLOOD = ("blood", "cord-blood", "skin", "saliva", "buccal")

ENTRIES = (
    ClockEntry(
        "horvath2013",
        kind("linear:from_table", link="horvath", preparation="bmiq"),
        "years",
        "Horvath S. DNA methylation age of human tissues and cell types. Genome Biol 2013",
        353,
        tissue="many tissues",
        terms=PATENTED,
        error="median error 3.6 years",
        group=CLASSIC,
    ),
    ClockEntry(
        "horvath2018",
        LOG_LINEAR,
        "years",
        "Horvath S et al. Epigenetic clock for skin and blood cells applied to Hutchinson Gilford Progeria "
        "Syndrome and ex vivo studies. Aging 2018",
        391,
        tissue="skin and blood",
        tissues=SKIN_AND_BLOOD,
        terms=LICENSED,
        group=CLASSIC,
    ),
    blood_clock(
        "hannum",
        LINEAR,
        "years",
        "Hannum G et al. Genome-wide methylation profiles reveal quantitative views of human aging rates. "
        "Mol Cell 2013",
        71,
        terms=PATENTED,
        error="error 4.9 years in the validation cohort",
        group=CLASSIC,
    ),
    *(
        ClockEntry(
            name,
            kind("linear:from_table", preparation="z-scores", table=table),
            "years",
            ZHANG,
            n_cpgs,
            tissue="blood and saliva",
            tissues=("blood", "saliva"),
            group=group,
        )
        for name, table, n_cpgs, group in (
            ("zhang2019", "clock_weights", 514, CLASSIC),
            ("zhang2019-blup", "blup_weights", 319_607, None),
        )
    ),
    blood_clock(
        "lin",
        LINEAR,
        "years",
        "Lin Q et al. DNA methylation levels at individual age-associated CpG sites can be indicative for life "
        "expectancy. Aging 2016",
        99,
        group=CLASSIC,
    ),
    *(
        blood_clock(name, LINEAR, "years", YING, n_cpgs, terms=PATENTED, group=CLASSIC)
        for name, n_cpgs in (("causage", 585), ("damage", 1089), ("adaptage", 999))
    ),
    ClockEntry(
        "encen40",
        LINEAR,
        "years",
        "Dec E et al. Centenarian clocks: epigenetic clocks for validating claims of exceptional longevity. "
        "GeroScience 2023",
        559,
        tissue="blood and saliva, from age 40",
        tissues=("blood", "saliva"),
        ages=(40, inf),
        group=CLASSIC,
    ),
    ClockEntry(
        "cortical",
        LOG_LINEAR,
        "years",
        "Shireby GL et al. Recalibrating the epigenetic clock: implications for assessing biological age in the "
        "human cortex. Brain 2020",
        347,
        tissue="brain cortex",
        tissues=("cortex",),
        error="RMSE 3.6 years in test data, and 5.1 in an independent cohort",
        group=CLASSIC,
    ),
    ClockEntry(
        "altumage",
        kind("network:altumage"),
        "years",
        "de Lima Camillo LP et al. A pan-tissue DNA-methylation epigenetic clock based on deep learning. "
        "npj Aging 2022",
        20_318,
        tissue="many tissues",
    ),
    ClockEntry(
        "intrinclock",
        LOG_LINEAR,
        "years",
        "Tomusiak A et al. Development of an epigenetic clock resistant to changes in immune cell composition. "
        "Commun Biol 2024",
        380,
        tissue="many tissues",
        terms="Non-commercial use only",
        group=LATER,
    ),
    blood_clock(
        "vidal-bralo",
        LINEAR,
        "years",
        "Vidal-Bralo L et al. Simplified assay for epigenetic age estimation in whole blood of adults. "
        "Front Genet 2016",
        8,
        group=LATER,
    ),
    blood_clock("retro-age1", LINEAR, "years", RETRO, 1317, terms=CC_BY, group=LATER),
    blood_clock("retro-age2", LINEAR, "years", RETRO, 1378, terms=CC_BY, group=LATER),
    pc_clock("pc-horvath2013", kind("downloaded:from_column", link="horvath"), tissue="many tissues", terms=PC_TERMS),
    pc_clock(
        "pc-horvath2018",
        kind("downloaded:from_column", link="horvath"),
        tissue="skin and blood",
        tissues=SKIN_AND_BLOOD,
        terms=PC_TERMS,
    ),
    pc_clock("pc-hannum", kind("downloaded:from_column"), tissue="blood", tissues=("blood",), terms=PC_TERMS),
)
