from dataclasses import dataclass
from pathlib import Path

from methylfill.options import OptionGroup, option


@dataclass(frozen=True, kw_only=True)
class ReadOptions(OptionGroup):
    samples: Path | None = option(None, "Sample sheet: sample_id, and any of platform, age and sex.")
