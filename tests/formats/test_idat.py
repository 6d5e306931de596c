import gzip
import shutil
import subprocess
import tarfile
import tracemalloc
from functools import partial

import numpy as np
import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from idats import idat_bytes, invent_manifest, invent_scan, write_pair
from support import shared

import methylfill
from methylfill.annotation.annotate import annotate
from methylfill.annotation.manifests import find_manifests
from methylfill.annotation.options import GenomeOptions
from methylfill.core.errors import MethylfillError
from methylfill.formats.idat.design import Design, Scan
from methylfill.formats.idat.file import read_idat
from methylfill.formats.options import ReadOptions
from methylfill.formats.read import read_inputs
from methylfill.quality.check import check_quality
from methylfill.stages.load import load as load_stage
from methylfill.text.input_file import InputFile

MANIFEST = invent_manifest(2000)
BETAS = np.random.default_rng(1).beta(0.5, 0.5, MANIFEST.height)
ON_Y = (MANIFEST["chrom"] == "chrY").to_numpy()
MALE, FEMALE = invent_scan(MANIFEST, BETAS), invent_scan(MANIFEST, BETAS, ON_Y, seed=2)


@pytest.fixture
def load(tmp_path):
    MANIFEST.write_csv(tmp_path / "manifest.csv")

    def datasets(*paths, annotation=tmp_path / "manifest.csv", mirror=None, **options):
        genome = GenomeOptions(annotation=annotation, mirror=mirror, offline=True)
        return read_inputs(paths, ReadOptions(**options), partial(find_manifests, genome))

    return datasets


def test_a_folder_gives_the_true_betas_with_failed_probes_missing(load, tmp_path):
    write_pair(tmp_path / "idats/slide1", "man", *MALE)
    write_pair(tmp_path / "idats/slide1", "man", *MALE, packed=True)
    write_pair(tmp_path / "idats/slide2", "woman", *FEMALE, packed=True)
    MANIFEST.select(IlmnID="probe_id", AddressA_ID="U").write_csv(tmp_path / "idats/manifest.csv")
    (dataset,) = load(tmp_path / "idats")
    assert dataset.cpgs["probe_id"].equals(MANIFEST["probe_id"])
    assert np.abs(dataset.betas[0] - BETAS).mean() < 0.02
    assert not np.isnan(dataset.betas[1, ~ON_Y]).any()
    assert np.isnan(dataset.betas[1, ON_Y]).mean() > 0.7
    assert dataset.samples.select("sample_id", "sex_from_intensity").rows() == [("man", "M"), ("woman", "F")]
    assert dataset.samples["detection_rate"].to_list() == pytest.approx(1 - np.isnan(dataset.betas).mean(axis=1))
    assert not np.isnan(load(tmp_path / "idats", detection_p=1)[0].betas).any()


def test_a_blank_array_and_a_dead_colour_give_no_values_to_trust(load, tmp_path):
    write_pair(tmp_path / "idats", "blank", *invent_scan(MANIFEST, BETAS, dead=True))
    write_pair(tmp_path / "idats", "fine", *MALE)
    write_pair(tmp_path / "idats", "no green", MALE[0], np.zeros_like(MALE[1]), MALE[2])
    (dataset,) = load(tmp_path / "idats")
    assert dataset.samples["detection_rate"].to_list() == [0, 1, 0]
    assert dataset.samples["sex_from_intensity"].to_list() == [None, "M", None]


def test_illuminas_manifest_gives_the_addresses(load, save, tmp_path):
    paths = write_pair(tmp_path, "a", *MALE)
    table = MANIFEST.select(
        IlmnID="probe_id", Name="probe_id", AddressA_ID="U", AddressB_ID="M", CHR=pl.col("chrom").str.slice(3),
        Color_Channel=pl.col("col").replace_strict({"G": "Grn", "R": "Red", "2": None}),
    )  # fmt: skip
    own = save(f"Illumina, Inc.\n[Heading]\n[Assay]\n{table.write_csv()}[Controls]\n1,NEGATIVE,Red,n\n", "own.csv")
    assert np.array_equal(load(*paths, annotation=own)[0].betas, load(*paths)[0].betas)


