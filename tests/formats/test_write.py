import csv
import gzip
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from support import dataset_of, methylfill

from methylfill.core.dataset import Source
from methylfill.core.errors import MethylfillError
from methylfill.core.parallel import limit_threads
from methylfill.formats.matrices.statistics import find_statistics
from methylfill.formats.small_tables import read_table
from methylfill.formats.writing import sinks
from methylfill.formats.writing.write import check_output, write, write_table

FORMATS = [".tsv", ".csv", ".tsv.gz", ".csv.gz", ".parquet", ".h5ad"]
FORMULAS = ["=cmd|' /C calc'!A0", "+1+1", "-2+3", "@SUM(A1)", "\t=1", "'=1"]
AWKWARD = ['say "a"', "a\tb", "a,b;c", "two\nlines", " padded ", "Zoë 彩", "007", "NA", "^a.*$", "*", "#1", "'a", "-1"]


def is_no_statistic(name):
    return not find_statistics(["s1", "s2", name], range(3), lambda number: (), tested=True)


NAMES = st.lists(
    st.sampled_from(FORMULAS + AWKWARD)
    | st.text(st.characters(exclude_categories=["Cs"], min_codepoint=1), min_size=1).filter(is_no_statistic),
    min_size=1,
    max_size=5,
    unique=True,
)


def cohort(betas, names=None):
    probes = [f"cg{number:08}" for number in range(np.shape(betas)[1])]
    return dataset_of(betas, names and {"sample_id": names}, probe_id=probes)


@st.composite
def cohorts(draw):
    names = draw(NAMES)
    values = st.floats(0, 1, width=32) | st.just(np.nan)
    return cohort(draw(arrays(np.float32, (len(names), draw(st.integers(1, 6))), elements=values)), names)


@pytest.mark.parametrize("extension", FORMATS)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(cohorts())
@example(cohort(np.full((len(FORMULAS + AWKWARD), 2), 0.1), FORMULAS + AWKWARD))
@example(cohort([[0.5]], ["a\t"]))
@example(cohort([[0.5]] * 3, ["\x1f", "a\x1c", "\x85"]))
@example(cohort([[0, 1, 1], [1, 0, np.nan], [np.nan] * 3, [0.5] * 3], ["X", "index", "NA", "pos"]))
def test_every_name_and_value_comes_back_exactly(read, tmp_path, extension, dataset):
    write(dataset, tmp_path / f"out{extension}")
    back = read((tmp_path / f"out{extension}").read_bytes(), zeros="measured")
    assert back.samples["sample_id"].to_list() == dataset.samples["sample_id"].to_list()
    assert back.cpgs["probe_id"].equals(dataset.cpgs["probe_id"])
    assert_array_equal(back.betas, dataset.betas)


