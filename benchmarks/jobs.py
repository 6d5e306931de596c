"""The jobs that bench.py times: their simulated inputs, our commands, the floor and the peers."""

import os
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from meter import METHYLFILL, TOOLS, peer

ROOT = Path(__file__).resolve().parent.parent
Command = Sequence[str]
ANNOTATED = ("--annotation", "annotation.tsv", "--offline")
MIRROR = ROOT.parent / "shared" / "data" / "annotation"
WHOLE_ATLAS = ("--mirror", str(MIRROR)) * MIRROR.exists()  # Without it, the profiles that are in the cache.
STUDY = ("--samples", "samples.tsv", "--trait", "group", "--covariates", "age,sex")

# A floor only reads the input and writes the output, with the fastest library.
TEXT_FLOOR = """
import glob, sys, polars as pl
for path in glob.glob(sys.argv[1]):
    names = open(path).readline().split()
    schema = {names[0]: pl.String} | dict.fromkeys(names[1:], pl.Float32)
    table = pl.read_csv(path, separator="\\t", null_values="NA", schema=schema)
    if sys.argv[2:]:
        table.write_csv(sys.argv[2], separator="\\t", null_value="NA")
"""
H5AD_FLOOR = """
import sys, h5py
stored = h5py.File("betas.h5ad", rdcc_nbytes=0)["X"]
copy = sys.argv[1:] and h5py.File(sys.argv[1], "w", rdcc_nbytes=0).create_dataset_like("X", stored)
for start in range(0, len(stored), stored.chunks[0]):
    block = stored[start : start + stored.chunks[0]]
    if copy:
        copy[start : start + len(block)] = block
"""
# Twelve of the samples again, on a platform with fewer probes, an offset for each, and noise.
SECOND_PLATFORM = """
import numpy as np, polars as pl
table = pl.read_csv("betas.tsv", separator="\\t", null_values="NA")[:400_000, :13]
random, betas = np.random.default_rng(0), table.drop("probe_id")
values = betas.to_numpy() + random.normal(0, 0.02, (len(betas), 1)) + random.normal(0, 0.01, betas.shape)
second = pl.from_numpy(values.clip(0.001, 0.999).round(4), betas.columns, orient="row")
second.insert_column(0, table["probe_id"]).write_csv("second.tsv", separator="\\t")
"""
IMPUTE_KNN = """
table <- data.table::fread("betas.tsv", nThread = 2)
filled <- impute::impute.knn(as.matrix(table, rownames = 1))$data
data.table::fwrite(data.table::as.data.table(filled, keep.rownames = "probe_id"), "out.tsv", sep = "\\t", nThread = 2)
"""
SLIDEIMP = """
data.table::setDTthreads(2)
betas <- t(as.matrix(data.table::fread("betas.tsv"), rownames = 1))
sites <- data.table::fread("annotation.tsv", select = c("probe_id", "chrom"))
chrom <- sites$chrom[match(colnames(betas), sites$probe_id)]
chrom[!chrom %in% names(which(table(chrom) > 50))] <- names(which.max(table(chrom)))
for (own in split(seq_along(chrom), chrom)) if (anyNA(betas[, own])) betas[, own] <- slideimp::pca_imp(betas[, own], 10)
data.table::fwrite(data.table::as.data.table(t(betas), keep.rownames = "probe_id"), "out.tsv", sep = "\\t")
"""
LIMMA = """
table <- data.table::fread("betas.tsv", nThread = 2)
betas <- as.matrix(table, rownames = 1)
sheet <- read.delim("samples.tsv", row.names = 1)[colnames(betas), ]
fit <- limma::eBayes(limma::lmFit(betas, model.matrix(~ group + age + sex, sheet)))
data.table::fwrite(limma::topTable(fit, 2, Inf, sort.by = "none"), "out.tsv", sep = "\\t", row.names = TRUE)
"""
ITERATIVE_IMPUTER = """
import polars as pl
from sklearn.experimental import enable_iterative_imputer
from sklearn.impute import IterativeImputer
table = pl.read_csv("betas.tsv", separator="\\t", null_values="NA")
betas = table.drop("probe_id").cast(pl.Float32)
filled = pl.from_numpy(IterativeImputer().fit_transform(betas.to_numpy()), betas.columns, orient="row")
filled.insert_column(0, table["probe_id"]).write_csv("out.tsv", separator="\\t")
"""
BIOLEARN = """
import sys
import pandas as pd
from biolearn.data_library import GeoData
from biolearn.model_gallery import ModelGallery
betas = pd.read_csv("betas.tsv", sep="\\t", index_col=0)
data, gallery = GeoData(pd.DataFrame(index=betas.columns), betas), ModelGallery()
names = sys.argv[1:] or ("Horvathv1", "Horvathv2", "Hannum", "PhenoAge", "DunedinPACE")
pd.concat({name: gallery.get(name).predict(data) for name in names}).to_csv("out.tsv", sep="\\t")
"""
# biolearn's names for the bundled clocks that it has too.
IN_BIOLEARN = """
Horvathv1 Horvathv2 Hannum PhenoAge DunedinPACE DNAmTL Lin YingCausAge YingDamAge YingAdaptAge DNAmClockCortical PEDBE
Knight Mayne LeeRobust LeeControl LeeRefinedRobust AltumAge VidalBralo HRSInCHPhenoAge Zhang_10 EpiTOC1 EpiTOC2 MiAge
SmokingMcCartney AlcoholMcCartney BMI_McCartney BodyFatMcCartney EducationMcCartney TotalCholesterolMcCartney
HDLCholesterolMcCartney LDLCholesterolMcCartney
"""
RELEASED_CLOCKS = (
    "horvath2013,horvath2018,hannum,phenoage,zhang2019,dunedinpace,dnamtl,lin,causage,damage,adaptage,encen40,cortical,"
    "pedbe,knight,haftorn,mayne,lee-robust,lee-control,lee-refined"
)


