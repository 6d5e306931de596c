from dataclasses import dataclass
from pathlib import Path

from methylfill.options import OptionGroup, option


@dataclass(frozen=True, kw_only=True)
class GenomeOptions(OptionGroup):
    annotation: Path | None = option(None, "CpG positions: probe_id, chrom, pos, then any of strand, island, relation.")
    offline: bool = option(False, "Never use the network.")
