"""The change of each score between a person's first visit and each later one, and its mean over people."""

import polars as pl

from methylfill.core.intervals import student_multiplier

PAIR = ("person", "clock", "unit", "from_visit", "to_visit")


def changes(scores: pl.DataFrame, visits: pl.DataFrame) -> pl.DataFrame:
    """`scores` has a `platform` too. Replicates are averaged, and two visits are compared on a platform that both have.

    The scores' errors are taken as independent between visits, and as shared within one.
    """
    rows = scores.drop_nulls("score").join(visits, "sample_id", maintain_order="left")
    reach = (pl.col("upper") - pl.col("lower")) / 2
    by_platform = rows.group_by("person", "clock", "unit", "visit", "order", "platform", maintain_order=True).agg(
        pl.col("score").mean(), reach=reach.mean()
    )
    is_first = pl.col("order") == pl.col("order").min().over("person", "clock")
    pairs = by_platform.filter(is_first).join(
        by_platform.filter(~is_first), ["person", "clock", "unit"], suffix="_later", maintain_order="left_right"
    )
    pairs = pairs.rename({"visit": "from_visit", "visit_later": "to_visit"})
    same = pl.col("platform").eq_missing(pl.col("platform_later"))
    change, reach = pl.col("change"), pl.col("reach")
    return (
        pairs.filter(same | ~same.any().over(PAIR))
        .group_by(PAIR, maintain_order=True)
        .agg(
            from_score=pl.col("score").mean(),
            to_score=pl.col("score_later").mean(),
            reach=(reach.pow(2) + pl.col("reach_later").pow(2)).sqrt().mean(),
            across_platforms=~same.any(),
        )
        .with_columns(change=pl.col("to_score") - pl.col("from_score"))
        .with_columns(lower=change - reach, upper=change + reach)
        .select(*PAIR, "change", "lower", "upper", "from_score", "to_score", "across_platforms")
    )


def mean_changes(changed: pl.DataFrame) -> pl.DataFrame:
    """Student's interval over people. Across platforms, errors of filling and bridging are alike in everyone, so
    they do not average out, and are added.
    """
    shared = ((pl.col("upper") - pl.col("lower")) / 2 * pl.col("across_platforms")).mean()
    means = changed.group_by(PAIR[1:], maintain_order=True).agg(
        n_people=pl.len().cast(pl.Int64),
        mean_change=pl.col("change").mean(),
        sd=pl.col("change").std(),
        n_across_platforms=pl.col("across_platforms").sum().cast(pl.Int64),
        shared=shared,
    )
    multiplier = pl.Series([student_multiplier(n - 1) if n > 1 else None for n in means["n_people"]], dtype=pl.Float64)
    reach = ((pl.col("sd") * multiplier).pow(2) / pl.col("n_people") + pl.col("shared").pow(2)).sqrt()
    means = means.with_columns(lower=pl.col("mean_change") - reach, upper=pl.col("mean_change") + reach)
    return means.select(*PAIR[1:], "n_people", "mean_change", "lower", "upper", "sd", "n_across_platforms")
