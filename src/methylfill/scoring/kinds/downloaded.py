"""Linear clocks whose weights are downloaded: from each published file to a table, and from that to a clock."""

from typing import Any

import polars as pl

from methylfill.core.probes import without_suffixes
from methylfill.scoring.entry import Supplies
from methylfill.scoring.kinds.linear import INTERCEPT, TERMS, Linear

PC_COLUMNS = {
    "PCHorvathS2013": "pc-horvath2013",
    "PCHorvathS2018": "pc-horvath2018",
    "PCHannumG2013": "pc-hannum",
    "PCPhenoAge": "pc-phenoage",
    "PCGrimAge": "pc-grimage",
}
_LOWER_CASE_TERMS = pl.col("probe_id").replace({term.capitalize(): term for term in TERMS})


def from_column(supplies: Supplies, link: str = "linear") -> Linear:
    """The table has `probe_id`, and a column of weights for each clock."""
    assert supplies.downloaded is not None
    return Linear.of(supplies.downloaded.select("probe_id", weight=supplies.name).drop_nulls(), link)


def from_model(supplies: Supplies, model: str) -> Linear:
    """The table has `model`, `probe_id` and `weight`."""
    assert supplies.downloaded is not None
    return Linear.of(supplies.downloaded.filter(model=model))


def tabulate_pc_clocks(objects: dict[str, Any]) -> pl.DataFrame:
    """dnaMethyAge's file, in which each clock's components are already folded into one weight per CpG."""
    parts = [
        pl.DataFrame(
            {"probe_id": [str(probe) for probe in frame["Probe"]]}
            | {name: frame[column].to_numpy(float) for column, name in PC_COLUMNS.items() if column in frame}
        )
        for frame in (objects["coefs"], objects["PCGrimAge_agesex"])
    ]
    return pl.concat(parts, how="diagonal").with_columns(_LOWER_CASE_TERMS)


def tabulate_sesame_clock(model: dict[str, Any], name: str) -> pl.DataFrame:
    """A matrix holds the mean of a CpG's replicate probes, so their weights add up."""
    probes, _ = without_suffixes(pl.Series("probe_id", [INTERCEPT, *map(str, model["param"]["Probe_ID"])]))
    weights = pl.Series(name, [*model["intercept"], *model["param"]["slope"]], pl.Float64)
    return pl.DataFrame([probes, weights]).group_by("probe_id", maintain_order=True).sum()


def tabulate_grimage(published: pl.DataFrame) -> pl.DataFrame:
    """Its components, and GrimAge itself as one more linear model.

    GrimAge is a Cox predictor of the components, age and sex, moved to the mean and SD of age in the training set.
    Every step is linear, so they fold into one weight per CpG.
    """
    rows = published.select(
        model="Y.pred", probe_id="var", weight=pl.col("beta").cast(pl.String).str.strip_chars().cast(pl.Float64)
    ).with_columns(_LOWER_CASE_TERMS)
    cox, moments = (dict(rows.filter(model=name).drop("model").rows()) for name in ("COX", "transform"))
    components = rows.filter(~pl.col("model").is_in(["COX", "transform"]))
    years = moments["sd_age"] / moments["sd_cox"]  # Per unit of the Cox predictor.
    own = {
        INTERCEPT: moments["m_age"] - years * moments["m_cox"],
        "age": years * cox["age"],
        "female": years * cox["female"],
    }
    through = components.select("probe_id", pl.col("weight") * years * pl.col("model").replace_strict(cox))
    folded = pl.concat([pl.DataFrame({"probe_id": own.keys(), "weight": own.values()}), through])
    folded = folded.group_by("probe_id", maintain_order=True).sum()
    return pl.concat([components, folded.select(pl.lit("GrimAge").alias("model"), pl.all())])
