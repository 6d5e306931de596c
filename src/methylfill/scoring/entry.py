"""What the registry knows of a clock without loading its weights. This imports quickly."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from methylfill.core.resource import Resource

if TYPE_CHECKING:
    import polars as pl

    from methylfill.scoring.clock import Clock

HUMAN, MOUSE = "Homo sapiens", "Mus musculus"
NO_TERMS = "None stated"
UNKNOWN_ERROR = "not known"


@dataclass(frozen=True)
class Supplies:
    """What a clock is built from."""

    name: str
    genome: str | None = None  # The build of the data.
    downloaded: pl.DataFrame | None = None  # The table of the entry's resource.


@dataclass(frozen=True, eq=False)
class ClockEntry:
    name: str
    build: Callable[[Supplies], Clock]
    unit: str
    citation: str
    n_cpgs: int | None = None  # The published count, against which the weights are checked.
    tissue: str = "unstated"  # In words.
    tissues: tuple[str, ...] = ()  # Those of `tissues.TISSUES` that it suits; none means all.
    species: str | None = HUMAN  # None means any.
    ages: tuple[float, float] | None = None  # The years that it covers, if it is only for some.
    terms: str = NO_TERMS
    error: str = UNKNOWN_ERROR  # As published, on complete data.
    genomes: tuple[str, ...] = ()  # The builds on which its sites are known, if it names CpGs by position.
    resource: Resource | None = None  # Its weights, if they are downloaded.
    # Clocks of a group are filled and calibrated together, whichever of them were chosen. A new member would change
    # the others' scores, so a new clock gets no group, or a new one.
    group: str | None = None

    @property
    def specialised(self) -> bool:
        """Whether it is only for some ages, or for a tissue other than blood."""
        return self.ages is not None or (bool(self.tissues) and "blood" not in self.tissues)


def kind(path: str, **settings: Any) -> Callable[[Any], Any]:
    """A function in `kinds`, as "module:function", with its settings. It is imported only when called."""

    def call(argument: Any) -> Any:
        module, function = path.split(":")
        return getattr(import_module(f"methylfill.scoring.kinds.{module}"), function)(argument, **settings)

    return call
