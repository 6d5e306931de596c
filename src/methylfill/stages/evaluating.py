"""The files that an evaluation needs: a reference, and the CpGs of a platform to imitate."""

import polars as pl

from methylfill.annotation.options import GenomeOptions
from methylfill.core.dataset import Dataset
from methylfill.evaluation.options import EvaluateOptions
from methylfill.evaluation.results import Evaluation
from methylfill.evaluation.run import evaluate
from methylfill.filling.options import FillOptions
from methylfill.formats.small_tables import read_table
from methylfill.stages.filling import OFFLINE, load_reference


def evaluate_methods(
    dataset: Dataset, options: EvaluateOptions, filling: FillOptions, genome: GenomeOptions = OFFLINE
) -> Evaluation:
    """`evaluate`, with the files that the options name."""
    kept_cpgs = None
    if options.keep_cpgs:
        listed = read_table(options.keep_cpgs).to_series()
        # A plain list has no header, so its first id is read as one.
        kept_cpgs = pl.concat([listed, pl.Series([listed.name])]).drop_nulls()
    return evaluate(dataset, options, filling, load_reference(filling.reference, genome), kept_cpgs)
