"""How an option is declared: once, as a dataclass field that the CLI, the API, the schema and the forms share."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, ClassVar

from methylfill.core.errors import MethylfillError
from methylfill.core.record import OptionValues


def option[T](
    default: T,
    help: str,
    *,
    choices: Sequence[str] | None = None,
    minimum: float | None = None,
    maximum: float | None = None,
) -> T:
    return field(default=default, metadata={"help": help, "choices": choices, "minimum": minimum, "maximum": maximum})


def required(help: str, *, minimum: float | None = None, maximum: float | None = None) -> Any:
    """An option with no default."""
    return field(metadata={"help": help, "choices": None, "minimum": minimum, "maximum": maximum})


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, kw_only=True)
class OptionGroup:
    """Related options. Fields are bool, int, float, str or Path, or one of those or None; lists are comma-separated."""

    title: ClassVar[str] = "Options"  # Their heading in --help and on forms.

    def __post_init__(self) -> None:
        for declared in fields(self):
            value, rule = getattr(self, declared.name), declared.metadata
            if value is None:
                continue
            if declared.type in (Path, Path | None):
                object.__setattr__(self, declared.name, Path(value))
            if rule["choices"] and value not in rule["choices"]:
                raise MethylfillError(f"{flag(declared.name)} is {value!r}. Choose from: {', '.join(rule['choices'])}.")
            # Written with `not`, so that NaN fails too.
            if rule["minimum"] is not None and not value >= rule["minimum"]:
                raise MethylfillError(f"{flag(declared.name)} is {value}. It must be at least {rule['minimum']}.")
            if rule["maximum"] is not None and not value <= rule["maximum"]:
                raise MethylfillError(f"{flag(declared.name)} is {value}. It must be at most {rule['maximum']}.")

    def record(self) -> OptionValues:
        """The values to store with a result. Folders are left out of paths: results get shared."""
        return {name: value.name if isinstance(value, Path) else value for name, value in asdict(self).items()}

    def outputs(self) -> list[Path]:
        """The files that these options have a run write. Such options are named save_*."""
        return [path for name, path in vars(self).items() if name.startswith("save_") and isinstance(path, Path)]

    def paths(self) -> list[Path]:
        """The existing files that these options name, none of which a run may overwrite."""
        values = (getattr(self, declared.name) for declared in fields(self) if not declared.name.startswith("save_"))
        return [Path(value) for value in values if isinstance(value, Path | str) and Path(value).is_file()]
