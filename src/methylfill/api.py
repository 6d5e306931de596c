"""The Python interface: a function for each stage. scripts/python_stubs.py describes them to editors and mypy."""

import inspect
import textwrap
import warnings
from collections.abc import Callable, Iterator
from dataclasses import MISSING, dataclass, fields
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from methylfill.core.errors import MethylfillWarning
from methylfill.core.options import typed
from methylfill.core.parallel import THREADS_HELP, borrowed_blas, limit_threads
from methylfill.stages.execute import execute
from methylfill.stages.idle import idle_options
from methylfill.stages.job import Job
from methylfill.stages.registry import STAGES
from methylfill.stages.stage import DATA, Destination, Stage

REQUIRED = inspect.Parameter.empty
RETURNED = {"matrix": "Result", "table": "pd.DataFrame", "page": "str"}  # By kind of output. Others are only written.


@dataclass(frozen=True)
class Keyword:
    name: str
    annotation: str
    default: Any
    description: str


def function_name(stage: Stage) -> str:
    return stage.function or stage.identifier


def _is_written_only(destination: Destination) -> bool:
    return not any(output.kind in RETURNED for output in destination.outputs)


def keywords(stage: Stage) -> Iterator[Keyword]:
    """`data` comes first, and is the only one that may be given by position."""
    if stage.inputs is DATA:
        yield Keyword("data", "Data", REQUIRED, "A path, DataFrame, AnnData or Result, or a list of them to merge.")
    elif inputs := stage.inputs:
        annotation = "File | Sequence[File]" if inputs.many else "File"
        yield Keyword("data", annotation, () if inputs.optional else REQUIRED, inputs.description)
    for destination in stage.destinations:
        if destination.required and _is_written_only(destination):
            yield Keyword(destination.option, "File", REQUIRED, destination.description)
        else:
            yield Keyword(destination.option, "File | None", None, destination.description)
    for declared in (each for group in stage.options for each in stage.shown(group)):
        kind, *rest = get_args(declared.type) or (declared.type,)
        annotation = {Path: "File", str: "Text"}.get(kind) or kind.__name__
        if choices := declared.metadata["choices"]:
            annotation = f"Literal[{', '.join(map(repr, choices))}]"
        elif declared.name == "samples":
            annotation = "Table"
        default = stage.default(declared)
        annotation += " | None" if rest else ""
        yield Keyword(declared.name, annotation, REQUIRED if default is MISSING else default, declared.metadata["help"])
    yield Keyword("threads", "int | None", None, THREADS_HELP)


def return_type(stage: Stage) -> str:
    if stage.returns:
        return RETURNED[stage.returns.kind]
    if all(map(_is_written_only, stage.destinations)):
        return "None"
    return f"{function_name(stage).title().replace('_', '')}Outputs"


def docstring(stage: Stage) -> str:
    """In NumPy's style."""

    def entry(heading: str, text: str) -> str:
        return "\n".join([heading, *textwrap.wrap(text, 112, initial_indent="    ", subsequent_indent="    ")])

    returned = [output for output in ([stage.returns] if stage.returns else stage.outputs) if output.kind in RETURNED]
    sections = {
        "Parameters": [entry(keyword.name, keyword.description) for keyword in keywords(stage)],
        "Returns": [
            entry(f"{'' if stage.returns else f'.{output.name} : '}{RETURNED[output.kind]}", output.description)
            for output in returned
        ],
        "Examples": [f">>> {line}" for line in stage.example.splitlines()],
    }
    parts = ["\n".join([title, "-" * len(title), *lines]) for title, lines in sections.items() if lines]
    return "\n\n".join([stage.summary, f"It does what `methylfill {stage.name}` does.", *parts])


def _plain(value: Any) -> Any:
    """The value as the command line would hold it."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return str(value) if isinstance(value, PathLike) else value


def _job(stage: Stage, data: Any, options: dict[str, Any]) -> Job:
    from methylfill.result import Result

    items = data if isinstance(data, list | tuple) else [data]
    inputs = [
        Path(item) if isinstance(item, str | PathLike) else item.dataset if isinstance(item, Result) else item
        for item in items
    ]
    sheet = None if isinstance(options.get("samples"), str | PathLike) else options.pop("samples", None)
    return Job(stage, inputs, {name: _plain(value) for name, value in options.items()}, sheet)


def _returned(job: Job) -> Any:
    from methylfill.result import Outputs, Result

    stage, values = job.stage, {}
    for output in [stage.returns] if stage.returns else stage.outputs:
        value = job.kept.get(output.name)
        if value is not None and output.kind == "matrix":
            value = Result(value, list(job.input_files()))
        elif value is not None and output.kind == "table":
            value = value.to_pandas()
            if stage.returns:
                value.attrs["warnings"] = job.warnings()
        if output.kind in RETURNED:
            values[output.name] = value
    if stage.returns:
        return values[stage.returns.name]
    return Outputs(values, job.text or "\n".join(job.closing_lines())) if values else None


def as_function(stage: Stage) -> Callable[..., Any]:
    signature = inspect.Signature(
        [
            inspect.Parameter(
                keyword.name,
                inspect.Parameter.POSITIONAL_OR_KEYWORD if keyword.name == "data" else inspect.Parameter.KEYWORD_ONLY,
                default=keyword.default,
                annotation=keyword.annotation,
            )
            for keyword in keywords(stage)
        ],
        return_annotation=return_type(stage),
    )
    accepted = [*signature.parameters, *(declared.name for group in stage.options for declared in fields(group))]

    def function(*arguments: Any, **options: Any) -> Any:
        for name in options.keys() - accepted:
            hint = "".join(f" Did you mean {match!r}?" for match in get_close_matches(name, signature.parameters, 1))
            raise TypeError(f"Unknown option {name!r}.{hint}")
        unused = {name: options.pop(name) for name in stage.unused if name in options}
        given = signature.bind(*arguments, **options).arguments | unused
        with limit_threads(typed("threads", given.pop("threads", None), int | None)), borrowed_blas:
            job = _job(stage, given.pop("data", ()), given)
            execute(job)
            # A Result or a summary shows the warnings about the data. A bare table cannot.
            is_shown = job.summarise and (not stage.returns or stage.returns.kind == "matrix")
            for message in [*([] if is_shown else job.warnings()), *idle_options(job)]:
                warnings.warn(message, MethylfillWarning, stacklevel=2)
            return _returned(job)

    function.__name__ = function.__qualname__ = function_name(stage)
    function.__module__, function.__doc__ = "methylfill", docstring(stage)
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function


FUNCTIONS = {function_name(stage): stage for stage in STAGES.values()}
