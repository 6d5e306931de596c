from dataclasses import dataclass
from pathlib import Path

from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, option
from methylfill.scoring.registry import CLOCKS


@dataclass(frozen=True, kw_only=True)
class ClockOptions(OptionGroup):
    title = "Clocks"

    clocks: str = option("all", "Clocks to score, comma-separated, or 'all' or 'none'. See `methylfill clocks --list`.")
    coefficients: Path | None = option(
        None, "Also score your own clock: a table of probe_id and weight, with a row named intercept."
    )
    min_measured: float = option(
        0.7, "A sample gets no score if less than this share of a clock's CpGs was measured.", minimum=0, maximum=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        unknown = [name for name in self.names() if name not in CLOCKS]
        if unknown:
            raise MethylfillError(
                f"--clocks has {unknown[0]!r}, which is not a clock. Give 'all', 'none' or any of: {', '.join(CLOCKS)}."
            )

    def names(self) -> list[str]:
        """The chosen bundled clocks."""
        names = list(dict.fromkeys(name.strip() for name in self.clocks.lower().split(",") if name.strip()))
        return list(CLOCKS) if names == ["all"] else [] if names == ["none"] else names
