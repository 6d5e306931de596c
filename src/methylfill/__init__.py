"""Fill missing DNA-methylation values and score epigenetic clocks."""

from importlib import import_module
from typing import Any

from methylfill.core.errors import MethylfillError, MethylfillWarning  # noqa: F401

__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    """The interface is made at first use, since every floor imports this package. __init__.pyi describes it."""
    if name in ("Outputs", "Result"):
        return getattr(import_module("methylfill.result"), name)
    if name == "__all__":
        return __dir__()
    if not name.startswith("_") and name in (api := import_module("methylfill.api")).FUNCTIONS:
        return globals().setdefault(name, api.as_function(api.FUNCTIONS[name]))
    raise AttributeError(f"module 'methylfill' has no attribute {name!r}")


def __dir__() -> list[str]:
    functions = import_module("methylfill.api").FUNCTIONS
    return ["MethylfillError", "MethylfillWarning", "Outputs", "Result", "__version__", *functions]
