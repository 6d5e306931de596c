"""The guarantees that every method gives, on inputs made to be awkward."""

import json
import socket
from dataclasses import replace

import numpy as np
import pytest
from cohorts import annotation_of, betas_of, on_platforms, with_blocks, with_gaps, write_matrix
from hypothesis import given, settings
from hypothesis import strategies as st
from support import dataset_of

from methylfill.core import grid
from methylfill.core.dataset import GAP_KINDS, Source
from methylfill.core.errors import MethylfillError
from methylfill.core.parallel import limit_threads
from methylfill.filling.options import FillOptions
from methylfill.filling.registry import METHODS
from methylfill.stages.filling import fill_gaps

SAMPLES, CPGS = 6, 150
QUICK = {"trees": 2, "epochs": 1, "self_check": False}
ANNOTATION = annotation_of(CPGS)

every_method = pytest.mark.parametrize("method", METHODS)


def all_kinds(samples=SAMPLES, platforms=2):
    betas = with_gaps(with_blocks(betas_of(samples, CPGS), platforms))
    betas[:, 40:45] = np.nan
    return betas


def plain():
    return on_platforms(all_kinds(), 2, **ANNOTATION)


def changed(change):
    betas = all_kinds()
    change(betas)
    return on_platforms(betas, 2, **ANNOTATION)


def two_samples():
    return on_platforms(all_kinds(2), 2, **ANNOTATION)


def two_samples_on_one_platform():
    return on_platforms(all_kinds(2), 1, **ANNOTATION)


def three_groups():
    return on_platforms(all_kinds(platforms=3), 3, **ANNOTATION)


def groups_from_the_mask():
    return dataset_of(all_kinds(), **ANNOTATION)


def no_complete_cpg():
    return changed(lambda betas: np.put_along_axis(betas, np.arange(CPGS)[None] % SAMPLES, np.nan, axis=0))


def platforms_that_share_nothing():
    return on_platforms(with_blocks(betas_of(SAMPLES, CPGS), share=1), 2, **ANNOTATION)


def twins():
    return changed(lambda betas: np.copyto(betas[2], betas[0]))


def constant_cpgs_and_sample():
    def change(betas):
        betas[:, :20] *= 0
        betas[:, 20:30] = betas[:, 20:30] * 0 + 1
        betas[3] = betas[3] * 0 + 0.5

    return changed(change)


def all_zero():
    return changed(lambda betas: np.multiply(betas, 0, out=betas))


def an_empty_sample():
    return changed(lambda betas: betas[1].fill(np.nan))


def an_empty_platform():
    return changed(lambda betas: betas[1::2].fill(np.nan))


def a_sample_with_one_value():
    return changed(lambda betas: np.copyto(betas[1], np.where(np.arange(CPGS) == 7, 0.5, np.nan)))


def a_little_outside_the_range():
    return changed(lambda betas: np.copyto(betas, (betas * 4 - 1.5).clip(-0.01, 1.01)))


def more_samples_than_cpgs():
    return on_platforms(with_gaps(with_blocks(betas_of(20, 12))), 2, **annotation_of(12))


def no_positions():
    return on_platforms(all_kinds(), 2)


