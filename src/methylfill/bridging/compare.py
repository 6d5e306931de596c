"""Check who is who, bridge the platforms that have pairs, and measure the shift of each."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from methylfill.bridging.estimate import Pairs, estimate_offsets, paired_values
from methylfill.bridging.identity import Fingerprints, Verdict, check_claims, find_duplicates
from methylfill.bridging.options import BridgeOptions
from methylfill.bridging.people import Claim, claims, differs_in
from methylfill.bridging.platforms import Platforms
from methylfill.bridging.shift import FEWEST_CPGS, Shift, ages_of, between_groups, mean_profiles, within_pairs
from methylfill.core.dataset import Dataset
from methylfill.core.grid import Floats, Ints, Mask, sample_blocks
from methylfill.core.harmonised import harmonised
from methylfill.core.name_matching import match, probe_names
from methylfill.core.offsets import Offsets
from methylfill.core.record import IdentityRecord
from methylfill.core.sites import Sites
from methylfill.core.values import measured_at, subsample

FEWEST_PAIRS = 2
MOST_CPGS, FEWEST_TAKEN, MOST_CELLS = 20_000, 2_000, 1 << 22
MOST_LISTED = 20_000  # Rows of the table of identity.


@dataclass(frozen=True, eq=False)
class PlatformComparison:
    """One platform against its baseline."""

    platform: int
    baseline: int
    pairs: int  # 0 where the two platforms' samples are compared as groups.
    cpgs: int
    shift: Shift
    adjusted_for_age: bool
    profiles: Floats | None  # 2 × CpGs, if there is a shift: a mean sample on the baseline, and on the platform.


@dataclass(frozen=True, eq=False)
class Bridging:
    offsets: tuple[Offsets, ...]
    comparisons: list[PlatformComparison]
    identities: list[IdentityRecord]


@dataclass(frozen=True, eq=False)
class _Link:
    platform: int
    via: int  # The platform that it shares its pairs with: the baseline, or one that is linked to it.
    baseline: int
    pairs: Pairs


def compare_platforms(
    platforms: Platforms, sites: Sites, options: BridgeOptions, given: tuple[Offsets, ...] = ()
) -> Bridging:
    """`given` offsets are kept, and their platforms get no others. Only measured values are looked at."""
    dataset = platforms.dataset
    order = platforms.by_preference(options.baseline_platform)
    snps, betas, depth = _excerpts(platforms, sites)
    prints = Fingerprints.of(snps, betas, platforms.of_sample)
    stated = claims(dataset.samples)
    verdicts, duplicates = check_claims(prints, stated, platforms.of_sample), find_duplicates(prints)
    obstacles = _obstacles(dataset.samples, stated, verdicts, duplicates)
    usable = [claim for claim, obstacle in zip(stated, obstacles, strict=True) if claim.is_pair and not obstacle]

    links = list(_links(platforms, order, usable))
    offsets = list(given)
    for link in links if options.bridge and not options.offsets else ():
        if all(platforms.names[link.platform] != each.platform for each in given):
            offsets.append(_estimate(platforms, link, tuple(offsets)))
    linked = {link.platform: link for link in links}
    found = (
        _compare(platforms, betas, depth, linked.get(each) or _Link(each, order[0], order[0], ())) for each in order[1:]
    )
    identities = _identities(platforms, stated, verdicts, obstacles, duplicates, links if offsets else [])
    return Bridging(tuple(offsets), list(filter(None, found)), identities)


def _excerpts(platforms: Platforms, sites: Sites) -> tuple[Floats, Floats, Floats]:
    """Every sample's measured values at the SNP probes, and its values and depth at some shared autosomal CpGs."""
    dataset = platforms.dataset
    autosomal = ~sites.on_x & ~sites.on_y
    most = int(np.clip(MOST_CELLS // dataset.shape[0], FEWEST_TAKEN, MOST_CPGS))
    holders = platforms.present.sum(axis=0, dtype=np.int16)
    shared = autosomal & (holders >= min(2, len(platforms.names)))
    # A small panel gets its own share, or the large arrays would leave it none.
    chosen = [
        subsample(shared & present, max(most // len(platforms.names), FEWEST_TAKEN // 4))
        for present in platforms.present
    ]
    cpgs = np.unique(np.concatenate([subsample(shared, most), *chosen]))
    others = np.flatnonzero(~sites.methylation)
    snps = others[dataset.cpgs["probe_id"].gather(others).str.starts_with("rs").to_numpy()]
    columns = np.concatenate([snps, cpgs])
    blocks = [measured_at(dataset, block, dataset.betas[block, :], columns) for block in sample_blocks(dataset.shape)]
    values = np.concatenate(blocks)
    depth = np.zeros((dataset.shape[0], len(cpgs)), np.float32)
    if dataset.depth is not None and len(platforms.names) > 1:
        for block in sample_blocks(dataset.shape):
            depth[block] = dataset.depth[block, :][:, cpgs]
    return values[:, : len(snps)], values[:, len(snps) :], depth


def _obstacles(
    samples: pl.DataFrame, stated: list[Claim], verdicts: list[Verdict], duplicates: list[Verdict]
) -> list[str | None]:
    """For each claim, why it is no bridge pair, if it looks like one."""
    label_of = {row: claim.label for claim in stated if claim.is_pair for row in (claim.first, claim.second)}
    wrong = {
        claim.label for claim, verdict in zip(stated, verdicts, strict=True) if claim.is_pair and verdict.same is False
    }
    repeats: dict[str, str] = {}
    for each in duplicates:
        first, second = label_of.get(each.first), label_of.get(each.second)
        if first and second and first != second and not {first, second} & wrong and first not in repeats:
            repeats[second] = first

    def obstacle(claim: Claim, verdict: Verdict) -> str | None:
        if not claim.is_pair:
            return None
        if verdict.same is False:
            return "not one person"
        if column := differs_in(samples, claim):
            return f"its {column} differs"
        return f"a duplicate of {repeats[claim.label]}" if claim.label in repeats else None

    return [obstacle(claim, verdict) for claim, verdict in zip(stated, verdicts, strict=True)]


def _links(platforms: Platforms, order: list[int], usable: list[Claim]) -> Iterator[_Link]:
    """From the most preferred platform outwards, each through the platform that it shares the most pairs with."""
    between: dict[tuple[int, int], dict[str, tuple[set[int], set[int]]]] = {}
    for claim in usable:
        for own, other in ((claim.first, claim.second), (claim.second, claim.first)):
            both = int(platforms.of_sample[own]), int(platforms.of_sample[other])
            sides = between.setdefault(both, {}).setdefault(claim.label, (set(), set()))
            sides[0].add(own)
            sides[1].add(other)
    enough = [
        both
        for both, pairs in between.items()
        if len(pairs) >= FEWEST_PAIRS and platforms.shared(*both).sum() >= FEWEST_CPGS
    ]
    baseline_of: dict[int, int] = {}
    for baseline in order:
        baseline_of.setdefault(baseline, baseline)
        while open_links := [both for both in enough if both[0] not in baseline_of and both[1] in baseline_of]:
            platform, via = max(open_links, key=lambda both: (baseline_of[both[1]] == both[1], len(between[both])))
            baseline_of[platform] = baseline_of[via]
            pairs = [(sorted(own), sorted(others)) for own, others in between[platform, via].values()]
            yield _Link(platform, via, baseline_of[via], pairs)


def _estimate(platforms: Platforms, link: _Link, earlier: tuple[Offsets, ...]) -> Offsets:
    rows = sorted({row for pair in link.pairs for side in pair for row in side})
    place = {row: number for number, row in enumerate(rows)}
    pairs = [([place[row] for row in own], [place[row] for row in others]) for own, others in link.pairs]
    columns = np.flatnonzero(platforms.shared(link.platform, link.via))
    through = tuple(each for each in earlier if each.platform == platforms.names[link.via])
    whole = platforms.dataset
    bare = Dataset(
        whole.betas, whole.samples, whole.cpgs.select(pl.col("^probe(_id)?$")), whole.source, offsets=through
    )
    paired = harmonised(bare.take(np.array(rows), columns))
    chosen = subsample(np.ones(len(columns), np.bool_), MOST_CPGS)
    excerpt = np.concatenate([paired.measured(block)[:, chosen] for block in sample_blocks(paired.shape)])
    found = estimate_offsets(paired, pairs, excerpt)

    names = probe_names(paired.cpgs)
    distinct: Mask = names.is_first_distinct().to_numpy()
    errors, loadings = found.errors.copy(), found.loadings
    for other in through:  # The errors of both links add up.
        ours, theirs = match(names, other.probes)
        errors[ours] = np.hypot(errors[ours], other.errors[theirs])
        loadings = np.pad(loadings, ((0, len(other.loadings)), (0, 0)))
        loadings[len(found.loadings) :, ours] = other.loadings[:, theirs]
    return Offsets(
        platform=platforms.names[link.platform],
        baseline=platforms.names[link.baseline],
        pairs=len(pairs),
        probes=names.filter(distinct),
        trend=found.trend,
        specific=found.specific[distinct],
        errors=errors[distinct],
        loadings=loadings[:, distinct],
        kind=platforms.kind(link.platform),
        suffixed=platforms.suffixed(link.platform) and not platforms.suffixed(link.baseline),
        lacking=platforms.telling_probes(link.baseline, link.platform),
        extra=platforms.telling_probes(link.platform, link.baseline),
    )


def _compare(platforms: Platforms, betas: Floats, depth: Floats, link: _Link) -> PlatformComparison | None:
    dataset, ages = platforms.dataset, None
    rows: Ints = platforms.samples(link.platform)
    others: Ints = platforms.samples(link.via)
    if link.pairs:
        own, theirs = paired_values(betas, link.pairs)
        shift = within_pairs(own - theirs)
        rows, others = (np.array([side[0] for side in sides]) for sides in zip(*link.pairs, strict=True))
    else:
        ages = ages_of(dataset.samples, rows, others)
        shift = between_groups(betas, depth, rows, others, ages)
    if shift is None:
        return None
    profiles = mean_profiles(dataset, rows, others, ages) if shift.found else None
    cpgs = int(platforms.shared(link.platform, link.via).sum())
    return PlatformComparison(link.platform, link.via, len(link.pairs), cpgs, shift, ages is not None, profiles)


def _identities(
    platforms: Platforms,
    stated: list[Claim],
    verdicts: list[Verdict],
    obstacles: list[str | None],
    duplicates: list[Verdict],
    links: list[_Link],
) -> list[IdentityRecord]:
    names = platforms.dataset.samples["sample_id"].to_list()
    bridged = {
        frozenset((own, other)) for link in links for owns, others in link.pairs for own in owns for other in others
    }

    def entry(verdict: Verdict, stated_as: str | None, note: str | None = None) -> IdentityRecord:
        return {
            "sample_id": names[verdict.first],
            "other_sample_id": names[verdict.second],
            "stated": stated_as,
            "same_person": verdict.same,
            "evidence": verdict.evidence,
            "similarity": None if verdict.similarity is None else round(verdict.similarity, 3),
            "in_bridge": frozenset((verdict.first, verdict.second)) in bridged,
            "note": note,
        }

    announced = {(claim.first, claim.second) for claim in stated}
    checked = zip(verdicts, stated, obstacles, strict=True)
    rows = [entry(verdict, "pair" if claim.is_pair else "person", obstacle) for verdict, claim, obstacle in checked]
    return rows + [entry(each, None) for each in duplicates if (each.first, each.second) not in announced][:MOST_LISTED]
