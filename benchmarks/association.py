"""Error rates and power of `associate` in studies with a known answer, beside the usual alternatives.

    python benchmarks/association.py [--draws N] [--seed N] [STUDY...]

The 300 adult cortex samples are real. Platforms and exposures are imitated. Only CpGs that a platform lacks are judged.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import polars as pl
import typer
from scipy import special, stats

from methylfill.association.associate import associate
from methylfill.association.options import AssociationOptions
from methylfill.core.dataset import Dataset
from methylfill.core.grid import Ints, Mask
from methylfill.core.numerics import Doubles, m_values

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SAMPLES, DONORS, COMPONENTS = 300, 60, 10
BLOCK_SHARE, MOVED_SHARE, EFFECT_IN_SDS, PLATFORM_BIAS = 0.45, 0.1, 0.7, 0.2


@dataclass(frozen=True)
class Study:
    values: Doubles  # M-values, samples × CpGs, with none missing.
    sheet: dict[str, Any]  # The trait, then any covariates.
    platform: Ints  # The donors are on platform 0, which has every CpG.
    lacking: Mask  # platforms × CpGs
    effects: Doubles | None  # None if only the complete data can tell.


type Random = np.random.Generator


def two_platforms(values: Doubles, ages: Doubles, random: Random) -> Study:
    """With age as the trait."""
    platform = (random.permutation(SAMPLES) >= DONORS).astype(np.intp)
    lacking = np.outer([False, True], random.random(values.shape[1]) < BLOCK_SHARE)
    return Study(values, {"trait": ages}, platform, lacking, None)


def planted(values: Doubles, random: Random) -> Doubles:
    sizes = EFFECT_IN_SDS * values.std(axis=0) * random.choice([-1, 1], values.shape[1])
    return np.asarray(sizes * (random.random(values.shape[1]) < MOVED_SHARE))


def exposure(values: Doubles, ages: Doubles, random: Random, odds: Doubles | float = 0) -> Study:
    exposed, effects = random.random(SAMPLES) < special.expit(odds), planted(values, random)
    study = two_platforms(values + np.outer(exposed, effects), ages, random)
    return replace(study, sheet={"trait": exposed.astype(int)}, effects=effects)


def confounder(values: Doubles, ages: Doubles, random: Random) -> Study:
    """The old are more often exposed, and age is a covariate."""
    study = exposure(values, ages, random, stats.zscore(ages))
    return replace(study, sheet=study.sheet | {"age": ages})


def three_platforms(values: Doubles, ages: Doubles, random: Random) -> Study:
    """A CpG is lacked by the second platform, by the third or by both, and 2% of the other values are missing."""
    study = exposure(values, ages, random)
    lacking = (random.integers(1, 4, values.shape[1]) & np.arange(3)[:, None] > 0) & study.lacking[1]
    values = np.where(random.random(values.shape) < 0.02, np.nan, study.values)
    return replace(study, values=values, platform=study.platform * random.integers(1, 3, SAMPLES), lacking=lacking)


def other_cpgs(values: Doubles, ages: Doubles, random: Random) -> Study:
    """On the second platform's samples the exposure moves other CpGs. The donors' effects are the true ones."""
    study = exposure(values, ages, random)
    assert study.effects is not None
    change = np.outer(study.sheet["trait"] * study.platform, planted(values, random) - study.effects)
    return replace(study, values=study.values + change)


def other_cells(values: Doubles, ages: Doubles, random: Random) -> Study:
    """On the second platform's samples the exposure also moves the first principal component by 1.5 SDs."""
    study = exposure(values, ages, random)
    _, sizes, directions = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    change = np.outer(study.sheet["trait"] * study.platform, 1.5 * sizes[0] * directions[0] / SAMPLES**0.5)
    return replace(study, values=study.values + change)


STUDIES: dict[str, Callable[[Doubles, Doubles, Random], Study]] = {
    "exposure": exposure,
    "confounder": confounder,
    "three-platforms": three_platforms,
    "other-cpgs": other_cpgs,
    "other-cells": other_cells,
    "age": two_platforms,
}