def test_values_are_written_as_they_were_read(read, tmp_path):
    text = "probe_id\t007\tb\ncg00000029\t0.68786\tNA\ncg00000108\t0.1\t1.02\n"
    write(read(text), tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text() == text


def test_no_cell_is_a_formula_and_ordinary_text_is_untouched(tmp_path):
    ordinary = ["TCGA-06", "+", "-", "+/-", "-1.5e-3", "a=b", "'a"]
    write(cohort([[0.5]] * 13, FORMULAS + ordinary), tmp_path / "matrix.csv")
    table = pl.DataFrame({"=name": FORMULAS + ordinary, "score": -1.5})
    write_table(table, tmp_path / "table.csv")
    matrix, rows = (
        list(csv.reader((tmp_path / name).read_text().splitlines())) for name in ("matrix.csv", "table.csv")
    )
    guarded = ["'" + name for name in FORMULAS] + ordinary
    assert matrix[0][1:] == guarded
    assert rows == [["'=name", "score"], *([name, "-1.5"] for name in guarded)]
    assert read_table(tmp_path / "table.csv")["=name"].to_list() == FORMULAS + ordinary


@pytest.mark.parametrize("extension", FORMATS)
def test_blocks_stream_and_the_bytes_do_not_depend_on_threads(read, on_disk, monkeypatch, tmp_path, extension):
    monkeypatch.setattr(sinks, "CELLS_PER_PIECE", 20)
    dataset = cohort(np.random.default_rng(0).random((5, 60)))
    for threads in (1, 3):
        with limit_threads(threads):
            write(dataset, tmp_path / f"{threads}{extension}")
    assert (tmp_path / f"1{extension}").read_bytes() == (tmp_path / f"3{extension}").read_bytes()
    assert_array_equal(read(tmp_path / f"3{extension}").betas[:, :], dataset.betas)
    if extension.endswith(".gz"):
        assert gzip.decompress((tmp_path / f"3{extension}").read_bytes()).count(b"\n") == 61


def test_gzipped_bytes_are_the_same_in_any_thread(tmp_path):
    """A compressor that depends on where a thread's stack lies shows it in only one thread of hundreds."""
    table, count = pl.DataFrame({"probe_id": [f"cg{number:08}" for number in range(3)], "a": [0.25, 0.5, 0.125]}), 1000
    all_alive = threading.Barrier(count)

    def written(number):
        with limit_threads(1):
            sinks.write_frames(table.columns, [table], tmp_path / f"{number}.tsv.gz", ".tsv.gz")
        all_alive.wait(60)
        return (tmp_path / f"{number}.tsv.gz").read_bytes()

    with ThreadPoolExecutor(count) as pool:
        assert len(set(pool.map(written, range(count)))) == 1


def test_layers(tmp_path):
    filled = replace(
        cohort([[1.02, 0.5, 0.95, 0.4, np.nan]]),
        source=np.uint8([[0, Source.SPORADIC, Source.BLOCK, Source.UNSHARED, Source.TOO_UNCERTAIN]]),
        error=np.float32([[0, 0.1, 0.1, 0, 0]]),
        record={
            "stages": {"sporadic": {"interval_multiplier": 1.5}, "block": {"interval_multiplier": 2}, "unshared": {}}
        },
    )

    def exported(layer, scale="beta"):
        write(filled, tmp_path / "layer.tsv", layer, scale)
        return pl.read_csv(tmp_path / "layer.tsv", separator="\t", null_values="NA")["s0"]

    assert exported("source").to_list() == ["measured", "sporadic", "block", "unshared", "too_uncertain"]
    assert_allclose(exported("error"), [0, 0.1, 0.1, np.nan, np.nan], atol=1e-7)
    assert_allclose(exported("lower"), [1.02, 0.35, 0.75, np.nan, np.nan], atol=1e-7)
    assert_allclose(exported("upper"), [1.02, 0.65, 1, np.nan, np.nan], atol=1e-7)
    assert_allclose(exported("measured"), [1.02, np.nan, np.nan, np.nan, np.nan])
    assert_allclose(exported("betas", "m"), np.log2([999, 1, 19, 2 / 3, np.nan]), atol=1e-4)
    with pytest.raises(MethylfillError, match="needs the offsets"):
        exported("harmonised")
    with pytest.raises(MethylfillError, match="no M-values"):
        exported("error", "m")
    with pytest.raises(MethylfillError, match="needs error bars"):
        write(cohort([[0.5]]), tmp_path / "none.tsv", "lower")
    with pytest.raises(MethylfillError, match="extension"):
        write(filled, tmp_path / "none.h5ad", "error")
    assert [path.name for path in tmp_path.iterdir()] == ["layer.tsv"]


def test_an_output_is_checked_before_any_work(tmp_path):
    assert check_output(tmp_path / "A.TSV.GZ") == ".tsv.gz"
    with pytest.raises(MethylfillError, match="this is a folder"):
        check_output(tmp_path)
    done = methylfill("import", tmp_path / "absent.tsv", "--output", tmp_path / "out.xlsx", "--offline", check=False)
    assert done.returncode == 1
    assert "out.xlsx: the extension names no format" in done.stderr


@pytest.fixture
def matrix(tmp_path):
    write(cohort(np.random.default_rng(0).random((20, 2000))), tmp_path / "in.tsv")
    (tmp_path / "out").mkdir()
    return tmp_path / "in.tsv"


def test_import_then_export_gives_the_file_back(matrix, tmp_path):
    methylfill("import", matrix, "--output", tmp_path / "out/a.h5ad", "--offline")
    methylfill("export", tmp_path / "out/a.h5ad", "--output", tmp_path / "out/a.tsv", "--offline")
    assert (tmp_path / "out/a.tsv").read_bytes() == matrix.read_bytes()


@pytest.mark.parametrize(
    ("extension", "room"), [(".tsv", 9000), (".csv.gz", 9000), (".parquet", 9000), (".h5ad", 1000), (".h5ad", 150_000)]
)
def test_a_full_disk_gives_one_message_and_keeps_the_old_output(matrix, tmp_path, extension, room):
    output = tmp_path / f"out/a{extension}"
    output.write_text("old")
    # The child limits itself: a fork of this process could deadlock once another test has started JAX.
    limited = f"from resource import *; setrlimit(RLIMIT_FSIZE, ({room}, {room})); import methylfill.__main__"
    command = [sys.executable, "-B", "-c", limited, "export", matrix, "--output", output, "--offline"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    (message,) = (line for line in done.stderr.splitlines() if not line.startswith("["))
    assert done.returncode == 1
    assert message.startswith(f"Error: {output}: cannot be written")
    assert [path.read_text() for path in output.parent.iterdir()] == ["old"]


KILLED_WHILE_WRITING = """
import os, sys
from methylfill.cli.main import main
from methylfill.formats.writing import sinks

number, rows = int(sys.argv.pop()), sinks._rows
sinks._rows = lambda *given: os.kill(os.getpid(), number) or rows(*given)
main()
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_leaves_no_output(matrix, tmp_path, number):
    arguments = ["export", matrix, "--output", tmp_path / "out/a.tsv", "--offline", str(int(number))]
    done = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, *arguments], capture_output=True, check=False)
    assert done.returncode in (-number, 128 + number)
    left = [path.name for path in (tmp_path / "out").iterdir()]
    assert not (left if number == signal.SIGTERM else [name for name in left if not name.startswith(".")])
