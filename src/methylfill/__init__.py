"""Fill missing DNA-methylation values and score epigenetic clocks."""

__version__ = "0.1.0"

# The subpackages of the same names are loaded first, by this import, so the functions keep the names.
from methylfill.api import clocks, evaluate, impute, read
from methylfill.core.errors import MethylfillError

__all__ = ["MethylfillError", "__version__", "clocks", "evaluate", "impute", "read"]
