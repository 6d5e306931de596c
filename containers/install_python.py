"""install_python.py VERSION FOLDER: put conda-forge's build of Python into the image."""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import rattler


async def install(version: str, folder: str) -> None:
    with TemporaryDirectory() as cache:
        gateway = rattler.Gateway(cache_dir=Path(cache))
        specs = [f"python {version}.*", "python-gil"]
        records = await rattler.solve(["conda-forge"], specs, gateway, virtual_packages=rattler.VirtualPackage.detect())
        await rattler.install(records, folder, cache_dir=Path(cache), show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
