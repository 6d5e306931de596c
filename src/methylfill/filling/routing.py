"""Make sure that nobody takes a result for the work of a method that did not produce it."""

from collections.abc import Sequence
from importlib.util import find_spec

from methylfill.core.dataset import Dataset, Source
from methylfill.core.errors import MethylfillError
from methylfill.filling.options import FillOptions
from methylfill.filling.registry import DEFAULT_METHOD, METHODS, methods_for


def check_routing(dataset: Dataset, options: FillOptions, planned: Sequence[str], kinds: Sequence[Source]) -> Dataset:
    """`planned` are the methods about to fill the open gaps of these kinds."""
    method, suited = options.method, options.kinds_of(options.method)
    if planned and dataset.shape[0] == 1 and "unshared" not in suited:
        raise MethylfillError(
            f"The method {method} learns from other samples, and the input has only one. "
            f"Choose from: {', '.join(methods_for('unshared'))}."
        )
    if options.save_model and Source.BLOCK in kinds and method not in planned:
        raise MethylfillError(
            f"{options.save_model}: there is no network to save, since the input has no block gap to fill. "
            "Check the platform column of --samples, or leave out --save-model."
        )
    if not options.model and any("keras" in METHODS[name].needs for name in planned):
        require_keras()

    earlier = {kind: stage["method"] for kind, stage in dataset.record.get("stages", {}).items()}
    ran = dict.fromkeys([*earlier.values(), *planned])
    had_its_turn = Source[suited[-1].upper()] <= max(kinds, default=0)
    if ran and had_its_turn and method not in ran and method != DEFAULT_METHOD:
        return dataset.with_notice(
            "method-unused",
            f"The method {method} filled nothing: no open gap was of its kind ({', '.join(suited)}). "
            f"The filled values come from {' and '.join(ran)}.",
        )
    return dataset


def require_keras() -> None:
    if not (find_spec("keras") and find_spec("jax")):
        raise MethylfillError(
            "The method morel-dnn needs Keras and JAX, which are not installed. "
            "In methylfill's source folder, run: pip install '.[dnn]'"
        )


def note_fallbacks(dataset: Dataset) -> Dataset:
    for kind, stage in dataset.record.get("stages", {}).items():
        if stage.get("fallback_cells"):
            dataset = dataset.with_notice(
                f"fallback-{kind}",
                f"The method {stage['method']} had nothing to go on for {stage['fallback_cells']:,} of "
                f"{stage['gaps']:,} {kind} gaps. They hold the CpG's mean or, if no sample has the CpG, the sample's.",
            )
    return dataset