def some_positions():
    holes = {name: [None if at % 5 == 0 else x for at, x in enumerate(ANNOTATION[name])] for name in ("pos", "chrom")}
    return on_platforms(all_kinds(), 2, **ANNOTATION | holes | {"strand": [None, "+", "-"] * (CPGS // 3)})


def snp_probes():
    names = [f"rs{number}" if number % 4 == 0 else f"site{number}" for number in range(CPGS)]
    return on_platforms(all_kinds(), 2, probe_id=names, **ANNOTATION)


def chry_in_females():
    sheet = {"platform": ["a", "b"] * 3, "sex": ["F", "F", "M", "M", "F", "M"]}
    return dataset_of(all_kinds(), sheet, **ANNOTATION | {"chrom": ["chr1", "chr1", "chrY"] * (CPGS // 3)})


def nothing_missing():
    return on_platforms(betas_of(SAMPLES, CPGS), 2, **ANNOTATION)


CASES = [
    plain,
    two_samples,
    two_samples_on_one_platform,
    three_groups,
    groups_from_the_mask,
    no_complete_cpg,
    platforms_that_share_nothing,
    twins,
    constant_cpgs_and_sample,
    all_zero,
    an_empty_sample,
    an_empty_platform,
    a_sample_with_one_value,
    a_little_outside_the_range,
    more_samples_than_cpgs,
    no_positions,
    some_positions,
    snp_probes,
    chry_in_females,
    nothing_missing,
]


@pytest.fixture(scope="module")
def options_for(tmp_path_factory):
    path = tmp_path_factory.mktemp("panel") / "panel.tsv"
    panel = write_matrix(with_gaps(betas_of(4, CPGS)), [f"site{number}" for number in range(CPGS)], path)

    def options(method, **changes):
        reference = {"boost": "blood", "ref-knn": panel}.get(method, "none")
        return FillOptions(method=method, reference=reference, **QUICK | changes)

    return options


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a method tried to use the network"))


def for_method(dataset, method):
    """Without the CpGs that the method would only hand on to boost, which is tested for itself."""
    if "unshared" in METHODS[method].kinds:
        return dataset
    return dataset.take(cpgs=np.flatnonzero(~np.isnan(dataset.betas).all(axis=0)))


def check_guarantees(dataset, options):
    before = dataset.betas.copy()
    dataset.betas.flags.writeable = False
    result = fill_gaps(dataset, options)
    betas, source, measured = result.betas[:, :], result.source[:, :], ~np.isnan(before)

    assert result.samples.equals(dataset.samples)
    assert result.cpgs.equals(dataset.cpgs)
    assert (dataset.source, dataset.record) == (None, {})
    np.testing.assert_array_equal(betas[measured], before[measured])
    np.testing.assert_array_equal(source == Source.MEASURED, measured)

    is_filled = np.isin(source, GAP_KINDS)
    assert ((betas[is_filled] >= 0) & (betas[is_filled] <= 1)).all()
    np.testing.assert_array_equal(np.isnan(betas), ~measured & ~is_filled)

    # A cell stays empty for one of three reasons, and for nothing else.
    reason = np.zeros(before.shape, np.uint8)
    reason[:, dataset.cpgs["probe_id"].str.starts_with("rs").to_numpy()] = Source.NOT_METHYLATION
    if "sex" in dataset.samples.columns:
        reason[np.ix_(dataset.samples["sex"] == "F", dataset.cpgs["chrom"] == "chrY")] = Source.FEMALE_CHRY
    reason[~measured.any(axis=1)] = Source.NO_EVIDENCE
    # With no position and no reference, boost may decline a CpG that no sample has.
    declined = (source == Source.NO_EVIDENCE) & ~measured.any(axis=0) & (options.method_for("unshared") == "boost")
    np.testing.assert_array_equal((source * ~is_filled)[~declined], (reason * ~measured)[~declined])

    for kind, stage in result.record.get("stages", {}).items():
        assert stage["method"] == options.method_for(kind)
    json.dumps(result.record, allow_nan=False)
    return result


@every_method
@pytest.mark.parametrize("case", CASES)
def test_guarantees(method, case, options_for):
    if case is no_positions and "positions" in METHODS[method].needs:
        with pytest.raises(MethylfillError, match="needs CpG positions"):
            fill_gaps(case(), options_for(method))
    else:
        check_guarantees(case() if case is plain else for_method(case(), method), options_for(method))


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if "axis" in method.options])
@pytest.mark.parametrize("axis", ["cpg", "sample"])
@pytest.mark.parametrize("case", [some_positions, no_positions, a_sample_with_one_value, chry_in_females])
def test_guarantees_along_either_axis(method, axis, case, options_for):
    check_guarantees(case(), options_for(method, axis=axis))


@pytest.mark.parametrize("method", [name for name in METHODS if name != "morel-dnn"])  # It compiles for each shape.
@settings(max_examples=4)
@given(st.integers(2, 7), st.integers(2, 60), st.integers(1, 3), st.floats(0, 0.8), st.integers(0, 1000))
def test_guarantees_on_generated_inputs(method, options_for, samples, cpgs, platforms, share, seed):
    betas = with_gaps(with_blocks(betas_of(samples, cpgs, seed), platforms, seed=seed), share, seed)
    check_guarantees(on_platforms(betas, platforms, **annotation_of(cpgs, seed)), options_for(method, seed=seed))


@every_method
def test_a_lone_sample_is_filled_or_refused(method, options_for):
    betas = betas_of(1, CPGS)
    betas[0, ::7] = np.nan
    dataset = dataset_of(betas, **ANNOTATION)
    if "unshared" in METHODS[method].kinds:
        assert check_guarantees(dataset, options_for(method)).record["stages"]["unshared"]["method"] == method
    else:
        with pytest.raises(MethylfillError, match="learns from other samples, and the input has only one"):
            fill_gaps(dataset, options_for(method))


@every_method
def test_threads_and_the_self_check_change_nothing(method, options_for, monkeypatch):
    monkeypatch.setattr(grid, "BLOCK_CELLS", 200)
    with limit_threads(1):
        one = fill_gaps(for_method(plain(), method), options_for(method))
    with limit_threads(2):
        two = fill_gaps(for_method(plain(), method), options_for(method, self_check=True))
    np.testing.assert_array_equal(one.betas, two.betas)


@every_method
def test_stages_run_one_by_one_give_the_same_values(method, options_for):
    dataset = staged = for_method(plain(), method)
    for count in (1, 2, 3):
        staged = fill_gaps(staged, options_for(method), GAP_KINDS[:count])
    at_once = fill_gaps(dataset, options_for(method))
    np.testing.assert_array_equal(staged.betas, at_once.betas)
    np.testing.assert_array_equal(staged.source, at_once.source)


@every_method
def test_a_matrix_on_disk_gives_the_same_values(method, options_for, monkeypatch):
    dataset = for_method(chry_in_females(), method)
    in_memory = fill_gaps(dataset, options_for(method))
    monkeypatch.setattr(grid, "MEMORY_CELLS", 700)  # Room for the panel, but not the matrix.
    monkeypatch.setattr(grid, "BLOCK_CELLS", 200)
    on_disk = fill_gaps(replace(dataset, betas=grid.take(dataset.betas)), options_for(method))
    assert not isinstance(on_disk.betas, np.ndarray)
    np.testing.assert_allclose(on_disk.betas[:, :], in_memory.betas, atol=1e-5)
    np.testing.assert_array_equal(on_disk.source[:, :], in_memory.source)


@every_method
@pytest.mark.parametrize("case", [snp_probes, chry_in_females])
def test_values_that_are_not_methylation_are_not_evidence(method, case, options_for):
    dataset = for_method(case(), method)
    ignored = np.zeros(dataset.shape, np.bool_)
    if case is snp_probes:
        ignored[:, dataset.cpgs["probe_id"].str.starts_with("rs").to_numpy()] = True
    else:
        ignored[np.ix_(dataset.samples["sex"] == "F", dataset.cpgs["chrom"] == "chrY")] = True
    other = replace(dataset, betas=np.where(ignored, 1 - dataset.betas, dataset.betas))
    results = [fill_gaps(one, options_for(method)).betas[~ignored] for one in (dataset, other)]
    np.testing.assert_array_equal(*results)
