"""Tests on measured values against real limma."""

import shutil
import subprocess

import numpy as np
import polars as pl
import pytest

# Each model is a line: its matrix, formula, and the coefficients to test.
LIMMA = """
suppressMessages(library(limma))
sheet <- read.csv("sheet.csv", stringsAsFactors = TRUE)
test <- function(name, y, formula, coefficients) {
  fit <- eBayes(suppressWarnings(lmFit(y, model.matrix(formula, sheet))))
  rows <- lapply(coefficients, function(one) {
    found <- topTable(fit, one, Inf, sort.by = "none")
    data.frame(effect = found$logFC, se = found$logFC / found$t, p = found$P.Value, q = found$adj.P.Val,
               p_any_level = topTable(fit, coefficients, Inf, sort.by = "none")$P.Value)
  })
  write.csv(do.call(rbind, rows), name, row.names = FALSE, na = "")
}
whole <- t(as.matrix(read.csv("whole.csv", header = FALSE)))
gappy <- t(as.matrix(read.csv("gappy.csv", header = FALSE)))
test("numbers", whole, ~ age + sex + platform, 2)
test("m", log2(whole / (1 - whole)), ~ exposed + age + factor(batch) + platform, 2)
test("levels", whole, ~ stage + age + platform, 2:3)
test("paired", whole, ~ visit + who + platform, 2)
test("gaps", gappy, ~ age + sex + factor(batch) + platform, 2)
"""


@pytest.fixture(scope="module")
def study(tmp_path_factory, cohort):
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(limma)"], check=False).returncode:
        pytest.skip("R with limma is not installed")
    folder, random = tmp_path_factory.mktemp("limma"), np.random.default_rng(0)
    sheet = {
        "age": random.uniform(20, 80, 40),
        "sex": random.choice(["F", "M"], 40),
        "exposed": random.integers(2, size=40),
        "stage": random.choice(["control", "early", "late"], 40),
        "batch": [7, 7, *random.integers(1, 4, 38)],
        "platform": ["a"] * 16 + ["b"] * 24,
        "who": [f"p{number // 2}" for number in range(40)],
        "visit": [0, 1] * 20,
    }
    whole = cohort(random, 40, 600) + np.outer(sheet["age"] - 50, random.normal(0, 0.0005, 600))
    lost = random.random(whole.shape) < np.linspace(0, 0.5, 600)  # Some CpGs lose all of batch 7.
    lost[:16, 100:150] = True
    betas = {"whole": whole.astype(np.float32), "gappy": np.where(lost, np.nan, whole).astype(np.float32)}
    for name, values in betas.items():
        np.savetxt(folder / f"{name}.csv", values, delimiter=",")
    pl.DataFrame(sheet).write_csv(folder / "sheet.csv")
    (folder / "limma.R").write_text(LIMMA)
    subprocess.run(["Rscript", "limma.R"], cwd=folder, check=True, capture_output=True)
    return betas, sheet, folder


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("numbers", {"trait": "age", "covariates": "sex"}),
        ("m", {"trait": "exposed", "covariates": "age,batch", "scale": "m"}),
        ("levels", {"trait": "stage", "covariates": "age"}),
        ("paired", {"trait": "visit", "person": "who"}),
    ],
)
def test_with_no_gaps_every_figure_is_limmas(study, associated, model, options):
    betas, sheet, folder = study
    found, expected = associated(betas["whole"], sheet, **options), pl.read_csv(folder / model)
    for name in expected.columns[: 5 if model == "levels" else 4]:
        np.testing.assert_allclose(found[name], expected[name], rtol=1e-5, err_msg=name)


def test_with_gaps_the_test_on_measured_values_is_limmas(study, associated):
    betas, sheet, folder = study
    found, expected = (
        associated(betas["gappy"], sheet, trait="age", covariates="sex,batch"),
        pl.read_csv(folder / "gaps"),
    )
    for name in ("effect", "se", "p"):
        np.testing.assert_allclose(found[f"{name}_measured"], expected[name], rtol=1e-4, err_msg=name)
