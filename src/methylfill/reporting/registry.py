"""The sections of the report, in the order of the page."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from methylfill.reporting.methods import Methods
from methylfill.reporting.sections import (
    atlas,
    cells,
    clocks,
    cpg_tests,
    error,
    gaps,
    platforms,
    r2,
    samples,
    structure,
    study,
    values,
)
from methylfill.reporting.subject import Subject


@dataclass(frozen=True)
class Section:
    name: str  # Of its template in sections/, and of its anchor.
    link: str  # Its word in the page's head.
    describe: Callable[[Subject], Mapping[str, Any] | None]  # Its template's variables; None leaves it out.
    state_methods: Callable[[Subject, Methods], None] | None = None  # Adds to the methods paragraph, if it is shown.


SECTIONS = (
    Section("gaps", "Gaps", gaps.describe),
    Section("values", "Values", values.describe),
    Section("error", "Error", error.describe),
    Section("atlas", "Reference", atlas.describe, atlas.state_methods),
    Section("r2", "R²", r2.describe),
    Section("structure", "Structure", structure.describe),
    Section("platforms", "Platforms", platforms.describe, platforms.state_methods),
    Section("clocks", "Clocks", clocks.describe, clocks.state_methods),
    Section("study", "Study", study.describe, study.state_methods),
    Section("cells", "Cells", cells.describe, cells.state_methods),
    Section("cpg_tests", "Tests", cpg_tests.describe, cpg_tests.state_methods),
    Section("samples", "Samples", samples.describe),
)
