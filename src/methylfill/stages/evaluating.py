"""The files that an evaluation needs: a reference, and the CpGs of a platform to imitate."""

import polars as pl

from methylfill.annotation.options import GenomeOptions
from methylfill.core.dataset import Dataset
from methylfill.evaluation.options import EvaluateOptions
from methylfill.evaluation.results import Evaluation
from methylfill.evaluation.run import evaluate
from methylfill.filling.options import FillOptions
from methylfill.merging.target import listed_ids
from methylfill.stages.filling import OFFLINE, load_reference


def evaluate_methods(
    dataset: Dataset, options: EvaluateOptions, filling: FillOptions, genome: GenomeOptions = OFFLINE
) -> Evaluation:
    """`evaluate`, with the files that the options name."""
    kept_cpgs = None
    if options.keep_cpgs:
        listed = listed_ids(options.keep_cpgs)
        # In a plain list of the user's own ids, the first is read as a header.
        kept_cpgs = pl.concat([listed, pl.Series([listed.name])])
    return evaluate(dataset, options, filling, load_reference(filling.reference, genome), kept_cpgs)
