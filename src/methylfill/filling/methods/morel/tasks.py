"""What the four models share: one regression task for each pattern of presence."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from methylfill.core.errors import MethylfillError
from methylfill.core.grid import ALL, Floats, Ints, Mask, spans
from methylfill.filling.method_options import TrainingOptions
from methylfill.filling.problem import Cells, Problem, Solution
from methylfill.filling.streaming import draw_cpgs, mean_filled, presence_patterns, read_cpgs, solution

FEWEST_EXAMPLES = 10
MOST_PATTERNS = 256
TRAINING_CELLS = 1 << 25
QUERY_CELLS = 1 << 25

# From CpGs × donors to CpGs × targets.
Predictor = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Task:
    donors: Ints  # The samples that have the CpGs.
    targets: Ints  # The samples that lack them.
    cpgs: Ints
    examples: Ints  # CpGs that both have.

    @property
    def learnable(self) -> bool:
        return len(self.examples) >= FEWEST_EXAMPLES


def find_tasks(problem: Problem, options: TrainingOptions, most_examples: int) -> list[Task]:
    # An empty sample is neither donor nor target.
    samples = np.flatnonzero(~problem.gaps.empty)
    numbers, groups = np.unique(problem.gaps.groups[samples], return_inverse=True)
    present = problem.gaps.present[numbers]
    most = options.training_cpgs or min(most_examples, TRAINING_CELLS // len(groups))
    blocked = np.flatnonzero(present.any(axis=0) & ~present.all(axis=0))
    patterns = list(presence_patterns(present[:, blocked]))
    if len(patterns) > MOST_PATTERNS:
        raise MethylfillError(
            f"MOREL fits a model for each set of platforms that share CpGs, at most {MOST_PATTERNS}, and this matrix "
            f"has {len(patterns):,}. Name fewer platforms in the sample sheet, or use the method boost."
        )

    def task(having: Mask, lacking: Mask, cpgs: Ints) -> Task:
        # Females have no values on chrY to learn from.
        examples = draw_cpgs(present[having | lacking].all(axis=0) & ~problem.sites.on_y, most, options.seed)
        return Task(samples[having[groups]], samples[lacking[groups]], blocked[cpgs], examples)

    tasks = []
    for having, cpgs in patterns:
        joint = task(having, ~having, cpgs)
        # Groups that share too few CpGs with each other may still share enough with the donors.
        singly = np.eye(len(having), dtype=np.bool_)[~having]
        tasks += [joint] if joint.learnable else [task(having, lacking, cpgs) for lacking in singly]
    return tasks


def examples_of(problem: Problem, task: Task) -> tuple[Floats, Floats]:
    """Features and targets, with a CpG in each row."""
    values = read_cpgs(problem.known, problem.shape, task.examples)
    return _rows(values, task.donors), _rows(values, task.targets)


def _rows(values: Floats, samples: Ints) -> Floats:
    # Gaps remain where the first stage left them, as on chrY in females.
    return np.ascontiguousarray(mean_filled(values[samples]).T)


def fill_tasks(
    problem: Problem, tasks: list[Task], predictor: Callable[[Task], Predictor | None], **details: Any
) -> Solution:
    def wanted(samples: slice, cpgs: slice) -> Floats:
        return problem.wanted(ALL, cpgs).astype(np.float32)

    def pieces() -> Iterator[Cells]:
        for task in tasks:
            predict = predictor(task)
            for span in spans(len(task.cpgs), max(1, QUERY_CELLS // problem.shape[0])):
                cpgs = task.cpgs[span]
                targets, rows = np.nonzero(read_cpgs(wanted, problem.shape, cpgs)[task.targets])
                values = np.full(len(rows), np.nan, np.float32)
                if predict and len(rows):
                    values = predict(_rows(read_cpgs(problem.known, problem.shape, cpgs), task.donors))[rows, targets]
                yield Cells(task.targets[targets], cpgs[rows], values)

    models = [
        {"donors": len(t.donors), "targets": len(t.targets), "cpgs": len(t.cpgs), "training_cpgs": len(t.examples)}
        for t in tasks
    ]
    return solution(problem, pieces(), models=models, **details)


def learn_and_fill(
    problem: Problem,
    options: TrainingOptions,
    learn: Callable[[Floats, Floats], Predictor],
    most_examples: int,
    **details: Any,
) -> Solution:
    def predictor(task: Task) -> Predictor | None:
        return learn(*examples_of(problem, task)) if task.learnable else None

    return fill_tasks(problem, find_tasks(problem, options, most_examples), predictor, **details)
