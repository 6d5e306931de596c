import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.optimize import minimize
from support import dataset_of, shared

import methylfill
from methylfill.scoring.composition import CellReference, cell_fractions
from methylfill.scoring.deconvolution import deconvolve

# What DeconvolutionModel of biolearn 0.9.1 gives for blood_mean_450k, in the order of each reference's cell types.
BIOLEARN = {
    "blood6-450k": [0.5813, 0.0812, 0.0667, 0.1434, 0.0600, 0.0673],
    "blood6-epic": [0.5422, 0.0293, 0.0711, 0.179, 0.1021, 0.0763],
    "blood12": [0, 0, 0, 0.1306, 0.0519, 0.1013, 0.011, 0.0601, 0.0697, 0.0663, 0.5028, 0.0064],
}


def mixtures(reference, samples, noise, missing=0.2, seed=0):
    random = np.random.default_rng(seed)
    truth = random.dirichlet(np.ones(len(reference.cell_types)), samples)
    betas = truth @ reference.profiles.T + random.normal(0, noise, (samples, len(reference.profiles)))
    betas[random.random(betas.shape) < missing] = np.nan
    return truth, betas


def frame_of(reference, betas):
    names = [f"s{number}" for number in range(len(betas))]
    return pd.DataFrame(betas.T.clip(0.001, 0.999), reference.markers["probe_id"].to_list(), names)


@pytest.mark.parametrize("name", BIOLEARN)
def test_a_real_array_gets_biolearn_s_fractions(name):
    blood = pl.read_parquet(shared("data/cohorts/blood_mean_450k.parquet"))
    cells = cell_fractions(dataset_of([blood["beta"]], probe_id=blood.to_series()), [CellReference.bundled(name)])
    assert cells["fraction"].to_list() == pytest.approx(BIOLEARN[name], abs=2e-4)


@pytest.mark.parametrize("name", BIOLEARN)
@pytest.mark.parametrize("noise", [0, 0.02])
def test_mixtures_are_recovered_from_four_fifths_of_the_markers(name, noise):
    reference = CellReference.bundled(name)
    truth, betas = mixtures(reference, 100, noise)
    cells = cell_fractions(dataset_of(betas, probe_id=reference.markers["probe_id"]), [reference])
    fraction, lower, upper = cells.select("fraction", "lower", "upper").to_numpy().T
    misses = np.abs(fraction - truth.ravel())
    assert misses.mean() < 0.02 if noise else misses.max() < 1e-3
    assert not noise or 0.87 < ((lower <= truth.ravel()) & (truth.ravel() <= upper)).mean() < 0.97


@pytest.mark.parametrize("seed", range(10))
def test_the_solver_finds_scipy_s_optimum_where_bounds_bind(seed):
    random = np.random.default_rng(seed)
    profiles, betas = random.random((12, 7)), random.random(12)
    best = minimize(
        lambda x: np.square(profiles @ x - betas).sum(),
        np.full(7, 1 / 7),
        bounds=[(0, 1)] * 7,
        constraints={"type": "eq", "fun": lambda x: x.sum() - 1},
        tol=1e-14,
    )
    assert deconvolve(betas, profiles).fractions == pytest.approx(best.x, abs=1e-5)


def test_filled_markers_are_no_evidence():
    reference = CellReference.bundled("blood6-epic")
    frame = frame_of(reference, mixtures(reference, 3, 0.02, 0.4)[1])
    filled = methylfill.impute(frame, method="constant", offline=True)
    cells = methylfill.cells(filled, offline=True)
    pd.testing.assert_frame_equal(cells, methylfill.cells(frame, offline=True))
    assert set(cells["reference"]) == {"blood6-epic"}
    assert cells["n_measured"].tolist()[::6] == frame.count().tolist()


def test_unasked_only_blood_gets_fractions():
    reference = CellReference.bundled("blood6-450k")
    betas = mixtures(reference, 4, 0.02)[1]
    betas[1], betas[3, 40:] = np.random.default_rng(0).random(betas.shape[1]), np.nan
    frame = frame_of(reference, betas)
    sheet = pd.DataFrame({"sample_id": frame.columns, "tissue": ["PBMC", None, "cord blood", "blood"]})
    first = methylfill.cells(frame, samples=sheet, offline=True).drop_duplicates("sample_id")
    assert first["fraction"].notna().tolist() == [True, False, False, False]
    for note, cause in zip(first["note"][1:], ("no mixture", "cord-blood", "60 are needed"), strict=True):
        assert cause in note
    asked = methylfill.cells(frame, samples=sheet, cell_reference="blood6", offline=True)
    assert asked["fraction"].notna().all()
    with pytest.raises(methylfill.MethylfillError, match="No cell fractions for 1 sample"):
        methylfill.cells(frame[["s1"]], offline=True)


@pytest.mark.parametrize("ids", [["cg01", "cg02", "cg03", "cg04"], ["chr1:10", "chr1:20", "chr2:10", "chr2:30"]])
def test_a_user_s_reference(tmp_path, ids):
    profiles = pd.DataFrame({"neuron": [0.9, 0.1, 0.8, 0.2], "glia": [0.1, 0.9, 0.4, 0.3]}, ids)
    profiles.to_csv(tmp_path / "brain.csv")
    sample = (profiles @ [0.25, 0.75]).to_frame("a")
    cells = methylfill.cells(sample, cell_reference=tmp_path / "brain.csv", offline=True)
    assert dict(zip(cells["cell_type"], cells["fraction"], strict=True)) == {"neuron": 0.25, "glia": 0.75}
    profiles.assign(copy=profiles["glia"]).to_csv(tmp_path / "brain.csv")
    with pytest.raises(methylfill.MethylfillError, match="cannot tell its 3 cell types apart"):
        methylfill.cells(sample, cell_reference=tmp_path / "brain.csv", offline=True)


def test_a_run_writes_and_reports_the_fractions(tmp_path):
    reference = CellReference.bundled("blood6-450k")
    truth, betas = mixtures(reference, 3, 0)
    results = methylfill.run(frame_of(reference, betas), outdir=tmp_path, method="mean", clocks="none", offline=True)
    table = pd.read_csv(tmp_path / "cells.tsv", sep="\t")
    assert table.columns[:5].tolist() == ["sample_id", "cell_type", "fraction", "lower", "upper"]
    assert table["fraction"].to_numpy() == pytest.approx(truth.ravel(), abs=1e-3)
    assert f"{truth[:, 0].min():.2f} to {truth[:, 0].max():.2f}" in results.html
