import numpy as np

from methylfill.bridging.identity import Fingerprints, find_duplicates


def test_noisy_samples_are_not_taken_for_an_unusual_array():
    """Three shallow sequencing runs make the leading components, beside arrays with one true duplicate."""
    for seed in range(20):
        random = np.random.default_rng(seed)
        people = random.normal(0.5, 0.02, (20, 2000))
        people[2, :100] += random.normal(0, 0.15, 100)
        people[1] = people[0]
        betas = people + random.normal(0, 0.003, people.shape)
        betas[17:] += random.normal(0, 0.12, (3, 2000))
        betas = betas.astype(np.float32)
        prints = Fingerprints.of(betas[:, :0], betas, np.repeat([0, 1], [17, 3]))
        assert [(each.first, each.second) for each in find_duplicates(prints)] == [(0, 1)]
