import numpy as np
import pytest
from support import dataset_of

from methylfill.association.associate import associate
from methylfill.association.options import AssociationOptions


@pytest.fixture(scope="session")
def associated():
    """The table for a samples × CpGs array and the columns of a sheet."""
    return lambda betas, sheet, cpgs=None, **options: associate(
        dataset_of(betas, sheet, **cpgs or {}), AssociationOptions(**options)
    )[0]


@pytest.fixture(scope="session")
def cohort():
    """Betas that share five hidden factors, which explain about 80% of each CpG's variance."""

    def draw(random, samples, cpgs):
        noise = random.normal(size=(samples, 5)) @ random.normal(size=(5, cpgs)) + random.normal(size=(samples, cpgs))
        return random.uniform(0.35, 0.65, cpgs) + 0.01 * noise * np.exp(random.normal(0, 0.3, cpgs))

    return draw
