"""Write the stub that shows editors and mypy the Python interface, whose functions are made from the stages.

Run it after adding or changing a stage or an option. A test fails while the stub is out of date.
"""

import textwrap
from pathlib import Path

from methylfill import api
from methylfill.stages.stage import Stage

STUB = Path(__file__).resolve().parent.parent / "src" / "methylfill" / "__init__.pyi"
HEAD = """# Written by scripts/python_stubs.py. Do not edit.
# ruff: noqa
# fmt: off
from collections.abc import Sequence
from os import PathLike
from typing import Literal, type_check_only

import pandas as pd
import polars as pl
from anndata import AnnData

from methylfill.core.errors import MethylfillError as MethylfillError
from methylfill.core.errors import MethylfillWarning as MethylfillWarning
from methylfill.result import Outputs as Outputs
from methylfill.result import Result as Result

__version__: str

type File = str | PathLike[str]
type Text = File | Sequence[str | float]
type Table = File | pd.DataFrame | pl.DataFrame
type Data = Table | AnnData | Result | Sequence[Table | AnnData | Result]
"""


def outputs_class(stage: Stage) -> list[str]:
    lines = ["@type_check_only", f"class {api.return_type(stage)}(Outputs):"]
    for output in stage.outputs:
        if kind := api.RETURNED.get(output.kind):
            lines += [f"    {output.name}: {kind}{' | None' * output.optional}", f'    """{output.description}"""']
    return [*lines, ""]


def function(stage: Stage) -> list[str]:
    parameters = [
        f"{keyword.name}: {keyword.annotation}" + ("" if keyword.default is api.REQUIRED else f" = {keyword.default!r}")
        for keyword in api.keywords(stage)
    ]
    parameters.insert(1 if stage.inputs else 0, "*")
    return [
        f"def {api.function_name(stage)}(",
        *(f"    {parameter}," for parameter in parameters),
        f") -> {api.return_type(stage)}:",
        textwrap.indent(f'"""{api.docstring(stage)}\n"""', "    "),
        "",
    ]


def generated() -> str:
    lines = [HEAD]
    for stage in api.FUNCTIONS.values():
        lines += outputs_class(stage) if api.return_type(stage).endswith("Outputs") else []
        lines += function(stage)
    return "\n".join(lines)


if __name__ == "__main__":
    STUB.write_text(generated(), encoding="utf-8")
