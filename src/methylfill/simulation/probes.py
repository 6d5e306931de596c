"""Real probe ids at invented sites, and an age signal on the clocks' probes."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from methylfill.core.grid import Floats, Ints
from methylfill.data.bundled import bundled

# The smallest first, so that a tiny cohort still has a whole clock.
AGE_CLOCKS = ("hannum", "horvath2013", "horvath2018", "phenoage", "zhang2019")
HUMAN_ID_NUMBERS = 27_000_000  # Higher numbers would read as mouse probes.


def _clock_weights() -> list[pl.DataFrame]:
    weights = bundled("clock_weights")
    return [weights.filter(clock=name) for name in AGE_CLOCKS]


def name_probes(typical_logit: Floats, random: np.random.Generator) -> pl.DataFrame:
    """`probe_id` (sorted), the index of its `site`, and the `logit` of its mean beta.

    Real probes keep their level in blood, and go to the sites of the same rank, so that neighbours stay alike.
    """
    blood = bundled("blood")
    wanted = pl.concat(_clock_weights()).select("probe_id").join(blood, "probe_id", maintain_order="left")
    shuffled = blood[random.permutation(blood.height)]
    real = pl.concat([wanted, shuffled]).unique("probe_id", keep="first", maintain_order=True).head(len(typical_logit))
    real = real.sort("beta", maintain_order=True)

    sites, spare = np.split(random.permutation(len(typical_logit)), [real.height])
    beta = pl.col("beta")
    real = real.select(
        "probe_id", site=sites[np.argsort(typical_logit[sites], kind="stable")], logit=(beta / (1 - beta)).log()
    )
    invented = pl.DataFrame(
        {"probe_id": _unused_ids(len(spare), blood["probe_id"]), "site": spare, "logit": typical_logit[spare]}
    )
    return pl.concat([real, invented]).sort("probe_id")


def _unused_ids(count: int, used: pl.Series) -> pl.Series:
    """Spread evenly among the real ones."""
    if not count:
        return used.clear()
    enough = count + len(used)
    ids = "cg" + pl.Series(np.arange(enough) * HUMAN_ID_NUMBERS // enough).cast(pl.String).str.zfill(8)
    free = ids.filter(~ids.is_in(used.implode()))
    return free.gather(np.arange(count) * len(free) // count)


@dataclass(frozen=True, eq=False)
class AgeSignal:
    cpgs: Ints  # Ascending.
    shortfall: NDArray[np.float64]  # samples × clocks: what each clock's weighted sum lacks for the sample's age.
    response: NDArray[np.float64]  # clocks × cpgs: the change in betas that adds 1 to one clock and 0 to the others.

    def add_to(self, betas: Floats, samples: slice, cpgs: slice) -> None:
        start, stop = np.searchsorted(self.cpgs, (cpgs.start, cpgs.stop))
        if stop > start:
            columns = self.cpgs[start:stop] - cpgs.start
            change = (self.shortfall[samples, :, None] * self.response[:, start:stop]).sum(axis=1)
            betas[:, columns] = (betas[:, columns] + change).clip(0, 1)


def age_signal(probes: pl.DataFrame, ages: NDArray[np.float64]) -> AgeSignal:
    """The smallest change to the blood profile at which each clock reads these ages."""
    profile = 1 / (1 + np.exp(-probes["logit"].to_numpy().astype(np.float64)))
    index = probes.select("probe_id").with_row_index()
    clocks = [(table.filter(probe_id="intercept"), table.join(index, "probe_id")) for table in _clock_weights()]
    cpgs = np.unique(np.concatenate([terms["index"].to_numpy() for _, terms in clocks])).astype(np.intp)
    rows, shortfalls = [], []
    for name, whole, (intercept, terms) in zip(AGE_CLOCKS, _clock_weights(), clocks, strict=True):
        if terms.height < whole.height - 1:
            continue
        row, offset = np.zeros(len(cpgs)), float(intercept["weight"].sum())
        row[np.searchsorted(cpgs, terms["index"].to_numpy())] = terms["weight"].to_numpy()
        if name == "zhang2019":  # It reads z-scores over the whole array.
            row /= profile.std()
            offset -= row.sum() * profile.mean()
        horvath = np.where(ages < 20, np.log((ages + 1) / 21), (ages - 20) / 21)
        rows.append(row)
        shortfalls.append((horvath if name.startswith("horvath") else ages) - offset - row @ profile[cpgs])
    weights = np.reshape(rows, (len(rows), len(cpgs)))
    # Betas near 0 or 1 have little room to move.
    leeway = weights * profile[cpgs] * (1 - profile[cpgs])
    response = np.linalg.solve(leeway @ weights.T, leeway)
    return AgeSignal(cpgs, np.reshape(shortfalls, (len(rows), len(ages))).T, response)
