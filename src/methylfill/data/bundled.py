"""The tables that scripts/rebuild_data.py and scripts/rebuild_atlas.py make, and the helper for R."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Literal

import polars as pl

Name = Literal[
    "adult_liver",
    "age_loadings",
    "altumage_units",
    "blood",
    "blup_weights",
    "cell_references",
    "clock_weights",
    "dunedinpace_means",
    "fetal_liver",
    "horvath_probes",
    "life_histories",
    "miage",
]


def bundled_path(name: Name) -> Path:
    return Path(__file__).with_name(f"{name}.parquet")


def bundled_checksum(name: Name) -> str:
    return hashlib.sha256(bundled_path(name).read_bytes()).hexdigest()


def bundled(name: Name, columns: list[str] | None = None) -> pl.DataFrame:
    """The weights have clock, probe_id and weight, with a row named intercept; the profiles have probe_id and beta.

    The livers have only beta, for the probes of `blood`.

    `age_loadings` has clock, probe_id and loading: sign(w) |w / max |w||^¼ for the weights w of twenty clocks. It is
    frozen and never rebuilt, because filled values depend on it.
    """
    if name == "blood":
        return _blood().select(columns or pl.all())
    return pl.read_parquet(bundled_path(name), columns=columns, glob=False)


def r_helper() -> str:
    return Path(__file__).with_name("read_methylfill.R").read_text(encoding="utf-8")


@cache
def _blood() -> pl.DataFrame:
    """It is the largest table, and filling, QC and the clocks all ask for it."""
    return pl.read_parquet(bundled_path("blood"), glob=False)
