from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import dataset_of, methylfill

from methylfill.core import grid
from methylfill.core.dataset import Source
from methylfill.core.errors import MethylfillError
from methylfill.core.name_matching import match
from methylfill.core.sex import FEMALE, MALE, UNKNOWN
from methylfill.data.bundled import bundled
from methylfill.formats.writing.write import write
from methylfill.reference.build import build_panel
from methylfill.stages.filling import load_reference

NAN = np.nan
PROBES = ["cg00000029", "cg00000108", "cg00000109"]
names = st.lists(st.from_regex(r"cg0000000[0-9]|cg[0-9]|ch\.[12]|cg0000000x|chr1:[12]", fullmatch=True), unique=True)


def load_panel(name, dataset):
    return load_reference(name).panel_for(dataset)


def asking_for(*probes, **columns):
    return dataset_of(np.zeros((1, len(probes))), probe_id=list(probes), **columns)


def cohort(samples=30, cpgs=200, **sheet):
    betas = np.random.default_rng(0).uniform(0.3, 0.7, (samples, cpgs))
    return dataset_of(betas, sheet, probe_id=[f"cg{number:08}" for number in range(cpgs)])


def rows_in(dataset, panel):
    return [np.flatnonzero(dataset.betas[:, -1] == value)[0] for value in panel.betas[:, -1]]


@given(names, names)
def test_names_match_as_text_does(ours, theirs):
    found = match(pl.Series(ours, dtype=pl.String), pl.Series(theirs, dtype=pl.String))
    assert sorted(zip(*found, strict=True)) == [
        (at, theirs.index(name)) for at, name in enumerate(ours) if name in theirs
    ]


def test_blood_lines_up_with_probes_and_with_sites_on_them():
    assert bundled("blood").height == 485_512
    dataset = asking_for("cg00000108", "cg99999999", "chr16:53434200", "chr1:5", probe=[None, None, "cg00000029", None])
    panel = load_panel("blood", dataset)
    np.testing.assert_allclose(panel.betas, [[0.969, NAN, 0.604, NAN]], rtol=1e-6)
    assert (panel.sex.tolist(), panel.name, len(panel.checksum)) == ([UNKNOWN], "blood", 64)
    assert load_panel("blood", asking_for("chr1:5")) is None
    assert load_reference("none") is None


def test_a_panel_of_format_1_still_opens():
    panel = load_panel(str(Path(__file__).with_name("panel-v1.h5ad")), asking_for(*PROBES[::-1], "cg00000165"))
    np.testing.assert_array_equal(panel.donors, [[0.75, 0.5, 0.25, NAN], [0.625, NAN, 0.125, NAN]])
    assert panel.sex[:2].tolist() == [FEMALE, MALE]


def test_a_newer_panel_is_refused(tmp_path):
    write(build_panel(cohort(), 2).with_record(panel={"version": 2}), tmp_path / "panel.h5ad")
    with pytest.raises(MethylfillError, match="newer format"):
        load_panel(str(tmp_path / "panel.h5ad"), cohort())


def test_the_command_keeps_nothing_that_names_a_person(tmp_path):
    people = cohort(5, sample_id=[f"Patient-{number}" for number in range(5)], sex=list("FMFMF"), ward=["Oncology"] * 5)
    people = replace(people, cpgs=pl.DataFrame({"probe_id": ["rs10796216", *people.cpgs["probe_id"][1:]]}))
    write(people, tmp_path / "Secret-study.tsv")
    people.samples.write_csv(tmp_path / "sheet.csv")
    command = "reference build Secret-study.tsv --samples sheet.csv --output panel.h5ad --donors 4 --offline"
    methylfill(*command.split(), cwd=tmp_path)
    stored = (tmp_path / "panel.h5ad").read_bytes()
    assert not [word for word in (b"Patient", b"Oncology", b"Secret", b"rs1079") if word in stored]
    with h5py.File(tmp_path / "panel.h5ad") as file:
        assert (file["X"].shape, set(file["obs"])) == ((4, 199), {"sample_id", "sex"})
    panel = load_panel(str((tmp_path / "panel.h5ad").rename(tmp_path / "dataset_1.dat")), people)
    assert panel.sex[:4].tolist() == [
        [FEMALE, MALE][row % 2] for row in rows_in(people, replace(panel, betas=panel.donors))
    ]


