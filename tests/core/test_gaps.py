import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import dataset_of

from methylfill.core.clustering import cluster_samples
from methylfill.core.dataset import Source
from methylfill.core.gaps import find_gaps
from methylfill.core.sites import Sites

NA = np.nan


@given(st.integers(1, 5), st.integers(3, 12), st.sampled_from([0, 0.02, 0.1]), st.integers(0, 1000))
def test_platforms_are_found_in_the_presence_mask(platforms, size, sporadic, seed):
    random = np.random.default_rng(seed)
    truth = np.arange(platforms * size) % platforms
    lacking = np.where(random.random(4000) < 0.3, random.integers(platforms, size=4000), -1)
    missing = (truth[:, None] == lacking) | (random.random((len(truth), 4000)) < sporadic)
    np.testing.assert_array_equal(cluster_samples(missing), truth)


@pytest.mark.parametrize("seed", range(3))
def test_poor_samples_that_fail_at_the_same_weak_probes_are_no_platform(seed):
    random = np.random.default_rng(seed)
    weakness, poorness = random.beta(0.2, 3, 5000), random.uniform(0.1, 1, (40, 1))
    assert not cluster_samples(random.random((40, 5000)) < weakness * poorness).any()


def test_one_sample_with_many_more_cpgs_is_its_own_platform():
    missing = np.zeros((10, 2000), bool)
    missing[:9, 1000:] = True
    assert cluster_samples(missing).tolist() == [0] * 9 + [1]


def test_every_gap_has_its_kind():
    dataset = dataset_of(
        [[0.1, NA, NA, NA, NA], [NA, NA, NA, 0.5, 0.9], [0.1, 0.2, NA, NA, NA], [NA, NA, NA, 0.5, NA]],
        {"platform": ["a", "a", "b", "b"], "sex": ["F", "M", "M", "M"]},
        probe_id=["cg1", "cg2", "cg3", "rs4", "cg5"],
        chrom=["chr1", "chr1", "chr1", "chr1", "chrY"],
    )
    kinds = find_gaps(dataset, Sites.of(dataset.cpgs)).kinds()
    assert [[Source(code).name.lower() for code in row] for row in kinds] == [
        ["measured", "block", "unshared", "not_methylation", "female_chry"],
        ["sporadic", "block", "unshared", "measured", "measured"],
        ["measured", "measured", "unshared", "not_methylation", "block"],
        ["no_evidence", "no_evidence", "no_evidence", "measured", "no_evidence"],
    ]
