from dataclasses import replace

import pytest

from methylfill.simulation.cohort import Cohort
from methylfill.simulation.options import SimulateOptions


def _annotated(cohort, dataset):
    return replace(dataset, betas=dataset.betas[:, :], source=None, cpgs=cohort.annotation())


@pytest.fixture(scope="session")
def gappy():
    """Two platforms and all three kinds of gap."""
    cohort = Cohort(SimulateOptions(n_samples=12, n_cpgs=2500))
    return _annotated(cohort, cohort.observed())


@pytest.fixture(scope="session")
def complete():
    cohort = Cohort(SimulateOptions(n_samples=12, n_cpgs=2500, n_platforms=1))
    return _annotated(cohort, cohort.truth())
