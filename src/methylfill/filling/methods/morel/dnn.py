"""morel-dnn: a network with one hidden layer for each pattern, trained now or saved earlier."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from methylfill.core.errors import MethylfillError
from methylfill.filling.method_options import NetworkOptions
from methylfill.filling.methods.morel.network import MorelNetwork, NamedNetwork
from methylfill.filling.methods.morel.tasks import Task, examples_of, fill_tasks, find_tasks
from methylfill.filling.problem import Problem, Solution
from methylfill.filling.routing import require_keras

EXAMPLES = 50_000


def solve(problem: Problem, options: NetworkOptions) -> Solution:
    tasks, ids = find_tasks(problem, options, EXAMPLES), problem.dataset.samples["sample_id"].to_numpy()

    def names(task: Task) -> tuple[list[str], list[str]]:
        return ids[task.donors].tolist(), ids[task.targets].tolist()

    if problem.model is None:
        learnable = [task for task in tasks if task.learnable]
        if options.save_model and not learnable:
            raise MethylfillError(
                f"{options.save_model}: there is no network to save, since the platforms share too few CpGs to train "
                "one. Check the platform column of --samples, or leave out --save-model."
            )
        require_keras()
        from methylfill.filling.methods.morel.training import train_all

        trained = train_all((examples_of(problem, task) for task in learnable), options)
        networks = [NamedNetwork(*names(task), network) for task, network in zip(learnable, trained, strict=True)]
    else:
        networks = _saved_networks(problem.model, options)

    def network_for(task: Task) -> MorelNetwork | None:
        donors, targets = names(task)
        found = next(filter(None, (network.arranged(donors, targets) for network in networks)), None)
        if found is None and problem.model is not None:
            raise MethylfillError(_mismatch(networks, donors, targets, options))
        return found

    chosen = {task: network_for(task) for task in tasks}
    arrays = {key: array for at, network in enumerate(networks) for key, array in network.arrays(str(at)).items()}
    filled = fill_tasks(problem, tasks, chosen.__getitem__, trained=problem.model is None, device="cpu")
    return replace(filled, model=arrays)


def _saved_networks(arrays: Mapping[str, NDArray[Any]], options: NetworkOptions) -> list[NamedNetwork]:
    try:
        return [NamedNetwork.from_arrays(arrays, prefix) for prefix in dict.fromkeys(k.split("/")[0] for k in arrays)]
    except (KeyError, ValueError) as fault:
        raise MethylfillError(f"{options.model}: the model is damaged ({fault}). Train it again.") from fault


def _mismatch(networks: list[NamedNetwork], donors: list[str], targets: list[str], options: NetworkOptions) -> str:
    known = {name for network in networks for name in (*network.donors, *network.targets)}
    unknown = [name for name in (*donors, *targets) if name not in known]
    cause = (
        f"the model was not trained on the sample {unknown[0]!r}"
        if unknown
        else f"no network in it predicts {targets[0]!r} from just the {len(donors)} samples that have the CpGs it lacks"
    )
    return (
        f"{options.model}: {cause}. A network's inputs and outputs are particular samples: "
        "give the samples and platforms that it was trained on, or leave out --model to train a new one."
    )
