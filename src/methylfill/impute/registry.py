"""The list of methods. It imports none of them, so that the command line starts quickly."""

from dataclasses import dataclass

ALL_KINDS = ("sporadic", "block", "unshared")


@dataclass(frozen=True)
class Method:
    name: str
    entry: str  # "module:function" under methylfill.impute, taking (Problem, FillOptions) and giving a Solution.
    summary: str
    kinds: tuple[str, ...]  # The kinds of gap that it can fill.
    needs: tuple[str, ...] = ()  # Any of "positions", "islands", "reference" and "keras".
    options: tuple[str, ...] = ()  # The fields of FillOptions that tune it.
    first_stage: str = "boost"  # Fills the sporadic gaps, if this method cannot.
    citation: str = ""


METHODS = {
    method.name: method
    for method in (
        Method("boost", "boost.solve:solve", "Other samples, neighbours and a reference, with error bars", ALL_KINDS),
    )
}


def methods_for(kind: str) -> list[str]:
    return [name for name, method in METHODS.items() if kind in method.kinds]
