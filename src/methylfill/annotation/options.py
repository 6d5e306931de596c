from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from methylfill.core.options import OptionGroup, option
from methylfill.core.platforms import BUILDS, PLATFORMS, builds_named


@dataclass(frozen=True, kw_only=True)
class GenomeOptions(OptionGroup):
    title = "Annotation"

    annotation: Path | None = option(
        None,
        "CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file. "
        "Default: download them once.",
    )
    islands: Path | None = option(None, "CpG islands, as UCSC's cpgIslandExt table or a BED file.")
    genome: str | None = option(
        None,
        "The genome build of the positions. Needed to join sequencing data to array probes.",
        choices=(*BUILDS, *BUILDS.values()),
    )
    target: str | None = option(
        None, f"CpGs to add and fill: a file that lists them, or a platform ({', '.join(PLATFORMS)})."
    )
    probes_only: bool = option(
        False, "When sequencing data are joined to array probes, drop the sites that are no probe."
    )
    annotation_dir: Path | None = option(
        None, "A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR."
    )
    mirror: str | None = option(
        None,
        "A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.",
    )
    offline: bool = option(False, "Never use the network. METHYLFILL_OFFLINE=1 does the same.")

    needs_islands: ClassVar[bool] = True  # Whether a failed download of the islands is an error.

    @property
    def build(self) -> str | None:
        """`genome` by its UCSC name."""
        return builds_named(self.genome).pop() if self.genome else None


@dataclass(frozen=True, kw_only=True)
class IslandsOptional(GenomeOptions):
    """For a stage that fills only a few CpGs on the way to its result."""

    needs_islands: ClassVar[bool] = False
