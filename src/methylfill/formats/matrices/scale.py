"""Make sure that a matrix holds betas. M-values and percentages are converted on request, and never guessed."""

import numpy as np

from methylfill.core.dataset import Dataset
from methylfill.core.errors import MethylfillError
from methylfill.core.grid import Floats, sample_blocks
from methylfill.core.phrases import listing
from methylfill.formats.options import ReadOptions
from methylfill.text.input_file import InputFile

# Normalisation and batch correction push betas out of [0, 1]: a few of them far, and many of them a little.
FAR, A_LITTLE, FEW = 0.5, 0.1, 0.2
LARGEST_M = 40


def _extremes(values: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(values, None, initial=np.inf)), float(np.fmax.reduce(values, None, initial=-np.inf))


def _outside(values: Floats, margin: float) -> np.ndarray:
    return (values < -margin) | (values > 1 + margin)


def _stray_sample(dataset: Dataset, margin: float, share: float) -> int | None:
    """The first sample with a value far out of range, or with more than this share past the margin."""
    for block in sample_blocks(dataset.shape):
        values = dataset.betas[block, :]
        low, high = _extremes(values)
        if low < -margin or high > 1 + margin:
            many = _outside(values, margin).sum(axis=1) > np.maximum(1, share * (~np.isnan(values)).sum(axis=1))
            stray = np.flatnonzero(many | _outside(values, FAR).any(axis=1))
            if len(stray):
                return int(block.start + stray[0])
    return None


def _refusal(label: str, dataset: Dataset, sample: int, wrong: np.ndarray, advice: str, scale: int = 1) -> Exception:
    cpg = int(wrong.argmax())
    value = scale * dataset.betas[sample : sample + 1, cpg : cpg + 1].item()
    return MethylfillError(
        f"{label}: sample {dataset.samples['sample_id'][sample]} has {value:g} at {dataset.cpgs['probe_id'][cpg]}, "
        f"{advice}"
    )


def _advice(values: Floats) -> str:
    finite = values[np.isfinite(values)]
    low, high = _extremes(finite)
    if low < -A_LITTLE and max(-low, high) <= LARGEST_M:
        return "If the file holds M-values, give --values m. Otherwise correct the value."
    if low >= -10 and 1 + A_LITTLE < high <= 110:
        return "If the file holds percentages, give --values percent; if M-values, --values m."
    return "Correct the value, or write NA if it is missing; --values converts only M-values and percentages."


def _convert(label: str, dataset: Dataset, kind: str) -> None:
    for block in sample_blocks(dataset.shape):
        values = dataset.betas[block, :].astype(np.float64)
        if kind == "percent":
            dataset.betas[block, :] = (values / 100).astype(np.float32)
            continue
        wrong = np.isfinite(values) & (np.abs(values) > LARGEST_M)
        if wrong.any():
            row = int(wrong.any(axis=1).argmax())
            raise _refusal(label, dataset, block.start + row, wrong[row], "which is no M-value. Check --values.")
        dataset.betas[block, :] = (1 / (1 + np.exp2(-values))).astype(np.float32)


def _refuse_mixed(source: InputFile, dataset: Dataset, excerpt: Floats, options: ReadOptions) -> None:
    """No one conversion suits samples on different scales. A single wrong value is not a scale."""
    if not _outside(excerpt, A_LITTLE).any():
        return
    known = np.isfinite(excerpt).sum(axis=1)
    spread = _outside(excerpt, A_LITTLE).sum(axis=1) > np.maximum(options.values == "beta", FEW * known)
    negative = (excerpt < -A_LITTLE).sum(axis=1) > FEW * known
    large = (np.isfinite(excerpt) & (excerpt > LARGEST_M)).any(axis=1)
    fractions = ((excerpt > 0) & (excerpt < 1)).sum(axis=1)
    scales = {
        "betas": ~spread & ~_outside(excerpt, FAR).any(axis=1) & (fractions > 1),
        "M-values": spread & negative & ~large,
        "percentages": spread & large & ~negative,
    }
    if not scales["M-values"].any() and not scales["percentages"].any():
        scales["M-values or percentages"] = spread & ~large
    names = dataset.samples["sample_id"]
    if (
        len(found := [f"{scale} in {listing(names.filter(rows), 3)}" for scale, rows in scales.items() if rows.any()])
        > 1
    ):
        raise source.error(
            f"the samples are on different scales: {'; '.join(found)}. Bring them to one, or put each scale in a file "
            "of its own."
        )


def scale_of(source: InputFile, dataset: Dataset, excerpt: Floats, options: ReadOptions) -> str:
    """That of --values, unless the file plainly holds betas: one run may merge betas with M-values."""
    _refuse_mixed(source, dataset, excerpt, options)
    enough = dataset.shape[1] > 10 or np.count_nonzero((excerpt > 0) & (excerpt < 1)) > 3
    return "beta" if options.values == "beta" or (enough and _stray_sample(dataset, 0, FEW) is None) else options.values


def as_betas(source: InputFile, dataset: Dataset, scale: str, options: ReadOptions) -> Dataset:
    """Converts in place: only for a grid that a reader has just made."""
    label, name = source.label, source.file_name
    if scale != options.values:
        message = f"{name} already holds betas, so --values {options.values} was not applied to it."
        return dataset.with_notice(f"already-betas:{name}", message)
    if scale != "beta":
        _convert(label, dataset, scale)
    sample = _stray_sample(dataset, A_LITTLE, FEW)
    if sample is None:
        return dataset
    values = dataset.betas[sample : sample + 1, :][0]
    wrong = _outside(values, FAR) if _outside(values, FAR).any() else _outside(values, A_LITTLE)
    if options.values == "percent":
        raise _refusal(label, dataset, sample, wrong, "which is no percentage. Correct it, or check --values.", 100)
    raise _refusal(label, dataset, sample, wrong, f"and a beta lies between 0 and 1. {_advice(values)}")