def test_another_arrays_manifest_is_refused_though_it_has_the_addresses(load, tmp_path):
    invent_manifest(1800, seed=5).write_csv(tmp_path / "other.csv")
    with pytest.raises(MethylfillError, match=r"a_Grn.idat: its 2,600 bead addresses fit no methylation array"):
        load(*write_pair(tmp_path, "a", *MALE), annotation=tmp_path / "other.csv")


def test_files_pair_by_the_names_that_they_are_given(load, save):
    paths = [save(idat_bytes(MALE[0], MALE[colour]), f"input{colour}/x.dat") for colour in (2, 1)]
    names = save(f'{{"{paths[0]}": "007_Red", "{paths[1]}": "007_Grn"}}', "names.json")
    assert load(*paths, names=names)[0].samples["sample_id"].to_list() == ["007"]


def test_a_pair_is_found_with_another_input_between_its_colours(load, save, tmp_path):
    write_pair(tmp_path, "man", *MALE)
    table = save("probe_id\tother\ncg00000029\t0.5\ncg00000108\t0.25\n", "man_Matrix.tsv")
    datasets = load(tmp_path / "man_Grn.idat", table, tmp_path / "man_Red.idat")
    assert [part.samples["sample_id"].to_list() for part in datasets] == [["man"], ["other"]]


def test_geos_archive_is_read_whole_or_not_at_all(load, save, tmp_path):
    members = [
        *write_pair(tmp_path, "GSM1_200_R01C01", *MALE, True),
        *write_pair(tmp_path, "GSM2_200_R02C01", *FEMALE, True),
    ]
    members += [save("ID_REF\tVALUE\ncg00000001\t0.5\n", "GSM1_table.txt"), save("x", "GPL13534_manifest.xlsx.gz")]
    with tarfile.open(tmp_path / "GSE1_RAW.tar", "w") as archive:
        for path in members:
            archive.add(path, path.name)
    (dataset,) = load(tmp_path / "GSE1_RAW.tar")
    assert dataset.samples["sample_id"].to_list() == ["GSM1_200_R01C01", "GSM2_200_R02C01"]
    with tarfile.open(tmp_path / "GSE1_RAW.tar") as archive:
        third = archive.getmembers()[2].offset
    for end in (third, third + 3000):
        with pytest.raises(MethylfillError, match=r"cut\.tar: this archive is cut off"):
            load(save((tmp_path / "GSE1_RAW.tar").read_bytes()[:end], "cut.tar"))


