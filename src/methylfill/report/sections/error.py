"""Where the stages' own checks found filled values least sure."""

from typing import Any

from methylfill.filling.validation.assessment import TIERS
from methylfill.report.subject import Subject
from methylfill.report.summary import fillings


def describe(subject: Subject) -> dict[str, Any] | None:
    return {"tiers": TIERS} if any(filling.check for filling in fillings(subject.dataset)) else None
