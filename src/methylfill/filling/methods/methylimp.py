"""methylimp: the minimum-norm regression of a CpG's logit on all complete CpGs.

With K the samples × samples Gram matrix of the complete CpGs, the prediction for missing samples M from observed
samples O is K[M, O] K[O, O]⁺ logit(y[O]). That is a conditional mean under the covariance K.
"""

from dataclasses import replace

import numpy as np

from methylfill.core.grid import ALL, Floats, cpg_blocks
from methylfill.core.numerics import Doubles, zeroed
from methylfill.core.parallel import thread_map
from methylfill.filling.method_options import MethodOptions
from methylfill.filling.methods.conditional import MAX_SAMPLES, MultivariateNormal, Submatrix, fill_with
from methylfill.filling.problem import Problem, Solution
from methylfill.filling.streaming import Fallback, mean_filled, refuse_size

# A beta of 0 or 1 has no logit.
MARGIN = 1e-3
COMPLETE_CPGS_PER_SAMPLE = 2


def solve(problem: Problem, options: MethodOptions) -> Solution:
    refuse_size("methylimp", problem.shape[0], MAX_SAMPLES, "samples")
    modelled = ~np.isnan(Fallback(problem).means[0])

    def gram(only_complete: bool) -> tuple[Doubles, int]:
        def of_block(block: slice) -> tuple[Doubles, int]:
            values = problem.measured(ALL, block)[modelled]
            values = values if only_complete else mean_filled(values)
            predictors = values.compress(zeroed(values)[1].all(axis=0), axis=1).astype(np.float64)
            return predictors @ predictors.T, predictors.shape[1]

        total, count = np.zeros((modelled.sum(),) * 2), 0
        for part, cpgs in thread_map(of_block, cpg_blocks(problem.shape)):
            total, count = total + part, count + cpgs
        return total, count

    products, complete_cpgs = gram(only_complete=True)
    # With about as many predictors as samples, the regression passes through the noise.
    too_few = bool(complete_cpgs < COMPLETE_CPGS_PER_SAMPLE * modelled.sum())
    normal = MultivariateNormal(np.zeros(len(products)), gram(only_complete=False)[0] if too_few else products)

    def complete(part: Submatrix) -> Floats:
        betas = part.values.clip(MARGIN, 1 - MARGIN)
        logits = normal.complete(replace(part, values=np.log(betas / (1 - betas))))
        return np.asarray((1 + np.tanh(logits / 2)) / 2, np.float32)

    return fill_with(problem, complete, modelled, complete_cpgs=complete_cpgs, mean_filled_predictors=too_few)
