import numpy as np
import pytest
from cohorts import annotation_of, betas_of, on_platforms, with_blocks, with_gaps

from methylfill.core.errors import MethylfillError
from methylfill.filling.fill import fill
from methylfill.filling.options import FillOptions
from methylfill.stages.shards import fill_shard, gather, split

OPTIONS = FillOptions(reference="none")


def cohort(seed=0):
    betas = with_gaps(with_blocks(betas_of(6, 3500, seed)), 0.04)
    betas[:, ::50] = np.nan
    return on_platforms(betas, 2, **annotation_of(3500))


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    assert split(cohort(), OPTIONS, 3, folder) == 3
    for shard in folder.glob("shard-*.npz"):
        fill_shard(shard, folder / "model.npz", folder / shard.name.replace("shard", "part"))
    return folder


def test_a_sharded_job_equals_the_unsplit_one(parts):
    gathered, whole = gather(cohort(), OPTIONS, parts), fill(cohort(), OPTIONS)
    for layer in ("betas", "source", "error"):
        np.testing.assert_array_equal(getattr(gathered, layer), getattr(whole, layer))
    assert gathered.record == whole.record


def test_a_shard_holds_only_its_slice(parts):
    sizes = [path.stat().st_size for path in parts.glob("shard-*.npz")]
    assert max(sizes) < 0.7 * sum(sizes)


def test_parts_of_other_data_are_refused(parts):
    with pytest.raises(MethylfillError, match="other data"):
        gather(cohort(seed=1), OPTIONS, parts)


def test_an_absent_part_is_named(parts, tmp_path):
    for name in ("model.npz", "part-0001.npz", "part-0003.npz"):
        (tmp_path / name).symlink_to(parts / name)
    with pytest.raises(MethylfillError, match=r"part-0002\.npz"):
        gather(cohort(), OPTIONS, tmp_path)


def test_a_file_of_the_wrong_kind_is_refused(parts, tmp_path):
    with pytest.raises(MethylfillError, match="cannot be read as a shard"):
        fill_shard(parts / "part-0001.npz", parts / "model.npz", tmp_path / "part.npz")
    assert not list(tmp_path.iterdir())


def test_only_boost_is_sharded(tmp_path):
    with pytest.raises(MethylfillError, match="Only the method boost"):
        split(cohort(), FillOptions(method="buck"), 2, tmp_path)
