"""The tests of CpGs: Manhattan and Q-Q plots, and the strongest hits."""

from typing import Any

import numpy as np
import polars as pl

from methylfill.association.table import FALSE_DISCOVERY_RATE, Comparison, comparisons
from methylfill.core.phrases import listing
from methylfill.reporting.methods import Methods
from methylfill.reporting.plot import Axis, Plot
from methylfill.reporting.style import KIND_COLOURS, MUTED, along_genome
from methylfill.reporting.subject import Subject

MOST_COMPARISONS, MOST_HITS = 4, 10
SHADES, HIT, HELPED, CHANCE = ("#8795a7", "#c3cad3"), KIND_COLOURS["sporadic"], KIND_COLOURS["block"], "#e9edf2"
LIMMA = (
    "Smyth GK. Linear models and empirical Bayes methods for assessing differential expression in microarray "
    "experiments. Stat Appl Genet Mol Biol 2004"
)
LABEL_SHARE = 0.009  # Of the Manhattan plot's width, for one character.


def describe(subject: Subject) -> dict[str, Any] | None:
    if subject.cpg_tests is None:
        return None
    found = comparisons(subject.cpg_tests)
    return {
        "comparisons": found,
        "panels": [
            (
                each,
                _manhattan(each),
                _quantiles(each),
                each.tested.sort("p", maintain_order=True).head(MOST_HITS).to_dicts(),
            )
            for each in found[:MOST_COMPARISONS]
            if each.tested.height
        ],
        "rate": FALSE_DISCOVERY_RATE,
        "shades": {"hit": HIT, "alone": SHADES[0], "helped": HELPED},
    }


def state_methods(subject: Subject, methods: Methods) -> None:
    assert subject.cpg_tests is not None
    first, *_ = found = comparisons(subject.cpg_tests)
    adjusted = f", adjusted for {listing(first.covariates, len(first.covariates))}" if first.covariates else ""
    methods.sentences.append(
        f"The measured {'M-values' if first.scale == 'm' else 'beta values'} of each CpG were regressed on "
        f"{first.trait}{adjusted}, with moderated variances{methods.cite(LIMMA)} and Benjamini and Hochberg's control "
        "of the false discovery rate; no imputed value entered a test."
    )
    if helped := max(each.helped.height for each in found):
        methods.sentences.append(
            f"At {helped:,} CpGs that more than 10% of the samples lacked, the model also had random effects of latent "
            "factors, which were estimated from the best-covered CpGs and made orthogonal to the design over all "
            "samples."
        )


def _height(p: pl.Series) -> Axis:
    return Axis.between("−log₁₀ p", 0, 1.05 * max(-np.log10(p.to_numpy().min()), np.log10(len(p)) + 1))


def _manhattan(comparison: Comparison) -> Plot:
    """CpGs with no position come last, in the order of the table."""
    tests = comparison.tested.select("chrom", "pos", "p", hit=pl.col("q") <= FALSE_DISCOVERY_RATE)
    tests = along_genome(tests)
    chromosomes = tests["chrom"].str.strip_prefix("chr").fill_null("unplaced").rle().struct.unnest()
    sizes, total = chromosomes["len"].to_numpy(), tests.height
    named = zip(np.cumsum(sizes) - sizes / 2, chromosomes["value"], sizes, strict=True)
    ticks = [(middle, name) for middle, name, size in named if size / total >= LABEL_SHARE * len(name)]
    plot = Plot(Axis("Chromosome", 0, total, ticks), _height(tests["p"]), 940, 290)
    x, y, hit = np.arange(total) + 0.5, -np.log10(tests["p"].to_numpy()), tests["hit"].to_numpy()
    shades = np.repeat(np.arange(len(sizes)) % 2, sizes)
    for number, shade in enumerate(SHADES):
        plot.cloud(x[~hit & (shades == number)], y[~hit & (shades == number)], shade)
    plot.cloud(x[hit], y[hit], HIT)
    return plot


def _quantiles(comparison: Comparison) -> Plot:
    """Tests that drew on other samples are drawn apart, so that one can see whether they behave like the rest."""
    from scipy import special

    tests, total = comparison.tested, comparison.tested.height
    plot = Plot(Axis.between("−log₁₀ p expected by chance", 0, np.log10(total + 1) + 0.2), _height(tests["p"]))
    ranks = np.geomspace(1, total, 40)
    expected = -np.log10(ranks / (total + 1))
    lower, upper = (-np.log10(special.betaincinv(ranks, total + 1 - ranks, share)) for share in (0.975, 0.025))
    plot.area(np.r_[expected, expected[::-1]], np.r_[lower, upper[::-1]].clip(max=plot.y.high), CHANCE)
    plot.lines([0, expected[0]], [0, expected[0]], MUTED, 1, "dashed")
    helped = (tests["n_used"] > tests["n_measured"]).to_numpy()
    for among, colour in ((~helped, SHADES[0]), (helped, HELPED)):
        p = np.sort(tests["p"].to_numpy()[among])
        plot.cloud(-np.log10(np.arange(1, len(p) + 1) / (len(p) + 1)), -np.log10(p), colour)
    return plot
