"""Small seeded cohorts for the tests of the imputation methods."""

import numpy as np
import polars as pl
from support import dataset_of, shared

from methylfill.filling.options import FillOptions
from methylfill.stages.filling import fill_gaps


def betas_of(samples, cpgs, seed=0, noise=0.02):
    """Each CpG has a level, and the samples differ along two factors. No value comes near 0 or 1."""
    random = np.random.default_rng(seed)
    factors = random.normal(size=(samples, 2)) @ random.normal(size=(2, cpgs))
    betas = random.uniform(0.3, 0.7, cpgs) + 0.03 * factors + random.normal(0, noise, (samples, cpgs))
    return betas.clip(0.02, 0.98).astype(np.float32)


def with_gaps(betas, share=0.1, seed=1):
    """Random gaps, which leave every CpG a value."""
    random = np.random.default_rng(seed)
    hidden = random.random(betas.shape) < share
    hidden[:, hidden.all(axis=0)] = False
    return np.where(hidden, np.float32(np.nan), betas)


def with_blocks(betas, platforms=2, share=0.3, seed=2):
    """Sample i is on platform i mod `platforms`, and a share of the CpGs is lacking from one of them."""
    random = np.random.default_rng(seed)
    lacking = np.where(random.random(betas.shape[1]) < share, random.integers(platforms, size=betas.shape[1]), -1)
    return np.where(np.arange(len(betas))[:, None] % platforms == lacking, np.float32(np.nan), betas)


def on_platforms(betas, platforms=1, **cpg_columns):
    return dataset_of(betas, {"platform": [f"p{number % platforms}" for number in range(len(betas))]}, **cpg_columns)


def annotation_of(cpgs, seed=3):
    """Two chromosomes, in no order, with islands."""
    random = np.random.default_rng(seed)
    pos = random.permutation(cpgs) * 40 + 1
    inside = pos // 400 % 3 == 0
    return {
        "chrom": random.choice(["chr1", "chr2"], cpgs).tolist(),
        "pos": pos.tolist(),
        "strand": random.choice(["+", "-"], cpgs).tolist(),
        "island": [f"island{at // 400}" if is_inside else None for at, is_inside in zip(pos, inside, strict=True)],
        "relation": np.where(inside, "Island", "OpenSea").tolist(),
    }


def write_matrix(betas, probe_ids, path):
    columns = {f"donor{number}": row for number, row in enumerate(betas)}
    pl.DataFrame({"probe_id": probe_ids, **columns}).fill_nan(None).write_csv(path, separator="\t", null_value="NA")
    return str(path)


def filled(dataset, method, **options):
    return fill_gaps(dataset, FillOptions(method=method, self_check=False, **options))


def mae(result, truth, betas):
    return float(np.abs(result.betas - truth)[np.isnan(betas)].mean())


def real_cohort(name):
    """The CpGs of a cohort that have no gap."""
    betas = pl.read_parquet(shared(f"data/cohorts/{name}.parquet")).drop("probe_id").to_numpy().T.astype(np.float32)
    return betas[:, ~np.isnan(betas).any(axis=0)]