@dataclass(frozen=True)
class Job:
    cpgs: int
    samples: int
    simulation: str  # Further options of `methylfill simulate`.
    ours: Mapping[str, Command]
    floor: Command = ()
    peers: Mapping[str, Callable[[], Command]] = field(default_factory=dict)  # Called late, since it may install.


def ours(*arguments: str) -> Command:
    return (*METHYLFILL, *arguments)


def python(script: str, *arguments: str) -> Command:
    return (sys.executable, "-c", script, *arguments)


def impute(extension: str, *options: str) -> Command:
    return ours("impute", f"betas.{extension}", *ANNOTATED, *options, "--output", f"out.{extension}")


def beta_impute(method: str, *options: str) -> Callable[[], Command]:
    return lambda: (peer("cpgtools", "beta_impute"), method, "betas.tsv", "out.tsv", "--overwrite", *options)


def in_r(script: str, rscript: str = "Rscript") -> Callable[[], Command]:
    """The scripts need Debian's r-cran-data.table, and r-bioc-impute or r-bioc-limma."""
    line = script.strip().replace("\n", "; ").replace('"\\t"', "intToUtf8(9)")  # Rscript -e splits at a tab.
    return lambda: (rscript, "-e", line) if shutil.which(rscript) else ()


def released(command: Command) -> Callable[[], Command]:
    """One of our commands, run by the earlier release in this environment."""
    checkout = os.environ.get("BENCH_RELEASE")
    return lambda: ("env", f"PYTHONPATH={Path(checkout, 'src').resolve()}", *command) if checkout else ()


def run(outdir: str, *options: str) -> Command:
    return ours("run", "betas.tsv", "--samples", "samples.tsv", *ANNOTATED, *options, "--outdir", outdir)


def nextflow(*options: str) -> Command:
    program = shutil.which("nextflow") or shutil.which("nextflow", path=TOOLS / "bin")
    arguments = ("--input", "betas.tsv", "--samples", "samples.tsv", *ANNOTATED, "--outdir", "out-pipeline", *options)
    return (
        ("env", "NXF_OFFLINE=true", program, "run", str(ROOT), "-work-dir", "out-work", *arguments) if program else ()
    )


def sporadic(rate: float) -> str:
    return f"--n-platforms 1 --sporadic-rate {rate} --block-rate 0 --unshared-rate 0"


