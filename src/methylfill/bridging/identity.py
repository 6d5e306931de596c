"""Whether two samples are of one person: by their SNP probes, or else by the CpGs that differ most between people.

Many of those CpGs follow a genetic variant. Platforms' means and the leading principal components, which hold tissue
and age, are taken out first, so that what is left of a sample's profile is its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from methylfill.bridging.people import Claim
from methylfill.core.grid import Floats, Ints, Mask, spans
from methylfill.core.numerics import leading_subspace, mean_of, zeroed

FEWEST_SNPS, FEWEST_CPGS, MOST_CPGS = 20, 200, 500
OTHER_GENOTYPE = 0.25  # Genotypes lie near 0, 0.5 and 1.
MOST_DISCORDANT = 0.2  # Strangers differ at about 60% of the SNPs, and siblings at 40%.
MOST_COMPONENTS, SAMPLES_PER_COMPONENT = 5, 8
MOST_LEVERAGE = 0.3
FEWEST_COMPARED, MOST_COMPARED = 8, 20_000
SWAP_ODDS = 30  # Against a given pair being wrong, before its values are seen.
ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Verdict:
    first: int
    second: int
    same: bool | None  # None where the data cannot tell.
    evidence: str | None = None  # "SNPs" or "CpGs".
    similarity: float | None = None  # The share of SNPs that agree, or the correlation of the profiles.


@dataclass(frozen=True, eq=False)
class Fingerprints:
    snps: Floats  # samples × SNP probes
    deviations: Floats  # samples × CpGs, from the platform's mean; NaN where not measured.
    profiles: Floats  # samples × the most personal CpGs, each row of length 1.
    plain_profiles: Floats  # The same with the principal components left in: one person's many samples make one too.
    absorbed: Mask  # Samples that are much of a component. What is left of them only mirrors the others.

    @classmethod
    def of(cls, snps: Floats, betas: Floats, platforms: Ints) -> Self:
        betas = betas[:, np.isnan(betas).mean(axis=0) <= 0.5]
        deviations = betas - mean_of(betas)
        for platform in np.flatnonzero(np.bincount(platforms) > 1):
            deviations[platforms == platform] -= mean_of(deviations[platforms == platform])
        absorbed = np.zeros(len(betas), bool)
        if betas.shape[1] < FEWEST_CPGS:
            return cls(snps, deviations, betas[:, :0], betas[:, :0], absorbed)
        residuals, known = zeroed(deviations)
        plain = _profiles(residuals, known)
        if rank := min(MOST_COMPONENTS, len(betas) // SAMPLES_PER_COMPONENT):
            basis = leading_subspace(lambda x: residuals @ (residuals.T @ x), len(betas), rank, np.float32, 6)
            residuals -= basis @ (basis.T @ residuals)
            absorbed = np.square(basis).sum(axis=1) > MOST_LEVERAGE
        return cls(snps, deviations, _profiles(residuals, known), plain, absorbed)

    def by_snps(self, first: int, second: int) -> Verdict | None:
        distances = np.abs(self.snps[first] - self.snps[second])
        distances = distances[~np.isnan(distances)]
        if len(distances) < FEWEST_SNPS:
            return None
        discordant = float(np.mean(distances > OTHER_GENOTYPE))
        return Verdict(first, second, discordant <= MOST_DISCORDANT, "SNPs", 1 - discordant)

    def standing(self, first: int, second: int) -> tuple[float, float] | None:
        """The two profiles' correlation, and by how many standard deviations it exceeds theirs with the others."""
        both = self.profiles[[first, second]]
        if len(self.profiles) < 4 or np.count_nonzero(both[0] * both[1]) < FEWEST_CPGS // 4:
            return None
        # Among a few samples, centring alone makes correlations large and negative, so their spread is capped.
        views = (self.profiles, 0.15), (self.plain_profiles, 1.0)
        return max(
            (_standing(profiles, first, second, widest) for profiles, widest in views), key=lambda found: found[1]
        )


