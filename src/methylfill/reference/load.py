"""Find the reference that an option names, and line it up with a dataset."""

from methylfill.dataset import Dataset
from methylfill.reference.panel import Panel


def load_panel(reference: str, dataset: Dataset) -> Panel | None:
    """`reference` is "blood", "none" or a file."""
    return None
