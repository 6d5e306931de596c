"""Made-up samples on the clocks' real probes."""

from functools import cache

import numpy as np
import polars as pl
from support import dataset_of, shared

from methylfill.core.dataset import Dataset
from methylfill.data.bundled import bundled
from methylfill.filling.options import FillOptions
from methylfill.scoring.entry import Supplies
from methylfill.scoring.options import ClockOptions
from methylfill.scoring.registry import CLOCKS
from methylfill.stages.filling import OFFLINE
from methylfill.stages.scoring import score_dataset


def clock_named(name):
    return CLOCKS[name].build(Supplies(name))


def formula(probes):
    """A beta from each name's last digits, so that peers' scores can be kept whatever else is in the array."""
    return 0.5 + 0.45 * np.sin(probes.str.extract(r"(\d+)\D*$").cast(pl.Int64).fill_null(0).to_numpy())


@cache
def whole_arrays(real=False):
    """Complete arrays with the CpGs of every bundled clock, the sites of the mouse clocks on mm10 among them.

    They are the blood reference with made-up noise, or else a real 450K blood profile and a real EPIC liver. Each of
    those takes the probes that it lacks from the other, and what both lack from the formula.
    """
    weights = bundled("clock_weights").filter(pl.col("probe_id") != "intercept", ~pl.col("clock").str.contains("@"))
    sites = weights.filter(pl.col("probe_id").str.starts_with("chr"))["probe_id"]
    table = pl.concat([bundled("blood"), weights.select("probe_id")], how="diagonal").unique("probe_id", keep="first")
    if real:
        blood = pl.read_parquet(shared("data/cohorts/blood_mean_450k.parquet")).select("probe_id", blood="beta")
        liver = pl.read_parquet(shared("data/cohorts/liver_epic.parquet")).select("probe_id", liver=pl.nth(1))
        table = table.join(blood, "probe_id", "left").join(liver.drop_nans(), "probe_id", "left")
    table = table.filter(~pl.col("probe_id").is_in(sites.implode())).sort("probe_id")
    table = pl.concat([table, sites.unique().sort().to_frame()], how="diagonal")
    made_up = pl.Series(formula(table["probe_id"]))
    if real:
        samples = {"blood": pl.coalesce("blood", "liver", made_up), "liver": pl.coalesce("liver", "blood", made_up)}
    else:
        samples = {"made-up": pl.coalesce(pl.col("beta") + 0.1 * (made_up - 0.5), made_up).clip(0.001, 0.999)}
    betas = table.select(**samples).to_numpy().T.round(4).astype(np.float32, order="C")
    sheet = pl.DataFrame({"sample_id": list(samples), "age": 50.0, "sex": ["F", "M"][: len(samples)]})
    return Dataset(betas, sheet, table.select("probe_id"), record={"genome": "mm10"})


def ageing_cohort(people=12, clock="hannum", others=300, seed=0):
    """Blood at one clock's CpGs, which come first and move with age, and at some other probes."""
    random, model, blood = np.random.default_rng(seed), clock_named(clock), bundled("blood")
    rest = blood["probe_id"].gather_every(1000)
    probes = pl.concat([model.cpgs, rest.filter(~rest.is_in(model.cpgs.implode()))[:others]])
    level = probes.replace_strict(blood["probe_id"], blood["beta"]).to_numpy()
    ages = np.linspace(25, 85, people)
    direction = np.pad(np.sign(model.weights), (0, others))
    change = np.outer((ages - 45) / 80, direction) + random.normal(0, 0.12, (people, len(probes)))
    return dataset_of(level + change * level * (1 - level), {"age": ages}, probe_id=probes)


def scores_of(dataset, genome=OFFLINE, filling=None, **options):
    return score_dataset(dataset, ClockOptions(**options), FillOptions(**filling or {}), genome).table