def every_command() -> dict[str, Command]:
    """Each command from the previous one's output, then the Python interface and the pipeline."""
    sheet = ("--samples", "samples.tsv")
    text = ("betas.tsv", *sheet, *ANNOTATED)
    calls = {
        "import": ("import", *text, "--output", "out.h5ad"),
        "qc": ("qc", "out.h5ad", *ANNOTATED, "--output", "out-qc"),
        "annotate": ("annotate", "out.h5ad", *ANNOTATED, "--output", "out-annotation.tsv"),
        "sporadic": ("sporadic", "out.h5ad", *ANNOTATED, "--output", "out1.h5ad"),
        "morel": ("morel", "out1.h5ad", "--offline", "--method", "boost", "--output", "out2.h5ad"),
        "osmi": ("osmi", "out2.h5ad", "--offline", "--method", "boost", "--output", "out3.h5ad"),
        "clocks": ("clocks", "out3.h5ad", *ANNOTATED, "--output", "out-clocks.tsv"),
        "report": ("report", "out3.h5ad", "--offline", "--output", "out.html"),
        "export": ("export", "out3.h5ad", "--offline", "--output", "out.tsv"),
        "reference build": ("reference", "build", "out.h5ad", *ANNOTATED, "--output", "out-panel.h5ad"),
        "evaluate": ("evaluate", *text, "--methods", "boost,buck"),
        "impute": ("impute", *text, "--output", "out.tsv"),
        "run": ("run", *text, "--outdir", "out-run"),
    }
    keywords = "samples='samples.tsv', annotation='annotation.tsv', offline=True"
    call = "import methylfill; methylfill.{}('betas.tsv', " + keywords + "{}){}"
    return {
        **{name: ours(*arguments) for name, arguments in calls.items()},
        "Python read": python(call.format("read", "", "")),
        "Python impute": python(call.format("impute", "", ".write('out.tsv')")),
        "Python clocks": python(call.format("clocks", "", "")),
        "Python evaluate": python(call.format("evaluate", ", methods='boost,buck'", "")),
        "Nextflow": nextflow(),
    }


