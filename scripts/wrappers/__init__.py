"""Write the Nextflow and Galaxy wrappers from the registry of stages: `python -m scripts.wrappers`."""

from pathlib import Path

from . import galaxy_tools, galaxy_workflow, modules, schema
from .rendering import ROOT


def generated() -> dict[Path, str]:
    """The text of every generated file, by its path in the checkout."""
    files = modules.generated() | schema.generated() | galaxy_tools.generated()
    return files | galaxy_workflow.generated(files)


def orphans(files: dict[Path, str]) -> list[Path]:
    """The files of stages that are no longer in the registry."""
    patterns = ("bin/*.py", "modules/local/*/*", "galaxy/methylfill_*.xml")
    found = (path.relative_to(ROOT) for pattern in patterns for path in ROOT.glob(pattern))
    return [path for path in found if path not in files and path.parent.name not in modules.HANDWRITTEN]
