"""The image of the current checkout, for the tests that run inside it.

A change to the source rebuilds only the last layer and the SIF. METHYLFILL_TEST_IMAGE=reuse skips even that.
"""

import fcntl
import functools
import hashlib
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import ROOT

from methylfill import __version__

TOOLS = ROOT / ".tools"
NAME = f"methylfill.localhost/methylfill:{__version__}"
BASE = "methylfill.localhost/debian:bookworm"
SIF = TOOLS / "images" / f"methylfill.localhost-methylfill-{__version__}.img"
INGREDIENTS = ("bin/*", "src/**/*", "containers/*", "requirements/image.txt", "pyproject.toml")


@dataclass(frozen=True)
class Image:
    name: str  # In Podman's store.
    sif: Path
    environment: dict[str, str]  # To add to that of whatever starts a container.


def _environment():
    environment = {
        "PATH": f"{TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "NXF_APPTAINER_CACHEDIR": str(SIF.parent),
        "NXF_SINGULARITY_CACHEDIR": str(SIF.parent),
        "APPTAINER_NO_PRIVS": "1",  # CI runners lack capabilities that Apptainer otherwise asks for.
    }
    if (TOOLS / "containers.conf").exists():
        environment["CONTAINERS_CONF"] = str(TOOLS / "containers.conf")
    return environment


def _fingerprint():
    digest = hashlib.sha256()
    for path in sorted(path for pattern in INGREDIENTS for path in ROOT.glob(pattern)):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(bytes(path.relative_to(ROOT)) + path.read_bytes())
    return digest.hexdigest()


@functools.cache
def built_image():
    """Build the image unless it is up to date. Skips the test where Podman or Apptainer is missing."""
    environment = _environment()
    for program in ("podman", "apptainer"):
        if not shutil.which(program, path=environment["PATH"]):
            pytest.skip(f"{program} is absent; `make engines` installs it")
    if subprocess.run(["podman", "image", "exists", BASE], env=os.environ | environment, check=False).returncode:
        pytest.skip("Podman has no base image for this user; `make engines` makes one")
    if os.environ.get("METHYLFILL_TEST_IMAGE") == "reuse" and SIF.exists():
        return Image(NAME, SIF, environment)
    SIF.parent.mkdir(parents=True, exist_ok=True)
    with SIF.with_suffix(".source").open("a+") as stamp:
        fcntl.flock(stamp, fcntl.LOCK_EX)  # Test workers wait for one build.
        stamp.seek(0)
        wanted = _fingerprint()
        if stamp.read() != wanted or not SIF.exists():
            build = [ROOT / "scripts/build_image.sh"]
            subprocess.run(build, env=os.environ | environment | {"ENGINE": "podman"}, check=True)
            stamp.truncate(0)
            stamp.write(wanted)
    return Image(NAME, SIF, environment)
