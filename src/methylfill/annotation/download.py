"""Fetch one published file and check it. This is the package's only use of the network."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from methylfill.annotation.tables import describe
from methylfill.core import progress
from methylfill.core.errors import MethylfillError

TIMEOUT_SECONDS = 30
REMEDY = (
    "Try again, or name another source with --mirror. Without a network, prepare a folder elsewhere with "
    "`methylfill annotation fetch` and give it as --annotation-dir, or give --annotation and --islands, or go on "
    "without them with --offline."
)


def is_remote(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def download(addresses: Sequence[str], path: Path, sha256: str | None = None) -> str:
    """Save the first of these addresses that exists as `path`, and return it, without any password, for messages."""
    for address in addresses:
        shown = re.sub(r"//[^/]*@", "//", address)
        try:
            with progress.step(f"Downloading {shown}"):
                _copy(address, path)
        except OSError as fault:  # Those of `requests` are among these.
            status = getattr(getattr(fault, "response", None), "status_code", None)
            if address != addresses[-1] and (status in (403, 404) or isinstance(fault, FileNotFoundError)):
                continue
            raise MethylfillError(f"{shown}: the download failed: {_cause(fault, status)}. {REMEDY}") from fault
        if sha256 and describe(path)["sha256"] != sha256:
            raise MethylfillError(
                f"{shown}: the download has the wrong checksum, so it was cut off or is another file. {REMEDY}"
            )
        return shown
    raise AssertionError("no address")


def _copy(address: str, path: Path) -> None:
    if is_remote(address):
        import pooch

        pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)(address, str(path), None)
    elif address.startswith("file:"):
        from urllib.request import url2pathname

        shutil.copyfile(url2pathname(urlsplit(address).path), path)
    else:
        shutil.copyfile(address, path)


def _cause(fault: OSError, status: int | None) -> str:
    if status:
        return f"the server answered with status {status}"
    causes = {
        "ChunkedEncodingError": "it was cut off",
        "ConnectionError": "the server cannot be reached, or stopped answering",
        "ConnectTimeout": "the server does not answer",
        "ReadTimeout": "the server does not answer",
        "ProxyError": "the proxy cannot be reached",
        "SSLError": "the server's certificate was refused",
    }
    return causes.get(type(fault).__name__) or fault.strerror or type(fault).__name__
