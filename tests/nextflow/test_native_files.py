"""Real files as users hold them: two arrays to merge, a folder of IDATs and an R file."""

import anndata
import numpy as np
import pytest
from pipeline import assert_same_results, pipeline, read_table
from proxy import small_mirror
from support import methylfill, shared

pytestmark = pytest.mark.system


def test_two_real_files_are_merged_and_their_table_keeps_its_marks(tmp_path):
    files = [shared(f"data/cohorts/{name}.parquet") for name in ("liver_epic", "liver")]
    rows = [f"liver,{path}" for path in files] + [f"minfi,{shared('data/idat/MsetEx.sub.rda')}"]
    (tmp_path / "sheet.csv").write_text("\n".join(["cohort,file", *rows]))
    launch = pipeline(tmp_path, "--input", "sheet.csv", "--offline", "--multiqc", "false")
    assert anndata.read_h5ad(launch.outdir / "minfi/betas.h5ad").shape == (6, 600)

    filled = anndata.read_h5ad(launch.outdir / "liver/betas.h5ad")
    assert filled.obs["platform"].nunique() == 2
    assert np.isfinite(filled.X).mean() > 0.99
    methylfill("import", launch.outdir / "liver/betas.tsv.gz", "--offline", "-o", tmp_path / "again.h5ad")
    np.testing.assert_array_equal(anndata.read_h5ad(tmp_path / "again.h5ad").layers["source"], filled.layers["source"])


def test_a_folder_of_idats_gives_the_results_of_run(tmp_path):
    idats = tmp_path / "idats"
    idats.mkdir()
    for path in shared("data/idat").glob("*.idat.gz"):
        (idats / path.name).write_bytes(path.read_bytes())
    options = ["--mirror", small_mirror(tmp_path / "mirror"), "--offline"]
    launch = pipeline(tmp_path, "--input", idats, *options, "--multiqc", "false")
    assert read_table(launch.outdir / "qc/samples.tsv").height == 3
    assert "5318317007_C" in (launch.outdir / "report.html").read_text()
    methylfill("run", idats, *options, "--outdir", tmp_path / "expected")
    assert_same_results(launch.outdir, tmp_path / "expected")