GREEN, RED = (idat_bytes(MALE[0], means) for means in MALE[1:])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a_Grn.idat": GREEN, "a_Red.idat": RED, "b_Red.idat": RED}, "b_Red.idat: .* other colour, b_Grn.idat"),
        ({"a_Grn.idat": GREEN, "a_Red.idat": RED[:-3]}, "a_Red.idat: .*cut off"),
        ({"a_Grn.idat.gz": gzip.compress(GREEN)[:-900], "a_Red.idat": RED}, "a_Grn.idat.gz: .*cut off"),
        ({"a_Grn.idat": GREEN, "a_Red.idat": b""}, "a_Red.idat: the file is empty"),
        ({"a_Grn.idat": bytes(999), "a_Red.idat": b"<html>Not found</html>"}, "a_Grn.idat: .*no IDAT"),
        ({"a_Grn.idat": RED, "a_Red.idat": GREEN}, "Swap their names"),
        ({"a_Grn.idat": GREEN, "a_Red.idat": GREEN}, "the same intensities"),
        ({"a_Grn.idat": GREEN, "a_Red.idat": idat_bytes(MALE[0], MALE[2], position="R02C01")}, "of one array"),
        ({"x/a_Grn.idat": GREEN, "y/a_Grn.idat": GREEN, "y/a_Red.idat": RED}, "the same colour of a sample named a"),
        ({"a.idat": GREEN}, "does not give its colour"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_name_the_file(load, save, tmp_path, files, cause):
    for name, content in files.items():
        save(content, f"idats/{name}")
    with pytest.raises(MethylfillError, match=cause):
        load(tmp_path / "idats")


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(GREEN) - 1), st.integers(4, 210), st.binary(min_size=1, max_size=8))
def test_a_damaged_file_is_an_error_or_the_same_intensities_and_takes_little_memory(save, end, at, noise):
    tracemalloc.start()
    with pytest.raises(MethylfillError, match=r"input\.dat: "):
        read_idat(InputFile(save(GREEN[:end])))
    try:
        means = read_idat(InputFile(save(GREEN[:at] + noise + GREEN[at + len(noise) :]))).means
    except MethylfillError:
        means = MALE[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(means, MALE[1])
    assert peak < 20 << 20


def test_m_and_u_are_minfis(tmp_path):
    signals, expected = (
        pl.read_parquet(shared(f"data/idat/450k_minfi_{name}.parquet")) for name in ("signals", "expected")
    )
    manifest = next(find_manifests(GenomeOptions(annotation=shared("data/idat/450k_addresses.parquet")), 1))
    for sample in {name.rpartition("_")[0] for name in signals.columns[1:]}:
        paths = write_pair(tmp_path, sample, *signals.select("address", f"{sample}_Green", f"{sample}_Red"))
        green, red = (read_idat(InputFile(path)) for path in paths)
        design = Design.of(manifest, green.addresses)
        m, u = design.signals(Scan(green.means, red.means)).m_and_u(design.red)
        ours = expected.join(manifest.probes[design.rows].with_columns(m=m, u=u), "probe_id")
        assert ours.height == 600
        assert ours.select("m", "u").rows() == ours.select(f"{sample}_Meth", f"{sample}_Unmeth").rows()


# The papers' steps with R's own ecdf, approx, MASS::huber and limma::normexp.signal, on every value.
IN_R = """
d <- read.csv(commandArgs(TRUE)[1]); one <- d$col != "2"
redder <- pmax(d$MR, d$UR) > pmax(d$MG, d$UG)
dim <- quantile(c(d$MG[one & redder], d$UG[one & redder], d$MR[one & !redder], d$UR[one & !redder]), 0.95)
r <- one & ifelse(pmax(d$MR, d$UR, d$MG, d$UG) < dim, d$col == "R", redder); g <- one & !r
p <- pmin(1 - ecdf(c(d$MG[r], d$UG[r]))(pmax(d$MG, d$UG, na.rm = TRUE)),
          1 - ecdf(c(d$MR[g], d$UR[g]))(pmax(d$MR, d$UR, na.rm = TRUE)))
colour <- function(M, U, own, other, target) {
  a <- sort(c(M[own], U[own])); mid <- (a + quantile(target, seq(0, 1, length.out = length(a)))) / 2
  dye <- function(x) ifelse(x > max(a), x - max(a) + max(mid),
                     ifelse(x < min(a), x * min(mid) / min(a), approx(a, mid, x, ties = mean)$y))
  bg <- dye(c(M[other], U[other])); fit <- MASS::huber(bg[bg < median(bg) + 10 * IQR(bg)])
  alpha <- max(MASS::huber(dye(c(M[own], U[own], U[!one])))$mu - fit$mu, 10)
  function(x) limma::normexp.signal(c(fit$mu, log(fit$s), log(alpha)), dye(x)) + 15
}
G <- colour(d$MG, d$UG, g, r, c(d$MR[r], d$UR[r])); R <- colour(d$MR, d$UR, r, g, c(d$MG[g], d$UG[g]))
m <- ifelse(r, R(d$MR), ifelse(g, G(d$MG), G(d$UG))); u <- ifelse(g, G(d$UG), R(d$UR))
cat(ifelse(p > 0.05 + 1e-9, NaN, m / (m + u)))
"""


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_real_signals_give_the_betas_that_r_works_out(load, tmp_path):
    signals = pl.read_parquet(shared("data/idat/450k_blood_signals.parquet"))
    signals = signals.select("address", G="WB_105_Grn", R="WB_105_Red").filter(pl.col("G") > 0, pl.col("R") > 0)
    table = pl.read_parquet(shared("data/idat/450k_addresses.parquet")).with_columns(pl.col("col").fill_null("2"))[::5]
    table.write_parquet(tmp_path / "addresses.parquet")
    (dataset,) = load(*write_pair(tmp_path, "a", *signals), annotation=tmp_path / "addresses.parquet")
    table = dataset.cpgs.join(table, "probe_id", maintain_order="left")
    for side in "MU":
        at = signals.select(pl.col("address").alias(side), pl.col("G", "R").name.prefix(side))
        table = table.join(at, side, "left", maintain_order="left")
    table.write_csv(tmp_path / "signals.csv")
    (tmp_path / "steps.R").write_text(IN_R)
    printed = subprocess.check_output(["Rscript", tmp_path / "steps.R", tmp_path / "signals.csv"], text=True)
    np.testing.assert_allclose(dataset.betas[0], np.array(printed.split(), float), atol=1e-4)


def test_real_27k_pairs_are_told_by_their_addresses(load):
    (dataset,) = load(
        *sorted(shared("data/idat").glob("*.idat.gz")), annotation=None, mirror=str(shared("data/annotation"))
    )
    assert dataset.shape == (3, 27_578)
    assert dataset.samples["sex_from_intensity"].count() == 0  # The third has an inactive X, and a bright chrY.
    # An independent profile of the same CpGs: islands are unmethylated in every tissue.
    blood = dataset.cpgs.join(
        pl.read_parquet(shared("data/cohorts/blood_mean_450k.parquet")), "probe_id", "left", maintain_order="left"
    )
    for betas in dataset.betas:
        assert np.ma.corrcoef(np.ma.masked_invalid([betas, blood["beta"].to_numpy()]))[0, 1] > 0.7


@pytest.mark.parametrize(
    "sheet",
    [
        "[Header],,\n[Data],,\nSample_Name,Sentrix_ID,Sentrix_Position,Sex\nb,200,R02C01,M\na,200,R01C01,M\n",
        "geo_accession,Sample_Name,Sex\nGSM2,b,M\nGSM1,a,M\n",
    ],
)
def test_qc_has_the_arrays_measures_and_finds_a_wrong_sex(save, tmp_path, sheet):
    write_pair(tmp_path / "idats", "GSM1_200_R01C01", *MALE)
    write_pair(tmp_path / "idats", "GSM2_200_R02C01", *FEMALE)
    genome = GenomeOptions(annotation=save(MANIFEST.write_csv(), "manifest.csv"), offline=True)
    dataset = load_stage([tmp_path / "idats"], ReadOptions(samples=save(sheet, "idats/SampleSheet.csv")), genome)
    assert dataset.samples["Sample_Name"].to_list() == ["a", "b"]
    samples = check_quality(annotate(dataset, genome)).samples
    assert samples.select("sex_inferred", "sex_mismatch").rows() == [("M", False), ("F", True)]
    assert samples["mean_intensity"][0] == pytest.approx((MALE[1].sum() + MALE[2].sum()) / 4000, rel=0.05)
    assert samples["detection_rate"][0] == 1


def test_the_methods_paragraph_states_how_raw_data_became_betas(save, tmp_path):
    write_pair(tmp_path / "idats", "man", *MALE)
    write_pair(tmp_path / "idats", "woman", *FEMALE)
    chrom, pos = MANIFEST.select("chrom", "pos").row(0)
    calls = save(f"{chrom}\t{pos}\t{pos}\t50\t4\t4\n", "reads.cov")
    options = {"annotation": save(MANIFEST.write_csv(), "manifest.csv"), "genome": "hg38", "offline": True}
    methylfill.read([tmp_path / "idats", calls], detection_p=0.02, min_depth=7, output=tmp_path / "a.h5ad", **options)
    page = methylfill.report(tmp_path / "a.h5ad", offline=True).html
    for words in ("intensities of 2 arrays", "p-value above 0.02", "gky691", "gkt090", "at least 7 reads"):
        assert words in page
