"""Keeping positions from different genome builds apart."""

import polars as pl

from methylfill.core.errors import MethylfillError

# Chromosomes 1, 2, ..., then X and Y.
# fmt: off
_LENGTHS = {
    "hg19": (
        249250621, 243199373, 198022430, 191154276, 180915260, 171115067, 159138663, 146364022, 141213431, 135534747,
        135006516, 133851895, 115169878, 107349540, 102531392, 90354753, 81195210, 78077248, 59128983, 63025520,
        48129895, 51304566, 155270560, 59373566,
    ),
    "hg38": (
        248956422, 242193529, 198295559, 190214555, 181538259, 170805979, 159345973, 145138636, 138394717, 133797422,
        135086622, 133275309, 114364328, 107043718, 101991189, 90338345, 83257441, 80373285, 58617616, 64444167,
        46709983, 50818468, 156040895, 57227415,
    ),
    "mm10": (
        195471971, 182113224, 160039680, 156508116, 151834684, 149736546, 145441459, 129401213, 124595110, 130694993,
        122082543, 120129022, 120421639, 124902244, 104043685, 98207768, 94987271, 90702639, 61431566, 171031299,
        91744698,
    ),
    "mm39": (
        195154279, 181755017, 159745316, 156860686, 151758149, 149588044, 144995196, 130127694, 124359700, 130530862,
        121973369, 120092757, 120883175, 125139656, 104073951, 98008968, 95294699, 90720763, 61420004, 169476592,
        91455967,
    ),
}
# fmt: on
MAIN_CHROMOSOME = r"^chr(\d+|X|Y)$"
STRAY_POSITIONS = 0.0005  # The share of positions that may lie off the genome, as a few do in every manifest.


def one_build(claims: dict[str, str | None]) -> str | None:
    """The build that all of these sources have, from {source: its build, if known}."""
    known = {source: build for source, build in claims.items() if build}
    if len(set(known.values())) > 1:
        listed = "; ".join(f"{source}: {build}" for source, build in known.items())
        raise MethylfillError(
            f"The genome builds differ ({listed}). Positions are never converted between builds: give files on one "
            "build, or lift one over first. Where a file's content does not tell its build, its name does."
        )
    return next(iter(known.values()), None)


def check_fit(places: pl.DataFrame, build: str | None, what: str) -> None:
    """Refuse positions that lie past the ends of this build's chromosomes."""
    if build not in _LENGTHS or "pos" not in places.columns:
        return
    *numbered, x, y = _LENGTHS[build]
    lengths = {f"chr{number}": length for number, length in enumerate(numbered, 1)} | {"chrX": x, "chrY": y}
    last = places.group_by("chrom").agg(pl.col("pos").max()).cast({"chrom": pl.String})
    last = last.filter(pl.col("chrom").str.contains(MAIN_CHROMOSOME)).sort("chrom")
    over = [(chrom, pos) for chrom, pos in last.rows() if pos > lengths.get(chrom, 0)]
    count = sum(((places["chrom"] == chrom) & (places["pos"] > lengths.get(chrom, 0))).sum() for chrom, _ in over)
    if count > STRAY_POSITIONS * places["pos"].count():
        raise MethylfillError(
            f"{what}: {count:,} of its positions, such as {over[0][0]}:{over[0][1]}, lie off the chromosomes of "
            f"{build}, so they are from another genome build. Give their true build as --genome, and annotation on "
            "that build."
        )