def _profiles(residuals: Floats, known: Mask) -> Floats:
    kept = min(MOST_CPGS, max(100, residuals.shape[1] // 10))
    variances = np.einsum("ij,ij->j", residuals, residuals)
    personal = np.argsort(-variances, kind="stable")[:kept]
    profiles = residuals[:, personal] * known[:, personal]
    lengths = np.linalg.norm(profiles, axis=1, keepdims=True)
    return np.asarray(profiles / np.maximum(lengths, np.float32(1e-6)))


def _standing(profiles: Floats, first: int, second: int, widest: float) -> tuple[float, float]:
    correlations = profiles[[first, second]] @ profiles.T
    others = np.delete(correlations, [first, second], axis=1)
    centre = float(np.median(others))
    deviation = float(np.median(np.abs(others - centre)))
    spread, correlation = min(max(1.4826 * deviation, 0.04), widest), float(correlations[0, second])
    return correlation, (correlation - max(centre, 0)) / spread


def check_claims(prints: Fingerprints, claims: Sequence[Claim], platforms: Ints) -> list[Verdict]:
    """How alike one person's samples are depends on the platforms' noise, so claims are judged among their like."""
    verdicts = [prints.by_snps(claim.first, claim.second) for claim in claims]
    alike: dict[tuple[int, int, bool], dict[int, tuple[float, float]]] = {}
    for number, claim in enumerate(claims):
        if verdicts[number] is None and (standing := prints.standing(claim.first, claim.second)):
            low, high = sorted((int(platforms[claim.first]), int(platforms[claim.second])))
            alike.setdefault((low, high, claim.is_pair), {})[number] = standing
    for (_, _, are_pairs), standings in alike.items():
        limit = _lowest_standing(np.array([score for _, score in standings.values()]))
        for number, (correlation, score) in standings.items():
            same = score >= (limit or 3)
            # One person's tumour and blood need not be alike, while a pair is the same DNA.
            known = same or limit is not None or are_pairs
            verdicts[number] = Verdict(
                claims[number].first, claims[number].second, same if known else None, "CpGs", correlation
            )
    return [
        verdict or Verdict(claim.first, claim.second, None) for verdict, claim in zip(verdicts, claims, strict=True)
    ]


def _lowest_standing(scores: Floats) -> float | None:
    """Where a stranger becomes likelier than a true partner, if true ones are N(typical, 1) and strangers N(0, 1).

    None if the claims as a whole do no better than strangers.
    """
    typical = float(np.median(scores))
    if typical < max(1.5, 3 / np.sqrt(len(scores))):
        return None
    return float(np.clip(typical / 2 - np.log(SWAP_ODDS) / typical, 0.01, 3))


def find_duplicates(prints: Fingerprints) -> list[Verdict]:
    """Every two samples that are plainly of one person."""
    if len(prints.snps) > MOST_COMPARED:
        return []
    alike = _by_cpgs(prints)
    found = {(each.first, each.second): each for each in alike if prints.by_snps(each.first, each.second) is None}
    return sorted([*_by_genotypes(prints), *found.values()], key=lambda each: (each.first, each.second))


def _by_genotypes(prints: Fingerprints) -> Iterator[Verdict]:
    snps, known = zeroed(prints.snps)
    # Inbred animals all have one genotype: few of their SNPs are heterozygous.
    typed = (known.sum(axis=1) >= FEWEST_SNPS) & ((np.abs(snps - 0.5) < 0.2).sum(axis=1) > 0.15 * known.sum(axis=1))
    rows = np.flatnonzero(typed)
    snps, known = snps[rows], known[rows].astype(np.float32)
    for block in spans(len(rows), ROWS_AT_ONCE):
        squares = np.square(snps[block]) @ known.T + known[block] @ np.square(snps).T - 2 * snps[block] @ snps.T
        close = squares < OTHER_GENOTYPE**2 * (known[block] @ known.T)
        for first, second in np.argwhere(np.triu(close, block.start + 1)).tolist():
            verdict = prints.by_snps(int(rows[block.start + first]), int(rows[second]))
            if verdict and verdict.same:
                yield verdict


def _by_cpgs(prints: Fingerprints) -> Iterator[Verdict]:
    samples, profiles = len(prints.profiles), prints.profiles
    if not profiles.size:
        return
    if samples < FEWEST_COMPARED:  # Too few to know how alike strangers are: only copies are found.
        for first, second in zip(*(rows.tolist() for rows in np.triu_indices(samples, 1)), strict=True):
            differences = _differences(prints, first, second)
            if len(differences) >= FEWEST_CPGS and differences.mean() < 0.002:
                yield Verdict(first, second, True, "CpGs", 1.0)
        return
    for block in spans(samples, ROWS_AT_ONCE):
        correlations = profiles[block] @ profiles.T
        place = samples - 1 - max(3, samples // 20)
        stranger = np.partition(correlations, place, axis=1)[:, place : place + 1]
        close = (correlations > 0.7) & (1 - correlations < 0.3 * (1 - stranger))
        for row, second in np.argwhere(np.triu(close, block.start + 1)).tolist():
            both = [block.start + row, second]
            if prints.absorbed[both].any() and np.dot(*prints.plain_profiles[both]) < 0.5:
                continue
            differences = _differences(prints, *both)
            # Strangers who share a rare tissue are close too, but their variants set some CpGs far apart.
            if (
                len(differences) >= FEWEST_CPGS
                and np.mean(differences > max(0.25, 10 * float(np.median(differences)))) < 0.002
            ):
                yield Verdict(block.start + row, second, True, "CpGs", float(correlations[row, second]))


def _differences(prints: Fingerprints, first: int, second: int) -> Floats:
    differences = np.abs(prints.deviations[first] - prints.deviations[second])
    return np.asarray(differences[~np.isnan(differences)])
