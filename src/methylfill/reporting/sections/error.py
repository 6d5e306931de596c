"""Where the stages' own checks found filled values least sure."""

from typing import Any

from methylfill.core.phrases import listing
from methylfill.filling.registry import METHODS
from methylfill.filling.validation.assessment import TIERS
from methylfill.reporting.subject import Subject
from methylfill.reporting.summary import fillings


def describe(subject: Subject) -> dict[str, Any] | None:
    found = fillings(subject.dataset)
    used = {filling.method for filling in found}
    with_errors = listing(name for name, method in METHODS.items() if method.gives_errors and name in used)
    return {"tiers": TIERS, "with_errors": with_errors} if any(filling.check for filling in found) else None
