"""Fetch one published file and check it. This is the package's only use of the network."""

import re
import shutil
import time
from collections.abc import Sequence
from pathlib import Path

from methylfill.annotation.tables import describe
from methylfill.core import progress
from methylfill.core.errors import MethylfillError

TIMEOUT_SECONDS = 30
RETRY_SECONDS = (1, 3, 9)  # The wait before each new try, unless the server names one.
LONGEST_WAIT_SECONDS = 90
BUSY = (408, 429, 500, 502, 503, 504)
# By the name of the exception in `requests`. Only interruptions are worth another try.
INTERRUPTIONS = {
    "ChunkedEncodingError": "it was cut off",
    "ConnectionError": "the server cannot be reached, or stopped answering",
    "ConnectTimeout": "the server does not answer",
    "ReadTimeout": "the server does not answer",
}
REFUSALS = {"ProxyError": "the proxy cannot be reached", "SSLError": "the server's certificate was refused"}
REMEDY = (
    "Try again, or name another source with --mirror. Without a network, prepare a folder elsewhere with "
    "`methylfill annotation fetch` and give it as --annotation-dir, or give --annotation and --islands, or go on "
    "without them with --offline."
)


def is_remote(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def local_path(address: str) -> Path:
    return Path.from_uri(address) if address.startswith("file:") else Path(address)


class DownloadError(MethylfillError):
    """A published file could not be had."""


def download(addresses: Sequence[str], path: Path, sha256: str | None = None) -> str:
    """Save the first of these addresses that exists as `path`, and return it, without any password, for messages."""
    for address in addresses:
        shown = re.sub(r"//[^/]*@", "//", address)
        try:
            with progress.step(f"Downloading {shown}"):
                _copy_with_retries(address, path)
        except OSError as fault:  # Those of `requests` are among these.
            if address != addresses[-1] and (_status(fault) in (403, 404) or isinstance(fault, FileNotFoundError)):
                continue
            raise DownloadError(f"{shown}: the download failed: {_cause(fault)}. {REMEDY}") from fault
        if sha256 and describe(path)["sha256"] != sha256:
            raise DownloadError(
                f"{shown}: the download has the wrong checksum, so it was cut off or is another file. {REMEDY}"
            )
        return shown
    raise AssertionError("no address")


def _copy_with_retries(address: str, path: Path) -> None:
    for wait in RETRY_SECONDS:
        try:
            return _copy(address, path)
        except OSError as fault:
            if _status(fault) not in BUSY and type(fault).__name__ not in INTERRUPTIONS:
                raise
            asked = getattr(getattr(fault, "response", None), "headers", {}).get("Retry-After", "")
            time.sleep(min(int(asked), LONGEST_WAIT_SECONDS) if asked.isdecimal() else wait)
    return _copy(address, path)


def _copy(address: str, path: Path) -> None:
    if is_remote(address):
        import requests

        with requests.get(address, timeout=TIMEOUT_SECONDS, stream=True) as response, path.open("wb") as file:
            response.raise_for_status()
            file.writelines(response.iter_content(1 << 16))
    else:
        shutil.copyfile(local_path(address), path)


def _status(fault: OSError) -> int | None:
    return getattr(getattr(fault, "response", None), "status_code", None)


def _cause(fault: OSError) -> str:
    if status := _status(fault):
        return f"the server answered with status {status}"
    name = type(fault).__name__
    return (INTERRUPTIONS | REFUSALS).get(name) or fault.strerror or name
