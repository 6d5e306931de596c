"""How an option is declared: once, as a dataclass field that the CLI, the API, the schema and the forms share."""

import reprlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, get_args

from methylfill.core.errors import MethylfillError, OptionTypeError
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


def typed(name: str, value: Any, declared: Any) -> Any:
    """The value as the declared type. NumPy's scalars count as Python's, but "no" is not False and True is not 1."""
    kind, *may_be_none = get_args(declared) or (declared,)
    plain = value.item() if getattr(value, "shape", None) == () else value
    if plain is None and may_be_none:
        return None
    is_number = isinstance(plain, int | float) and not isinstance(plain, bool)
    fits, wanted = {
        bool: (isinstance(plain, bool), "True or False"),
        int: (is_number and plain % 1 == 0, "a whole number"),
        float: (is_number, "a number"),
        str: (is_number or isinstance(plain, str), "text"),  # A number is a list of one.
        Path: (isinstance(plain, str | PathLike), "a path"),
    }[kind]
    if not fits:
        raise OptionTypeError(f"The option {name} is {reprlib.repr(value)}. It must be {wanted}.")
    return kind(plain)


@dataclass(frozen=True, kw_only=True)
class OptionGroup:
    """Related options. Fields are bool, int, float, str or Path, or one of those or None; lists are comma-separated."""

    title: ClassVar[str] = "Options"  # Their heading in --help and on forms.

    @classmethod
    def title_of(cls, name: str) -> str:
        return cls.title

    def __post_init__(self) -> None:
        for declared in fields(self):
            value, rule = getattr(self, declared.name), declared.metadata
            value = typed(declared.name, value, declared.type)
            object.__setattr__(self, declared.name, value)
            if value is None:
                continue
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
