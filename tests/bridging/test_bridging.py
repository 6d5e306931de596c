"""Invented people with variants of their own, measured on platforms whose offsets are known."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import methylfill
from methylfill.annotation.options import GenomeOptions
from methylfill.bridging.findings import identity_table, shift_table
from methylfill.bridging.options import BridgeOptions
from methylfill.core.errors import MethylfillError
from methylfill.core.harmonised import harmonised, offset_variance
from methylfill.formats.offsets_file import read_offsets, write_offsets
from methylfill.formats.options import ReadOptions
from methylfill.quality.check import check_quality
from methylfill.scoring.entry import Supplies
from methylfill.scoring.registry import CLOCKS
from methylfill.stages.bridging import bridge
from methylfill.stages.load import load

CPGS, SHARED, NOISE = 2000, 1700, 0.015
HANNUM = CLOCKS["hannum"].build(Supplies("hannum"))
PROBES = [*HANNUM.cpgs, *(f"cg{number:08}" for number in range(CPGS - len(HANNUM.cpgs)))]
OFFSETS = np.random.default_rng(9).normal(0, 0.025, SHARED)


def people(count=30, seed=0):
    """The true values: a row per CpG. One CpG in 20 follows a variant."""
    levels = np.random.default_rng(0).uniform(0.2, 0.8, (CPGS, 1))
    random = np.random.default_rng(seed + 1)
    values = levels + random.normal(0, 0.02, (CPGS, count))
    values[-1::-20] = 0.15 + 0.35 * random.binomial(2, 0.4, (CPGS // 20, count))
    return pd.DataFrame(values, PROBES).add_prefix("P")


def old(truth, seed=0):
    return truth + np.random.default_rng([seed, 1]).normal(0, NOISE, truth.shape)


def new(truth, seed=0, biased=True):
    values = truth[:SHARED] + np.random.default_rng([seed, 2]).normal(0, NOISE, (SHARED, truth.shape[1]))
    return (0.5 + 0.9 * (values - 0.5)).add(OFFSETS, axis=0) if biased else values


def bridged(*tables, sheet=None, **options):
    dataset = load(tables, ReadOptions(), GenomeOptions(offline=True), sheet)
    return bridge(check_quality(dataset), BridgeOptions(**options))


def notices(dataset):
    return {notice["code"]: notice for notice in dataset.record["notices"]}


def study(seed=0):
    """Twelve pairs, and 18 more people on the new platform alone."""
    truth = people(seed=seed)
    return truth, old(truth.iloc[:, :12], seed), new(truth, seed)


def test_pairs_bring_other_samples_onto_the_baseline_and_leave_the_matrix_alone():
    truth, *tables = study()
    dataset = bridged(*tables)
    corrected = np.asarray(harmonised(dataset).betas)
    assert_array_equal(corrected[:12], dataset.betas[:12])
    assert_allclose(dataset.betas[12:, :SHARED], tables[1].T, atol=1e-6)
    left = (corrected[24:, :SHARED] - truth.T.to_numpy()[12:, :SHARED]).mean(axis=0)
    assert left.std() < 1.1 * NOISE * np.sqrt(2 / 12 + 1 / 18)
    assert set(notices(dataset)) == {"paired", "platform-shift", "bridged"}
    assert identity_table(dataset)["in_bridge"].to_list() == [True] * 12


def test_the_shift_is_stated_in_betas_and_in_a_clocks_units():
    truth, *tables = study()
    shifts = dict(shift_table(bridged(*tables)).select("measure", "shift").rows())
    bias = (OFFSETS - 0.1 * (truth[:SHARED].mean(axis=1) - 0.5)).to_numpy()
    assert shifts["mean_absolute"] == pytest.approx(np.abs(bias).mean(), rel=0.1)
    difference = (tables[1].iloc[:71, :12] - tables[0][:71]).mean(axis=1).to_numpy()
    assert shifts["hannum"] == pytest.approx((HANNUM.gradient(difference[None], {}) @ difference).item(), abs=0.01)


def test_the_offsets_variance_is_that_of_their_errors():
    truth, *tables = study()
    dataset = bridged(*tables)
    missed = harmonised(dataset).betas[24:, :][:, :SHARED] - new(truth, biased=False).T.to_numpy()[12:]
    weights = np.random.default_rng(0).normal(size=(200, SHARED))
    stated = [offset_variance(dataset, np.arange(SHARED), each)[-1] for each in weights]
    assert np.mean(np.square(weights @ missed.mean(axis=0))) == pytest.approx(np.mean(stated), rel=0.3)
    assert not offset_variance(dataset, np.arange(SHARED), weights[0])[:12].any()


@pytest.mark.parametrize("biased", [True, False])
def test_without_pairs_a_shift_is_found_and_never_removed(biased):
    truth = people()
    dataset = bridged(old(truth.iloc[:, :15]), new(truth.iloc[:, 15:], biased=biased))
    assert not dataset.offsets
    assert [notice["level"] for notice in dataset.record["notices"]] == ["warning"] * biased


def test_a_difference_in_age_is_no_shift():
    truth, ages = people(), np.r_[np.linspace(20, 60, 15), np.linspace(40, 80, 15)]
    truth += np.outer(np.random.default_rng(0).normal(0, 0.001, CPGS), ages - 50)
    tables = old(truth.iloc[:, :15]), new(truth.iloc[:, 15:], biased=False)
    assert "platform-shift" in notices(bridged(*tables))
    assert not notices(bridged(*tables, sheet=pd.DataFrame({"sample_id": truth.columns, "age": ages})))


def test_swapped_samples_and_namesakes_are_left_out_of_the_bridge():
    _, first, second = study()
    swapped = bridged(first, second.rename(columns={"P0": "P1", "P1": "P0"}))
    assert identity_table(swapped).filter(stated="pair")["in_bridge"].to_list() == [False] * 2 + [True] * 10
    assert (swapped.offsets[0].pairs, "P1_" in notices(swapped)["pair-mismatch"]["message"]) == (10, True)
    for count in (3, 12):
        strangers = bridged(first.iloc[:, :count], new(people(count, seed=5)))
        assert (strangers.offsets, "pair-mismatch" in notices(strangers)) == ((), True)


def test_snp_probes_settle_it_even_for_one_pair():
    genotypes = pd.DataFrame(np.random.default_rng(0).binomial(2, 0.5, (50, 2)) * 0.45 + 0.05).rename(
        lambda n: f"rs{n}000"
    )
    truth = people(1)
    for second, same in ((0, True), (1, False)):
        tables = (
            pd.concat([table, genotypes[[who]].set_axis(["P0"], axis=1)])
            for table, who in ((old(truth), 0), (new(truth), second))
        )
        assert identity_table(bridged(*tables)).select("same_person", "evidence").rows() == [(same, "SNPs")]


def test_duplicates_and_visits_on_one_platform():
    truth = people()
    table = old(pd.concat([truth, truth.iloc[:, :6].add_suffix("b")], axis=1))
    assert identity_table(bridged(table))["other_sample_id"].to_list() == [f"P{n}b" for n in range(6)]
    sheet = pd.DataFrame({"sample_id": table.columns, "person": [*range(30), 0, 1, 2, 3, 4, 9]})
    found = notices(bridged(table, sheet=sheet))
    assert "P9 with P5b." in found["pair-mismatch"]["message"]
    assert "P5 with P5b." in found["duplicate-samples"]["message"]


def test_many_visits_of_a_few_people_are_confirmed():
    table = old(pd.concat([people(5).add_suffix(f"_{visit}") for visit in range(8)], axis=1))
    sheet = pd.DataFrame({"sample_id": table.columns, "person": list(range(5)) * 8})
    assert identity_table(bridged(table, sheet=sheet))["same_person"].to_list() == [True] * 5 * 28


def test_a_pair_column_bridges_unless_the_ages_say_that_it_is_two_visits():
    _, first, second = study()
    second = second.add_suffix("b")
    sheet = pd.DataFrame({"sample_id": [*first, *second], "pair": [*range(12), *range(30)], "age": 40.0})
    sheet.loc[:2, "age"] = 35
    dataset = bridged(first, second, sheet=sheet)
    assert (dataset.offsets[0].pairs, "3 because its age differs" in notices(dataset)["pairs-left-out"]["message"]) == (
        9,
        True,
    )


def test_a_third_platform_is_bridged_through_the_second():
    truth, first, second = study()
    third = (old(truth.iloc[:, 12:], 3) + 0.05)[:1200]
    dataset = bridged(first, second, third)
    assert {each.baseline for each in dataset.offsets} == {"2000cpgs"}
    assert np.abs((harmonised(dataset).betas[42:, :1200] - truth.T.to_numpy()[12:, :1200]).mean()) < 0.003
    turned = bridged(first, second, baseline_platform="1700cpgs")
    assert [(each.platform, each.baseline) for each in turned.offsets] == [("2000cpgs", "1700cpgs")]
    assert not bridged(first, second, bridge=False).offsets


def test_sequencing_is_bridged_onto_an_array():
    truth, first, _ = study()
    reads = new(truth) * 0 + np.random.default_rng(0).binomial(40, (new(truth) + 0.04).clip(0, 1)) / 40
    dataset = bridged(reads, first, sheet=None, baseline_platform="2000cpgs")
    before, after = (
        np.asarray(each.betas)[12:30, :SHARED] - truth.T.to_numpy()[12:, :SHARED]
        for each in (dataset, harmonised(dataset))
    )
    assert "pair-mismatch" not in notices(dataset)
    assert np.square(after.mean(axis=0)).mean() < 0.3 * np.square(before.mean(axis=0)).mean()


def test_saved_offsets_find_their_platform_in_a_later_batch(tmp_path):
    _, *tables = study()
    write_offsets(bridged(*tables).offsets, path := tmp_path / "offsets.npz")
    later = people(seed=3)
    corrected = harmonised(bridged(new(later, 3), offsets=path)).betas[:, :]
    assert (corrected - later.T.to_numpy()[:, :SHARED]).mean(axis=0).std() < 0.01
    with pytest.raises(MethylfillError, match="no sample is known to be from there"):
        bridged(old(later), offsets=path)
    path.write_bytes(path.read_bytes()[:-50])
    with pytest.raises(MethylfillError, match="cannot be read as offsets"):
        read_offsets(path)


def test_stored_offsets_of_format_1_open_whole():
    (offsets,) = read_offsets(Path(__file__).with_name("offsets-v1.npz"))
    assert (offsets.platform, offsets.baseline, offsets.pairs, offsets.kind) == ("new", "old", 12, "epicv2")
    assert (offsets.probes.to_list(), offsets.lacking.to_list()) == (["cg00000029", "cg00000108"], ["cg00000109"])
    # The trend is a tenth of the value, and the probes' own offsets are 0.01 and −0.02.
    assert_allclose(offsets.corrected(np.float32([[0.5, 0.2]])), [[0.44, 0.2]], atol=1e-6)


@pytest.mark.slow
def test_a_run_corrects_the_clocks_and_its_result_keeps_the_offsets(tmp_path):
    _, first, second = study()
    first.to_csv(tmp_path / "old.csv")
    second.to_csv(tmp_path / "new.csv")
    common = {"offline": True, "method": "mean", "clocks": "hannum"}
    run = methylfill.run([tmp_path / "old.csv", tmp_path / "new.csv"], outdir=tmp_path / "run", **common)
    scores = run.scores.set_index("sample_id")
    weights = HANNUM.gradient(np.zeros((1, 71)), {})[0]
    assert_allclose(scores.score_uncorrected["P20"], weights @ second.P20[:71], atol=0.01)
    assert (scores.upper - scores.lower)[["P0_old", "P0_new"]].gt(0).tolist() == [False, True]
    paired = (
        scores.score[[f"P{n}_new" for n in range(12)]].mean() - scores.score[[f"P{n}_old" for n in range(12)]].mean()
    )
    assert abs(paired) < 0.3
    assert {"platform-shift", "bridged"} <= set(run.warnings.code)
    assert "Do the platforms agree?" in run.html

    stored = run.matrix.to_anndata()
    assert_allclose(stored.layers["harmonised"][-1, :71] @ weights, scores.score["P29"], atol=0.01)
    for again in (tmp_path / "run/betas.h5ad", tmp_path / "run/betas.tsv.gz", stored[24:]):
        assert_allclose(methylfill.clocks(again, **common).score.iloc[-1], scores.score["P29"], atol=0.01)
    later = methylfill.clocks(second.iloc[:, 20:], offsets=tmp_path / "run/qc/offsets.npz", **common)
    assert_allclose(later.score.iloc[-1], scores.score["P29"], atol=0.01)