COPY_TEXT = python(TEXT_FLOOR, "betas.tsv", "out.tsv")
slideimp = in_r(SLIDEIMP, os.environ.get("BENCH_SLIDEIMP", ""))
FEW_TREES = (2, 4)
JOBS = {
    "one-450k": Job(
        485_512,
        1,
        sporadic(0.1),
        {
            "boost": impute("tsv", *WHOLE_ATLAS),
            "boost, blood alone": impute("tsv", "--reference", "blood"),
            "osmi": impute("tsv", "--method", "osmi"),
        },
        COPY_TEXT,
        {"release": released(impute("tsv")), "beta_impute mw": beta_impute("mw", "--axis", "columns")},
    ),
    "sporadic-450k": Job(
        485_000,
        100,
        sporadic(0.02),
        {"boost": impute("tsv")},
        COPY_TEXT,
        {"slideimp": slideimp, "release": released(impute("tsv"))},
    ),
    "run-small": Job(
        8_000,
        12,
        "",
        {"run": run("out", "--clocks", RELEASED_CLOCKS)},
        COPY_TEXT,
        {"release": released(run("out-release"))},
    ),
    "pipeline": Job(450_000, 24, "", {"run": run("out"), "Nextflow": nextflow()}, COPY_TEXT),
    "blocks": Job(
        250_000,
        32,
        "--sporadic-rate 0 --block-rate 0.1 --unshared-rate 0",
        {"boost": impute("tsv")},
        COPY_TEXT,
        # Its default, 10 fits of 100 trees, takes hours; time grows in a line with the trees.
        {
            f"beta_impute morel, {trees} of 1,000 trees": beta_impute(
                "morel", "--n-iter", "1", "--n-estimators", str(trees)
            )
            for trees in FEW_TREES
        },
    ),
    "sporadic": Job(
        900_000,
        100,
        sporadic(0.02),
        {
            "boost": impute("tsv"),
            "import": ours("import", "betas.tsv", "--offline", "--output", "out.h5ad"),
            "Polars' parse": python(TEXT_FLOOR, "betas.tsv"),
        },
        COPY_TEXT,
        {
            "beta_impute knn": beta_impute("knn"),
            "impute.knn": in_r(IMPUTE_KNN),
            "IterativeImputer": lambda: python(ITERATIVE_IMPUTER),
        },
    ),
    "merged": Job(
        1_070_000,
        32,
        "--per-platform --sporadic-rate 0.005 --block-rate 0.33 --unshared-rate 0",
        {
            "run": ours(
                "run", "platform1.tsv", "platform2.tsv", "--samples", "samples.tsv", *ANNOTATED, "--outdir", "out"
            )
        },
        python(TEXT_FLOOR, "platform*.tsv", "out.tsv"),
    ),
    "bridge": Job(
        485_512,
        32,
        sporadic(0.005),
        {
            "making a second platform": python(SECOND_PLATFORM),
            "export": ours(
                "export", "betas.tsv", "second.tsv", *ANNOTATED, "--layer", "harmonised", "--output", "out.tsv"
            ),
            "clocks": ours("clocks", "betas.tsv", "second.tsv", *ANNOTATED, "--output", "out-clocks.tsv"),
        },
        python(TEXT_FLOOR, "[bs]e*.tsv", "out.tsv"),
    ),
    "cohort": Job(
        485_512,
        3_402,
        f"{sporadic(0.1)} --format h5ad",
        {"osmi": impute("h5ad", "--method", "osmi"), "boost": impute("h5ad")},
        python(H5AD_FLOOR, "out.h5ad"),
    ),
    **{
        name: Job(
            900_000,
            1_000,
            f"{sporadic(rate)} --format h5ad",
            {"clocks": ours("clocks", "betas.h5ad", *ANNOTATED, "--output", "out.tsv")},
            python(H5AD_FLOOR),
        )
        for name, rate in (("clocks", 0), ("clocks-gaps", 0.02))
    },
    "cells": Job(
        485_512,
        32,
        sporadic(0),
        {"cells": ours("cells", "betas.tsv", "--cell-reference", "blood6-450k", "--offline", "--output", "out.tsv")},
        python(TEXT_FLOOR, "betas.tsv"),
        {"biolearn": lambda: (peer("biolearn", "python"), "-c", BIOLEARN, "DeconvoluteBlood450K")},
    ),
    "all-clocks": Job(
        485_512,
        32,
        sporadic(0.02),
        {"clocks": ours("clocks", "betas.tsv", *ANNOTATED, "--clocks", "all", "--output", "out.tsv")},
        python(TEXT_FLOOR, "betas.tsv"),
        {"biolearn, 32 clocks": lambda: (peer("biolearn", "python"), "-c", BIOLEARN, *IN_BIOLEARN.split())},
    ),
    "clocks-text": Job(
        485_512,
        32,
        sporadic(0.02),
        {"clocks": ours("clocks", "betas.tsv", *ANNOTATED, "--output", "out.tsv")},
        python(TEXT_FLOOR, "betas.tsv"),
        {
            "biolearn, 5 clocks": lambda: (peer("biolearn", "python"), "-c", BIOLEARN),
            "epical, 1 clock": lambda: (peer("cpgtools", "epical"), "Horvath13", "betas.tsv", "--overwrite"),
        },
    ),
    **{
        name: Job(
            450_000,
            500,
            gaps,
            {"associate": ours("associate", "betas.tsv", *STUDY, *ANNOTATED, "--output", "out.tsv")},
            python(TEXT_FLOOR, "betas.tsv"),
            {"limma": in_r(LIMMA)},
        )
        for name, gaps in (("associate", sporadic(0)), ("associate-gaps", "--block-rate 0.4 --unshared-rate 0"))
    },
    **{
        f"wide-{samples}": Job(
            20_000,
            samples,
            f"{sporadic(0.02)} --format h5ad",
            {"boost": impute("h5ad")},
            python(H5AD_FLOOR, "out.h5ad"),
        )
        for samples in (2_000, 20_000)
    },
    "genome": Job(
        28_000_000,
        1,
        f"{sporadic(0.2)} --ids positions --no-annotation-table",
        {"boost": ours("impute", "betas.tsv", "--offline", "--output", "out.tsv")},
        COPY_TEXT,
    ),
    "commands-small": Job(8_000, 12, "", {"--help": ours("--help"), **every_command()}, COPY_TEXT),
    "commands-large": Job(450_000, 24, "", every_command(), COPY_TEXT),
}
