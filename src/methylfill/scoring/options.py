from dataclasses import dataclass
from pathlib import Path

from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, option
from methylfill.scoring.registry import CLOCKS
from methylfill.scoring.tissues import TISSUES

KEYWORDS = ("auto", "all", "none")


@dataclass(frozen=True, kw_only=True)
class ClockOptions(OptionGroup):
    title = "Clocks"

    clocks: str = option(
        "auto",
        "Clocks to score: 'auto' for those that suit the tissue and species, 'all', 'none', or names, comma-separated. "
        "See `methylfill clocks --list`.",
    )
    tissue: str | None = option(
        None,
        "The samples' tissue. Default: the sheet's tissue column, or else what the data show.",
        choices=tuple(sorted(TISSUES)),
    )
    species: str | None = option(
        None,
        "The samples' species: human, mouse, or a Latin name. Default: the sheet's species column, or else what the "
        "probes or the genome show.",
    )
    coefficients: Path | None = option(
        None, "Also score your own clock: a table of probe_id and weight. Rows may also be intercept, age and female."
    )
    min_measured: float = option(
        0.7, "A sample gets no score if less than this share of a clock's CpGs was measured.", minimum=0, maximum=1
    )
    bmiq: bool = option(
        True, "Normalise with BMIQ for the clocks that were published with it: horvath2013, knight and altumage."
    )
    score_failed: bool = option(False, "Also score the arrays that quality control finds failed or flat.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if unknown := [name for name in self.names() if name not in CLOCKS]:
            raise MethylfillError(
                f"--clocks has {unknown[0]!r}, which is not a clock. Give 'auto', 'all', 'none' or any of: "
                f"{', '.join(CLOCKS)}."
            )

    @property
    def keyword(self) -> str | None:
        """One of KEYWORDS, unless clocks are named."""
        word = self.clocks.lower().strip(", ")
        return word if word in KEYWORDS else None

    def names(self) -> list[str]:
        """The registered clocks that may be scored."""
        if self.keyword:
            return [] if self.keyword == "none" else list(CLOCKS)
        return list(dict.fromkeys(name.strip() for name in self.clocks.lower().split(",") if name.strip()))