def tests(values: Doubles, sheet: dict[str, Any], platform: Ints) -> pl.DataFrame:
    samples = pl.DataFrame({"sample_id": np.arange(SAMPLES).astype(str), "platform": platform.astype(str), **sheet})
    cpgs = pl.DataFrame({"probe_id": np.arange(values.shape[1]).astype(str)})
    dataset = Dataset(special.expit(values * np.log(2)).astype(np.float32), samples, cpgs)
    return associate(dataset, AssociationOptions(trait="trait", covariates=",".join(list(sheet)[1:]), scale="m"))[0]


def analyses(study: Study, random: Random) -> Iterator[pl.DataFrame]:
    """For each method and judged CpG: its test, the true effect, and whether a hit there would be false."""
    values = study.values + random.normal(0, PLATFORM_BIAS, study.lacking.shape)[study.platform]
    given, judged = np.where(study.lacking[study.platform], np.nan, values), np.asarray(study.lacking.any(axis=0))
    # The components are those of the shared CpGs, within platforms.
    shared = given[:, ~judged].copy()
    for platform in np.unique(study.platform):
        shared[study.platform == platform] -= np.nanmean(shared[study.platform == platform], axis=0)
    shared = np.nan_to_num(shared)
    scores = np.linalg.eigh(shared @ shared.T).eigenvectors[:, -COMPONENTS:]
    components = {f"pc{number}": score for number, score in enumerate(scores.T)}

    found = tests(given, study.sheet, study.platform)
    adjusted = tests(given, study.sheet | components, study.platform)
    measured = {name: pl.col(f"{name}_measured") for name in ("effect", "se", "p")}
    if study.effects is None:
        complete = tests(values, study.sheet, study.platform)
        true, null = complete["effect"].to_numpy(), complete["p"].to_numpy() > 0.05
    else:
        true, null = study.effects, study.effects == 0
    for method, table in (
        ("associate", found),
        ("measured values", found.select(**measured)),
        (f"measured values and {COMPONENTS} PCs", adjusted.select(**measured)),
    ):
        rows = table.select("effect", "se", "p", method=pl.lit(method), true=true, null=null).filter(judged)
        hit = stats.false_discovery_control(rows["p"].fill_null(1)) <= 0.05
        yield rows.with_columns(hit=hit, fell_back=found.filter(judged)["note"].is_not_null())


def main(
    studies: Annotated[list[str] | None, typer.Argument(help=", ".join(STUDIES))] = None,
    draws: int = 12,
    seed: int = 0,
    data: Path = DATA,
) -> None:
    sheet = pl.read_csv(data / "cohorts/cortex.samples.csv").filter(pl.col("age") > 17)
    sheet = sheet.unique("age", keep="first", maintain_order=True).head(SAMPLES)  # Some people are there twice.
    betas = pl.read_parquet(data / "cohorts/cortex.parquet", columns=sheet["sample_id"].to_list()).to_numpy().T
    values = m_values(betas[:, ~np.isnan(betas).any(axis=0)].astype(np.float64))
    effect, true, hit, null = pl.col("effect"), pl.col("true"), pl.col("hit"), pl.col("null")
    false = hit & (null | (effect * true < 0))
    print("study\tmethod\ttrue hits a draw\tfalse share\tnull p < 0.05\teffect ÷ true\twithin 1.96 se\tfell back")
    for name in studies or STUDIES:
        random = np.random.default_rng(seed)
        drawn = (STUDIES[name](values, sheet["age"].to_numpy(), random) for _ in range(draws))
        rows = pl.concat(table for study in drawn for table in analyses(study, random))
        figures = rows.group_by("method", maintain_order=True).agg(
            hits=(hit & ~false).sum() / draws,
            false=false.sum() / hit.sum().clip(1),
            null=(pl.col("p") < 0.05).filter(null).mean(),
            slope=(effect * true).filter(~null).sum() / (true**2).filter(~null).sum(),
            covered=((effect - true).abs() < 1.96 * pl.col("se")).filter(~null).mean(),
            fell_back=pl.col("fell_back").mean(),
        )
        for method, hits, *shares in figures.rows():
            print(name, method, f"{hits:.0f}", *(f"{share:.3f}" for share in shares), sep="\t", flush=True)


if __name__ == "__main__":
    typer.run(main)
