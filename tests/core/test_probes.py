import numpy as np
import polars as pl
import pytest

from methylfill.core.probes import rows_of


@pytest.mark.parametrize("first", [0, 5000], ids=["overlapping", "disjoint"])
@pytest.mark.parametrize(("asked", "listed"), [(0, 50), (50, 0), (20, 900), (900, 20), (300, 300)])
def test_ids_are_found_whichever_list_is_longer(asked, listed, first):
    random = np.random.default_rng(0)
    ids = [f"cg{first + number:08}" for number in random.choice(1000, asked)]
    among = [f"cg{number:08}" for number in random.permutation(1000)[:listed]]
    found = rows_of(pl.Series(ids, dtype=pl.String), pl.Series(among, dtype=pl.String))
    assert found.to_list() == [among.index(name) if name in among else None for name in ids]
