"""Every file is saved by real R."""

import gzip
import shutil
import subprocess
import tracemalloc
from functools import partial

import numpy as np
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from idats import write_pair
from support import methylfill, shared

from methylfill.annotation.manifests import find_manifests
from methylfill.annotation.options import GenomeOptions
from methylfill.core.dataset import Dataset, Source
from methylfill.core.errors import MethylfillError
from methylfill.formats.options import ReadOptions
from methylfill.formats.r import parser
from methylfill.formats.read import read_inputs
from methylfill.formats.writing.write import write

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")]

IDS, NAMES = ["cg00000029", "cg00000108", "cg00000109"], ["007", "Zoë"]
BETAS = [[0.125, np.nan, 0.5], [0.25, 0.75, 0.875]]
SAVE = r"""
suppressMessages({library(SummarizedExperiment); library(Biobase)})
ids <- c("cg00000029", "cg00000108", "cg00000109"); names <- c("007", "Zo\u00eb")
betas <- matrix(c(0.125, NA, 0.5, 0.25, 0.75, 0.875), 3, dimnames = list(ids, names))
pheno <- data.frame(age = 40:41, Sex = factor(c("male", "female")), smoker = c(TRUE, NA), row.names = names)
saveRDS(betas, "matrix.rds")
saveRDS(t(betas), "transposed.rds", compress = "xz", version = 2)
latin <- betas; colnames(latin) <- iconv(names, "UTF-8", "latin1"); saveRDS(latin, "latin1.rds", compress = "bzip2")
saveRDS(as.data.frame(betas), "frame.rds")
saveRDS(data.table::data.table(probe_id = factor(ids), betas), "data.table.rds")
saveRDS(DataFrame(betas, check.names = FALSE), "DataFrame.rds")
saveRDS(betas[, 1], "one.rds")

saveRDS(SummarizedExperiment(list(betas), colData = pheno), "sheet-plain.rds", compress = FALSE)
ranges <- GRanges("chr1", IRanges(c(10, 20, 30), width = 2)); failed <- replace(betas, 2, 0.9)
both <- list(cn = betas * 9, Beta = failed, detP = 0.5 * is.na(betas))
saveRDS(SummarizedExperiment(both, rowRanges = setNames(ranges, ids), colData = pheno), "sheet-ranged.rds")
old <- SummarizedExperiment(list(betas), colData = pheno)
attr(old, "assays") <- SummarizedExperiment:::.ShallowSimpleListAssays0(data = SimpleList(betas))
saveRDS(old, "sheet-old.rds")
setClass("RatioSet", contains = "SummarizedExperiment")
logits <- SummarizedExperiment(list(M = log2(betas / (1 - betas)), CN = betas), colData = pheno)
saveRDS(new("RatioSet", logits), "sheet-ratios.rds")
saveRDS(list(GSE1 = ExpressionSet(betas, AnnotatedDataFrame(pheno))), "sheet-eset.rds")
targets <- cbind(Sample_Name = names, pheno)[2:1, ]; rownames(targets) <- NULL
trap <- compiler::cmpfun(function() file.create("ran")); delayedAssign("promise", file.create("ran"))
bytes <- c(a = as.raw(1)); base <- .BaseNamespaceEnv
save(bytes, base, betas, targets, trap, promise, file = "sheet-workspace.RData", eval.promises = FALSE)
saveRDS(list(beta = betas, intensity = betas * 9000, pd = targets), "sheet-list.rds")

sites <- betas; rownames(sites) <- NULL; saveRDS(SummarizedExperiment(list(sites), rowRanges = ranges), "sites.rds")
noob <- raw <- betas; save(noob, raw, file = "two.RData")
saveRDS(unname(betas), "unnamed.rds"); saveRDS(betas * 100, "percent.rds"); saveRDS(betas, "ascii.rds", ascii = TRUE)
saveRDS(SummarizedExperiment(list(a = betas, b = betas)), "assays.rds")
saveRDS(SummarizedExperiment(list(Matrix::Matrix(betas, sparse = TRUE))), "sparse.rds")
saveRDS(pheno, "pheno.rds")
slides <- suppressWarnings(data.table::fread(text = "Sample_Name,Sentrix_ID\n1,203219640001\n2,NA"))
stopifnot(inherits(slides$Sentrix_ID, "integer64"))
slides$scanned <- as.POSIXct(c("2021-07-01 00:30", NA), tz = "Europe/Berlin")
slides$Sample_Name <- names; save(betas, slides, file = "slides.RData")

source("read_methylfill.R"); result <- read_methylfill("run")
stopifnot(
  identical(assay(result, "betas"), replace(betas, c(2, 6), c(0.375, NA))),
  identical(as.vector(assay(result, "source")), c(0L, 1L, 0L, 0L, 0L, 5L)),
  identical(as.vector(assay(result, "error")), c(0, 0.0625, 0, 0, 0, NA)),
  identical(result$sex, c(NA, "F")), identical(result$`mg/l`, c(1.5, NA)), all.equal(result$visit, c(NA, 2)),
  identical(rowData(result)$chrom, c("chr1", NA, "chrY"))
)
saveRDS(result, "result.rds"); writeLines(names(metadata(result)$source_codes), "codes.txt")
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("r")
    result = Dataset(
        np.array([[0.125, 0.375, 0.5], [0.25, 0.75, np.nan]], np.float32),
        pl.DataFrame({"sample_id": NAMES, "sex": [None, "F"], "mg/l": [1.5, None], "visit": [None, 2]}),
        pl.DataFrame({"probe_id": IDS, "chrom": ["chr1", None, "chrY"]}),
        source=np.array([[0, 1, 0], [0, 0, 5]], np.uint8),
        error=np.array([[0, 0.0625, 0], [0, 0, 0]], np.float32),
    )
    write(result, folder / "run" / "betas.h5ad")
    (folder / "save.R").write_text(SAVE)
    (folder / "read_methylfill.R").write_text(methylfill("--r-helper").stdout)
    command = ["env", "LC_ALL=C.UTF-8", "Rscript", "save.R"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return folder


def assert_is_the_matrix(dataset):
    assert (dataset.cpgs["probe_id"].to_list(), dataset.samples["sample_id"].to_list()) == (IDS, NAMES)
    np.testing.assert_allclose(dataset.betas[:, :], BETAS, rtol=1e-6)


@pytest.mark.parametrize("name", ["matrix", "transposed", "latin1", "frame", "data.table", "DataFrame"])
def test_matrices_and_data_frames(read, saved, name):
    assert_is_the_matrix(read((saved / f"{name}.rds").read_bytes()))


@pytest.mark.parametrize(
    "name", ["plain.rds", "old.rds", "ranged.rds", "ratios.rds", "eset.rds", "workspace.RData", "list.rds"]
)
def test_containers_bring_their_sample_tables_and_run_nothing(read, saved, name, monkeypatch):
    monkeypatch.chdir(saved)
    dataset = read(saved / f"sheet-{name}")
    assert_is_the_matrix(dataset)
    assert dataset.samples.select("age", "sex", "smoker").rows() == [(40, "M", "true"), (41, "F", None)]
    assert not (saved / "ran").exists()


def test_a_slides_barcode_from_fread_keeps_its_digits(read, saved):
    assert read(saved / "slides.RData").samples["Sentrix_ID"].to_list() == [203219640001, None]


def test_a_time_reads_as_r_prints_it(read, saved):
    assert read(saved / "slides.RData").samples["scanned"].to_list() == ["2021-07-01 00:30:00", None]


def test_long_vectors_wait_on_disk(read, saved, monkeypatch):
    monkeypatch.setattr(parser, "PIECE", 2)
    monkeypatch.setattr("methylfill.core.grid.MEMORY_CELLS", 8)
    assert_is_the_matrix(read(saved / "sheet-ranged.rds"))


def test_a_vector_is_one_sample_and_ranges_name_sites(read, saved):
    assert read(saved / "one.rds").samples["sample_id"].to_list() == ["one"]
    assert read(saved / "sites.rds").cpgs["probe_id"].to_list() == ["chr1:10", "chr1:20", "chr1:30"]


def test_a_folder_passes_over_r_files_without_values(read, saved, tmp_path):
    for name in ("matrix.rds", "pheno.rds"):
        shutil.copy(saved / name, tmp_path)
    assert_is_the_matrix(read(tmp_path))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("two.RData", "several objects .*: noob and raw"),
        ("unnamed.rds", r"set rownames\(\)"),
        ("percent.rds", "--values percent"),
        ("assays.rds", "its assays are a and b"),
        ("sparse.rds", "no ordinary matrix"),
        ("ascii.rds", "in ASCII"),
    ],
)
def test_what_cannot_be_read_says_why(read, saved, name, cause):
    with pytest.raises(MethylfillError, match=cause):
        read(saved / name)


def test_the_helpers_result_has_every_code_and_comes_back_without_its_filled_values(read, saved):
    assert (saved / "codes.txt").read_text().split() == [code.name.lower() for code in Source]
    np.testing.assert_array_equal(read(saved / "result.rds").betas, [[0.125, np.nan, 0.5], [0.25, 0.75, np.nan]])


@settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["ranged.rds", "workspace.RData"]), st.randoms(use_true_random=False))
def test_a_damaged_file_is_a_clear_error_and_takes_little_memory(read, saved, name, random):
    packed = (saved / f"sheet-{name}").read_bytes()
    plain = gzip.decompress(packed)
    at, noise = random.randrange(7, len(plain)), random.choice([b"\x7f\xff\xff\xff", b"\xff" * 4, random.randbytes(1)])
    tracemalloc.start()
    for content in (plain[:at], packed[: random.randrange(20, len(packed))]):
        with pytest.raises(MethylfillError, match=r"input\.dat.* (cut off|damaged)"):
            read(content)
    try:  # Without compression there is no checksum, so a changed number or name cannot be known.
        assert read(plain[:at] + noise + plain[at + len(noise) :]).shape[1] <= 3
    except MethylfillError as fault:
        assert "input.dat" in str(fault)  # noqa: PT017
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50 << 20


def test_minfis_methyl_set(read):
    dataset = read(shared("data/idat/MsetEx.sub.rda"))
    expected = pl.read_parquet(shared("data/idat/450k_minfi_expected.parquet"))
    names = dataset.samples["sample_id"]
    m, u = (expected.select(f"{name}_{side}" for name in names).to_numpy().T for side in ("Meth", "Unmeth"))
    assert dataset.shape == (6, 600)
    assert dataset.cpgs["probe_id"].equals(expected["probe_id"])
    np.testing.assert_allclose(dataset.betas, m / (m + u + 100), rtol=1e-6)
    assert dataset.samples["age"].to_list() == [83, 58, 83, 75, 75, 58]


def test_minfis_raw_set_gives_what_its_idats_do(tmp_path):
    manifests = partial(find_manifests, GenomeOptions(annotation=shared("data/idat/450k_addresses.parquet")))
    (dataset,) = read_inputs([shared("data/idat/RGsetEx.sub.rda")], ReadOptions(), manifests)
    signals = pl.read_parquet(shared("data/idat/450k_minfi_signals.parquet"))
    for name in dataset.samples["sample_id"]:
        write_pair(tmp_path, name, *signals.select("address", f"{name}_Green", f"{name}_Red"))
    (from_idats,) = read_inputs([tmp_path], ReadOptions(), manifests)
    np.testing.assert_array_equal(dataset.betas, from_idats.betas)
    assert np.isnan(dataset.betas).mean() < 0.5
    assert "".join(dataset.samples["sex"]) == "MFMFFF"
