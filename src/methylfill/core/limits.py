"""The largest inputs that are read. Each limit lies well above what any study has."""

from methylfill.core.errors import MethylfillError

MAX_LINE_BYTES = 64 << 20
MAX_SAMPLES = 100_000
MAX_SITES = 100_000_000


def check_size(label: str, samples: int = 0, sites: int = 0) -> None:
    if samples > MAX_SAMPLES:
        raise MethylfillError(
            f"{label}: more than {MAX_SAMPLES:,} samples, which is the limit. If the samples are in rows, give "
            "--samples-in rows; otherwise split the cohort."
        )
    if sites > MAX_SITES:
        raise MethylfillError(f"{label}: more than {MAX_SITES:,} sites, which is the limit. Keep only the CpGs.")