def test_filled_values_and_a_females_chry_are_no_evidence():
    dataset = dataset_of(
        [[0.1, 0.2, 0.3, 0.4], [0.5, 0.6, 0.7, 0.8]], {"sex": ["F", "M"]}, chrom=["chr1"] * 3 + ["chrY"]
    )
    source = np.array([[0, 0, Source.UNSHARED, 0], [0, Source.SPORADIC, Source.UNSHARED, 0]], np.uint8)
    panel = build_panel(replace(dataset, source=source), 64)
    assert panel.cpgs["probe_id"].to_list() == ["site0", "site1", "site3"]
    np.testing.assert_allclose(panel.betas, [[0.1, 0.2, NAN], [0.5, NAN, 0.8]], rtol=1e-6)


def test_donors_are_complete_and_stand_for_every_kind_of_sample():
    dataset = cohort(40, sex=["F"] * 38 + ["M"] * 2, platform=["a"] * 36 + ["b"] * 2 + ["a"] * 2)
    dataset.betas[:4] -= 0.3  # Another tissue.
    for sample in range(10, 20):
        dataset.betas[sample, sample * 5 : sample * 5 + 50] = NAN
    chosen = set(rows_in(dataset, build_panel(dataset, 6)))
    assert len(chosen) == 6
    assert all(chosen & set(kind) for kind in (range(4), range(20, 36), (36, 37), (38, 39)))
    assert not chosen & set(range(10, 20))


def test_large_cohorts_give_the_same_panel_and_wide_matrices_its_first_donors(tmp_path, monkeypatch):
    small = build_panel(cohort(), 8)
    monkeypatch.setattr(grid, "MEMORY_CELLS", 600)
    monkeypatch.setattr(grid, "BLOCK_CELLS", 200)
    write(build_panel(cohort(), 8), tmp_path / "panel.h5ad")
    panel = load_panel(str(tmp_path / "panel.h5ad"), cohort())
    np.testing.assert_array_equal(panel.donors, small.betas[:3])
    assert panel.record()["donors"] == 3


def test_any_matrix_serves_as_its_panel_would(tmp_path):
    write(cohort(70), tmp_path / "cohort.parquet")
    np.testing.assert_array_equal(
        load_panel(str(tmp_path / "cohort.parquet"), cohort()).donors, build_panel(cohort(70), 64).betas
    )
    write(cohort(3), tmp_path / "cohort.parquet")
    assert len(load_panel(str(tmp_path / "cohort.parquet"), cohort()).donors) == 3


def test_sites_meet_probes_by_position_on_the_same_build_only(tmp_path):
    places = {"chrom": ["chr1", "chr1"], "pos": [100, 200]}
    sites = dataset_of([[0.25, 0.5]], probe_id=["chr1:100", "chr1:200"], **places).with_record(genome="hg38")
    write(build_panel(sites, 1), tmp_path / "panel.h5ad")
    probes = asking_for(*PROBES[:2], chrom=["chr1", "chr1"], pos=[200, 300])
    np.testing.assert_array_equal(
        load_panel(str(tmp_path / "panel.h5ad"), probes.with_record(genome="hg38")).donors, [[0.5, NAN]]
    )
    with pytest.raises(MethylfillError, match="on hg38 and the data are on hg19"):
        load_panel(str(tmp_path / "panel.h5ad"), sites.with_record(genome="hg19"))
    with pytest.raises(MethylfillError, match="none of the data's CpGs"):
        load_panel(str(tmp_path / "panel.h5ad"), probes)


def test_an_empty_cohort_makes_no_panel():
    with pytest.raises(MethylfillError, match="no measured methylation"):
        build_panel(dataset_of([[NAN, NAN]]), 4)
