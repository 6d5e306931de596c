"""The report's section on cell fractions."""

from typing import Any

import polars as pl

from methylfill.reporting.methods import Methods
from methylfill.reporting.subject import Subject
from methylfill.scoring.composition import NO_FRACTIONS

HOUSEMAN = (
    "Houseman EA et al. DNA methylation arrays as surrogate measures of cell mixture distribution. "
    "BMC Bioinformatics 2012"
)
SOURCES = {
    "blood6-450k": "Reinius LE et al. Differential DNA methylation in purified human blood cells. PLoS One 2012",
    "blood6-epic": "Salas LA et al. An optimized library for reference-based deconvolution of whole-blood biospecimens "
    "assayed using the Illumina HumanMethylationEPIC BeadArray. Genome Biol 2018",
    "blood12": "Ying K et al. Biolearn, an open-source library for biomarkers of aging. bioRxiv 2023. "
    "doi:10.1101/2023.12.02.569722",
}


def describe(subject: Subject) -> dict[str, Any] | None:
    if subject.cells is None or (rows := subject.cells.drop_nulls("fraction")).is_empty():
        return None
    fraction = pl.col("fraction")
    types = rows.group_by("cell_type", maintain_order=True).agg(
        pl.col("fraction", "lower", "upper").mean(),
        lowest=fraction.min(),
        highest=fraction.max(),
        width=(pl.col("upper") - pl.col("lower")).mean(),
    )
    samples = subject.cells.unique("sample_id", keep="first", maintain_order=True)
    noted = samples.drop_nulls("note").select("sample_id", pl.col("note").str.strip_prefix(NO_FRACTIONS))
    return {
        "types": types.sort("fraction", descending=True, maintain_order=True).to_dicts(),
        "estimated": rows["sample_id"].n_unique(),
        "references": rows["reference"].unique(maintain_order=True).to_list(),
        "fewest_markers": rows["n_measured"].min(),
        "worst_fit": rows["r2"].min(),
        "noted": noted.rows(),
    }


def state_methods(subject: Subject, methods: Methods) -> None:
    assert subject.cells is not None
    sentence = (
        f"Cell fractions were estimated from measured marker CpGs by constrained least squares{methods.cite(HOUSEMAN)}"
    )
    names = subject.cells.drop_nulls("fraction")["reference"].unique(maintain_order=True)
    references = " or ".join(name + methods.cite(SOURCES.get(name, "")) for name in names)
    methods.sentences.append(f"{sentence}, with the reference {references}.")
