"""References by name, for the callers that are not yet handed one."""

from methylfill.core.dataset import Dataset
from methylfill.core.panel import Panel


def load_panel(reference: str, dataset: Dataset) -> Panel | None:
    from methylfill.stages.filling import load_reference

    return (loaded := load_reference(reference)) and loaded.panel_for(dataset)


def check_reference(reference: str) -> None:
    from methylfill.stages import filling

    filling.check_reference(reference)
