"""Made-up samples on the clocks' real probes."""

from functools import cache

import numpy as np
import polars as pl
from support import dataset_of

from methylfill.data.bundled import bundled
from methylfill.scoring.model import bundled_models


@cache
def whole_arrays():
    """Two complete arrays with every clock CpG. The values come from a formula, so that peers' scores can be kept."""
    weights = bundled("clock_weights").filter(pl.col("probe_id") != "intercept").select("probe_id")
    table = pl.concat([bundled("blood"), weights.with_columns(beta=pl.lit(0.5, pl.Float32))])
    table = table.unique("probe_id", keep="first").sort("probe_id")
    wave = np.sin(np.outer([1.0, 2.3], np.arange(table.height)))
    betas = (table["beta"].to_numpy() + 0.05 * wave).clip(0.001, 0.999).round(4)
    return dataset_of(betas, probe_id=table["probe_id"])


def ageing_cohort(people=12, clock="hannum", others=300, seed=0):
    """Blood at one clock's CpGs, which come first and move with age, and at some other probes."""
    random, model, blood = np.random.default_rng(seed), bundled_models()[clock], bundled("blood")
    rest = blood["probe_id"].gather_every(1000)
    probes = pl.concat([model.probes, rest.filter(~rest.is_in(model.probes.implode()))[:others]])
    level = probes.replace_strict(blood["probe_id"], blood["beta"]).to_numpy()
    ages = np.linspace(25, 85, people)
    direction = np.pad(np.sign(model.weights), (0, others))
    change = np.outer((ages - 45) / 80, direction) + random.normal(0, 0.12, (people, len(probes)))
    return dataset_of(level + change * level * (1 - level), {"age": ages}, probe_id=probes)
