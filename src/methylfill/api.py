"""The Python interface. It imports its work when called, since the command line imports this package too."""

from collections.abc import Sequence
from dataclasses import fields
from difflib import get_close_matches
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from methylfill.annotation.options import GenomeOptions
from methylfill.core.options import OptionGroup
from methylfill.core.parallel import limit_threads
from methylfill.evaluation.options import EvaluateOptions
from methylfill.filling.options import FillOptions
from methylfill.formats.options import ReadOptions
from methylfill.qc.options import FilterOptions
from methylfill.scoring.options import ClockOptions

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    from anndata import AnnData

    from methylfill.core.dataset import Dataset
    from methylfill.result import Ranking, Result

type File = str | PathLike[str]
type Table = "File | pd.DataFrame | pl.DataFrame"
type Data = "Table | AnnData | Result | Sequence[Table | AnnData | Result]"
G = TypeVar("G", bound=OptionGroup)

LOADING = (ReadOptions, GenomeOptions, FilterOptions)


class _Call:
    """One call's keywords, sorted into the option groups that the command line uses."""

    def __init__(self, options: dict[str, Any], *groups: type[OptionGroup]) -> None:
        known = [declared.name for group in (*LOADING, *groups) for declared in fields(group)]
        for name in options.keys() - known:
            hint = "".join(f" Did you mean {match!r}?" for match in get_close_matches(name, known, 1))
            raise TypeError(f"Unknown option {name!r}.{hint}")
        self._options = {name: self._plain(value) for name, value in options.items()}
        self._groups: dict[type[OptionGroup], OptionGroup] = {
            group: self._build(group) for group in (*LOADING, *groups)
        }

    @staticmethod
    def _plain(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return ",".join(map(str, value))
        return str(value) if isinstance(value, PathLike) else value

    def _build(self, group: type[G]) -> G:
        return group(**{each.name: self._options[each.name] for each in fields(group) if each.name in self._options})

    def __getitem__(self, group: type[G]) -> G:
        built = self._groups[group]
        assert isinstance(built, group)
        return built

    def files(self, data: Data) -> list[Path]:
        named = [Path(item) for item in _each(data) if isinstance(item, str | PathLike)]
        return named + [path for group in self._groups.values() for path in group.paths()]

    def load(self, data: Data, sheet: pd.DataFrame | pl.DataFrame | None) -> Dataset:
        from methylfill.formats.read import from_memory, read_inputs
        from methylfill.merging.samples import add_sheet
        from methylfill.qc.filters import apply_filters
        from methylfill.result import Result
        from methylfill.stages.load import assemble

        reading, parts = self[ReadOptions], []
        for are_files, items in groupby(_each(data), lambda item: isinstance(item, str | PathLike)):
            if are_files:
                parts += read_inputs(list(map(Path, items)), reading)
            else:
                parts += [item.dataset if isinstance(item, Result) else from_memory(item, reading) for item in items]
        dataset = assemble(parts, reading, self[GenomeOptions])
        return apply_filters(
            dataset if sheet is None else add_sheet(dataset, sheet, reading.ignore_extra_samples), self[FilterOptions]
        )

    def annotated(self, data: Data, sheet: pd.DataFrame | pl.DataFrame | None) -> Dataset:
        from methylfill.annotation.annotate import annotate

        return annotate(self.load(data, sheet), self[GenomeOptions])


def _each(data: Data) -> list[Any]:
    return list(data) if isinstance(data, list | tuple) else [data]


def _begin(samples: Table | None, options: dict[str, Any], *groups: type[OptionGroup]) -> tuple[_Call, Any]:
    """The call, and its sample sheet if that is in memory."""
    if isinstance(samples, str | PathLike):
        return _Call(options | {"samples": samples}, *groups), None
    return _Call(options, *groups), samples


def read(data: Data, *, samples: Table | None = None, threads: int | None = None, **options: Any) -> Result:
    """Read and merge any supported inputs. Other keywords are the options of `methylfill import`, in snake_case."""
    from methylfill.result import Result

    call, sheet = _begin(samples, options)
    with limit_threads(threads):
        return Result(call.load(data, sheet), call.files(data))


def impute(
    data: Data, *, method: str = "boost", samples: Table | None = None, threads: int | None = None, **options: Any
) -> Result:
    """Fill every gap. Other keywords are the options of `methylfill impute`, in snake_case."""
    from methylfill.filling.fill import fill
    from methylfill.formats.writing.atomic import refuse_overwrite
    from methylfill.result import Result

    call, sheet = _begin(samples, options | {"method": method}, FillOptions)
    refuse_overwrite(call[FillOptions].outputs(), call.files(data))
    with limit_threads(threads):
        return Result(fill(call.annotated(data, sheet), call[FillOptions]), call.files(data))


def clocks(data: Data, *, samples: Table | None = None, threads: int | None = None, **options: Any) -> pd.DataFrame:
    """Score clocks, filling the CpGs they need. Other keywords are the options of `methylfill clocks`."""
    from methylfill.scoring.score import score_clocks

    call, sheet = _begin(samples, options, ClockOptions, FillOptions)
    with limit_threads(threads):
        dataset = call.annotated(data, sheet)
        return score_clocks(dataset, call[ClockOptions], call[FillOptions], call[GenomeOptions]).to_pandas()


def evaluate(data: Data, *, samples: Table | None = None, threads: int | None = None, **options: Any) -> Ranking:
    """Hide measured values and rank methods on them. Other keywords are the options of `methylfill evaluate`."""
    from methylfill.evaluation.run import evaluate as run
    from methylfill.result import Ranking

    call, sheet = _begin(samples, options, EvaluateOptions, FillOptions)
    with limit_threads(threads):
        return Ranking.of(run(call.annotated(data, sheet), call[EvaluateOptions], call[FillOptions]))
