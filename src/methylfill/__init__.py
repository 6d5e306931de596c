"""Fill missing DNA-methylation values and score epigenetic clocks."""

from typing import Any

import methylfill.report  # noqa: F401
from methylfill.api import FUNCTIONS, as_function
from methylfill.core.errors import MethylfillError, MethylfillWarning

__version__ = "0.1.0"
__all__ = ["MethylfillError", "MethylfillWarning", "Outputs", "Result", "__version__", *FUNCTIONS]

# A subpackage of the same name as a function has been loaded by now, and must not stand in for it.
globals().update({name: as_function(stage) for name, stage in FUNCTIONS.items() if name in globals()})


def __getattr__(name: str) -> Any:
    """Names are made at first use, since the command line imports this package too."""
    if name in FUNCTIONS:
        return globals().setdefault(name, as_function(FUNCTIONS[name]))
    if name in ("Outputs", "Result"):
        from methylfill import result

        return getattr(result, name)
    raise AttributeError(f"module 'methylfill' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
