"""The arrays and genome builds that methylfill knows by name."""

import re
from dataclasses import dataclass

SEQUENCING = "sequencing"
BUILDS = {"hg19": "GRCh37", "hg38": "GRCh38", "mm10": "GRCm38", "mm39": "GRCm39"}


@dataclass(frozen=True)
class Platform:
    name: str
    table: str  # The Zhou lab's name for it.
    cg_probes: int  # Distinct `cg` ids, without suffixes.
    aliases: tuple[str, ...] = ()
    builds: tuple[str, ...] = ("hg38",)  # Those with a pinned table, the default first.
    suffixed: bool = False


# Oldest first: a renamed probe goes by its oldest name.
PLATFORMS = {
    platform.name: platform
    for platform in (
        Platform("27k", "HM27", 27_578, ("humanmethylation27",)),
        Platform("450k", "HM450", 482_421, ("hm450k", "humanmethylation450")),
        Platform("epicv1", "EPIC", 862_927, ("850k", "epic1", "methylationepic")),
        Platform("epicv2", "EPICv2", 926_858, ("935k", "epic2"), suffixed=True),
        Platform("msa", "MSA", 262_462, suffixed=True),
        Platform("mm285", "MM285", 280_843, ("mouse",), builds=("mm10", "mm39"), suffixed=True),
        Platform("mammal40", "Mammal40", 37_402),
    )
}


def platform_named(name: str) -> Platform | None:
    word = re.sub(r"[-_ ]", "", name.lower())
    return next((p for p in PLATFORMS.values() if word in (p.name, p.table.lower(), *p.aliases)), None)


def builds_named(text: str) -> set[str]:
    """The builds that a file's name or an option mentions, by their UCSC names."""
    return {build for build, other in BUILDS.items() if re.search(rf"({build}|{other})(?!\d)", text, re.IGNORECASE)}
