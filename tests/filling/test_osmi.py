"""osmi, osmi-island and genomic-knn against plain loops."""

import numpy as np
import polars as pl
import pytest
from cohorts import annotation_of, betas_of, filled, with_gaps
from hypothesis import given, settings
from hypothesis import strategies as st
from support import dataset_of, shared

from methylfill.core.errors import MethylfillError

NAN = np.nan


def osmi_loop(row, sites, ignore_strand=False, islands=False):
    def nearest(site, candidates):
        placed = [(other["pos"], value) for other, value in candidates if other["pos"] is not None]
        if site["pos"] is None or not placed:
            return None
        least = min(abs(pos - site["pos"]) for pos, _ in placed)
        positions = {pos for pos, _ in placed if abs(pos - site["pos"]) == least}
        return np.mean([np.mean([value for pos, value in placed if pos == at]) for at in positions])

    def estimate(site):
        chromosome = [pair for pair in measured if site["chrom"] and pair[0]["chrom"] == site["chrom"]]
        island = [pair for pair in chromosome if islands and site["island"] and pair[0]["island"] == site["island"]]
        track = [pair for pair in chromosome if ignore_strand or site["strand"] in (None, pair[0]["strand"])]
        for candidates in (island, track):
            if (found := nearest(site, candidates)) is not None:
                return found
        return np.mean([value for _, value in track or measured])

    measured = [(site, value) for site, value in zip(sites, row, strict=True) if not np.isnan(value)]
    return [estimate(site) if np.isnan(value) else value for site, value in zip(sites, row, strict=True)]


# Few positions, so that ties and shared positions are common.
SITES = st.fixed_dictionaries(
    {
        "chrom": st.sampled_from(["chr1", "chr1", "chr1", "chr2", None]),
        "pos": st.integers(1, 12) | st.sampled_from([None, 2_000_000_000]),
        "strand": st.sampled_from(["+", "+", "-", None]),
        "island": st.sampled_from(["a", "b", None]),
    }
)


@settings(max_examples=150)
@given(st.lists(SITES, min_size=1, max_size=25), st.integers(0, 99), st.booleans(), st.booleans())
def test_osmi_equals_a_plain_loop(sites, seed, ignore_strand, islands):
    sites = [{"chrom": "chr1", "pos": 6, "strand": "+", "island": "a"}, *sites]
    random = np.random.default_rng(seed)
    betas = np.where(random.random((2, len(sites))) < 0.5, NAN, random.random((2, len(sites))))
    betas[:, 0] = 0.25
    dataset = dataset_of(betas, **{name: [site[name] for site in sites] for name in sites[0]})
    result = filled(dataset, "osmi-island" if islands else "osmi", ignore_strand=ignore_strand)
    expected = [osmi_loop(row, sites, ignore_strand, islands) for row in betas]
    np.testing.assert_allclose(result.betas, expected, atol=1e-6)


def test_ties_strands_and_fallbacks():
    dataset = dataset_of(
        [[0.1, NAN, 0.3, 0.8, NAN, NAN, NAN]],
        chrom=["chr1", "chr1", "chr1", "chr1", "chr1", "chr2", None],
        pos=[10, 20, 30, 21, None, 20, None],
        strand=["+", "+", "+", "-", "+", "+", None],
    )
    gaps = [1, 4, 5, 6]
    np.testing.assert_allclose(filled(dataset, "osmi").betas[0, gaps], [0.2, 0.2, 0.4, 0.4], atol=1e-6)
    either = filled(dataset, "osmi", ignore_strand=True)
    np.testing.assert_allclose(either.betas[0, gaps], [0.8, 0.4, 0.4, 0.4], atol=1e-6)


def test_annotation_without_strand_searches_both_and_says_so():
    result = filled(dataset_of([[0.1, NAN, 0.3]], chrom=["chr1"] * 3, pos=[1, 8, 9]), "osmi")
    assert result.betas[0, 1] == np.float32(0.3)
    assert result.record["stages"]["unshared"]["used_strand"] is False


def test_a_shore_is_not_inside_its_island():
    annotation = {"chrom": ["chr1"] * 3, "pos": [1, 8, 9], "island": ["a"] * 3}
    dataset = dataset_of([[0.1, NAN, 0.3]], **annotation, relation=["Island", "Island", "Shore"])
    assert filled(dataset, "osmi-island").betas[0, 1] == np.float32(0.1)


def test_osmi_reproduces_the_published_error():
    profile = pl.read_parquet(shared("data/cohorts/blood_mean_450k.parquet"))
    sites = pl.read_parquet(shared("data/annotation/human_hg38.parquet"), columns=["probe_id", "chrom", "pos"])
    profile = profile.join(sites, on="probe_id", how="left", maintain_order="left")
    truth = profile["beta"].to_numpy()
    hidden = np.random.default_rng(0).random(len(truth)) < 0.1
    columns = profile.select("probe_id", "chrom", "pos", "strand").to_dict()
    result = filled(dataset_of([np.where(hidden, NAN, truth)], {"sex": ["M"]}, **columns), "osmi")
    assert np.sqrt(np.nanmean((result.betas[0] - truth)[hidden] ** 2)) == pytest.approx(0.2713, abs=0.012)


@pytest.mark.parametrize(("neighbours", "reach", "same_region"), [(2, 100, False), (1, 900, False), (3, 900, True)])
def test_genomic_knn_equals_a_plain_loop(neighbours, reach, same_region):
    betas, annotation = with_gaps(betas_of(3, 200), 0.3), annotation_of(200)
    chrom, pos, island = (np.array(annotation[name]) for name in ("chrom", "pos", "island"))
    expected = betas.copy()
    for sample, cpg in zip(*np.nonzero(np.isnan(betas)), strict=True):
        found = []
        for side in (-1, 1):
            distance = (pos - pos[cpg]) * side
            near = [at for at in np.argsort(distance) if chrom[at] == chrom[cpg] and 0 < distance[at] <= reach]
            if same_region:
                near = near[: [*(island[near] == island[cpg]), False].index(False)]
            found += [betas[sample, at] for at in near if not np.isnan(betas[sample, at])][:neighbours]
        expected[sample, cpg] = np.mean(found) if found else np.nanmean(betas[:, cpg])
    options = {"neighbours": neighbours, "max_distance": reach, "same_region": same_region}
    result = filled(dataset_of(betas, **annotation), "genomic-knn", **options)
    np.testing.assert_allclose(result.betas, expected, atol=1e-6)


def test_cells_without_a_neighbour_are_counted_and_reported():
    result = filled(dataset_of([[0.2, NAN, 0.4, NAN]], chrom=["chr1"] * 4, pos=[1, 50, 900, 5000]), "genomic-knn")
    np.testing.assert_allclose(result.betas, [[0.2, 0.2, 0.4, 0.3]], atol=1e-6)
    assert result.record["stages"]["unshared"]["fallback_cells"] == 1
    assert "nothing to go on for 1 of 2 unshared gaps" in result.record["notices"][-1]["message"]


@pytest.mark.parametrize(("method", "options"), [("osmi-island", {}), ("genomic-knn", {"same_region": True})])
def test_islands_are_asked_for(method, options):
    with pytest.raises(MethylfillError, match="Give --islands"):
        filled(dataset_of([[0.2, NAN]], chrom=["chr1"] * 2, pos=[1, 5]), method, **options)
