import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version
from support import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
CORE, EXTRAS = PYPROJECT["project"]["dependencies"], PYPROJECT["project"]["optional-dependencies"]
IMAGE = CORE + EXTRAS["multiqc"] + EXTRAS["dnn"]
NEEDED = {"demo": CORE + EXTRAS["multiqc"], "image": IMAGE, "dev": IMAGE + PYPROJECT["dependency-groups"]["dev"]}


def pins(name):
    return set(re.findall(r"^(\S+)==(\S+)", (ROOT / f"requirements/{name}.txt").read_text(), re.MULTILINE))


@pytest.mark.parametrize("lock", sorted(path.stem for path in ROOT.glob("requirements/*.txt")))
def test_a_lock_has_only_hashed_pins_and_no_address(lock):
    text = (ROOT / f"requirements/{lock}.txt").read_text()
    entries = [line for line in text.replace("\\\n", "").splitlines() if line and not line.startswith("#")]
    assert entries
    assert [entry for entry in entries if not re.match(r"[\w.-]+==\S+ .*--hash=sha256:", entry)] == []
    assert "://" not in text


@pytest.mark.parametrize("lock", NEEDED)
def test_a_lock_satisfies_pyproject(lock):
    pinned = pins(lock)
    for needed in map(Requirement, NEEDED[lock]):
        versions = [version for name, version in pinned if name == canonicalize_name(needed.name)]
        assert versions, f"{needed} is not in requirements/{lock}.txt. Run `make lock`."
        assert all(version in needed.specifier for version in versions), f"Run `make lock`: {needed}"


def test_the_lowest_lock_has_the_oldest_version_that_each_library_may_have():
    pinned = dict(pins("lowest"))
    for needed in map(Requirement, IMAGE):
        (bound,) = (limit for limit in needed.specifier if limit.operator == ">=")
        assert Version(pinned[canonicalize_name(needed.name)]) == Version(bound.version), f"Run `make lock`: {needed}"


def test_the_demo_and_the_image_get_the_versions_that_are_tested():
    assert pins("demo") <= pins("image") <= pins("dev")
