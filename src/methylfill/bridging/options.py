"""Options for bridging platforms."""

from dataclasses import dataclass
from pathlib import Path

from methylfill.core.errors import MethylfillError
from methylfill.core.options import OptionGroup, option


@dataclass(frozen=True, kw_only=True)
class BridgeOptions(OptionGroup):
    title = "Bridging platforms"

    bridge: bool = option(True, "Correct the clocks for each platform's offsets, where samples ran on two platforms.")
    baseline_platform: str | None = option(
        None, "The platform onto whose scale the others are brought. Default: the one most like the 450K array."
    )
    offsets: Path | None = option(None, "The offsets.npz of an earlier run, to correct a batch with no bridge samples.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.offsets and (self.baseline_platform or not self.bridge):
            other = "--baseline-platform" if self.baseline_platform else "--no-bridge"
            raise MethylfillError(f"--offsets settles what is corrected, and onto which platform. Leave out {other}.")
