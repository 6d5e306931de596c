"""How a registry names a public file that is downloaded at first use."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Resource:
    """An R or CSV file at a pinned commit. Parsing can take seconds, so the table that `tabulate` makes is kept."""

    url: str
    sha256: str
    tabulate: Callable[[Any], pl.DataFrame]  # From an .rds file's object, an .rda's objects by name, or a CSV's text.
    version: int = 1  # Raise it when `tabulate` changes, so that the tables kept before are not used.

    @property
    def name(self) -> str:
        return self.url.rpartition("/")[2]
