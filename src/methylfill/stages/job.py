"""One call of a stage: what it was given, and what it has made so far. Cheap to import."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from methylfill.annotation.options import GenomeOptions
from methylfill.bridging.options import BridgeOptions
from methylfill.core.options import OptionGroup
from methylfill.formats.options import ReadOptions
from methylfill.quality.options import FilterOptions
from methylfill.stages.batch import BatchOptions, refuse_batch_filters
from methylfill.stages.stage import Output, Stage

if TYPE_CHECKING:
    from methylfill.core.dataset import Dataset
    from methylfill.quality.check import Quality
    from methylfill.stages.alone import Listed


class Job:
    dataset: Dataset  # Set by loading, and replaced by each step that changes it.

    def __init__(self, stage: Stage, inputs: Sequence[Any], values: Mapping[str, Any], sheet: Any = None) -> None:
        """`inputs` are paths or data in memory, `values` the options by name, and `sheet` a table for --samples."""
        self.stage, self.inputs, self.sheet = stage, inputs, sheet
        values = {**stage.defaults, **values}
        self.groups = [
            group(**{declared.name: values[declared.name] for declared in fields(group) if declared.name in values})
            for group in stage.options
        ]
        self.places = {each.option: Path(values[each.option]) for each in stage.destinations if values.get(each.option)}
        self.kept: dict[str, Any] = {}  # By the name of the output.
        self.lines: list[str] = []
        self.text = ""  # For standard output.
        self.keeps_denoised = False  # Only a stage that passes a matrix on does. Any other reads the raw values.
        self.summarise = True  # Whether the command ends with a summary of the dataset, or only with its warnings.
        self.raw_kinds: set[str] = set()  # Of the inputs that methylfill did not write: see `_kind`.
        self.each_alone = BatchOptions in stage.options and self[BatchOptions].each_alone
        self.listed: dict[str, Listed] = {}  # Under --each-alone, the CpGs of each sample's input.
        self._quality: Quality | None = None

    def __getitem__[G: OptionGroup](self, group: type[G]) -> G:
        """The options of one of the stage's groups."""
        return next(built for built in self.groups if isinstance(built, group))

    def input_files(self) -> Iterator[Path]:
        """All that must not be overwritten."""
        yield from (item for item in self.inputs if isinstance(item, Path))
        yield from (path for group in self.groups for path in group.paths())

    def load(self) -> Dataset:
        """Read and merge the inputs, and apply the filters if the stage has them."""
        from methylfill.core.reads import as_sequenced
        from methylfill.quality.filters import apply_filters
        from methylfill.stages.load import load

        listed: list[Listed] = []

        def on_read(parts: list[Dataset]) -> None:
            raw = (part for part in parts if "platforms" not in part.record)
            self.raw_kinds = set(map(_kind, raw))
            if self.each_alone:
                from methylfill.stages.alone import listed_cpgs

                listed.extend(listed_cpgs(parts, self[GenomeOptions]))

        if self.each_alone:
            refuse_batch_filters(self[FilterOptions])
        self.dataset = load(self.inputs, self[ReadOptions], self[GenomeOptions], self.sheet, on_read)
        self.listed = dict(zip(self.dataset.samples["sample_id"], listed, strict=self.each_alone))
        filters = FilterOptions in self.stage.options and self[FilterOptions] != FilterOptions()
        if filters or not self.keeps_denoised:
            self.dataset = as_sequenced(self.dataset)
        if filters:
            self.dataset = apply_filters(self.dataset, self[FilterOptions])
        return self.dataset

    def load_annotated(self) -> Dataset:
        """A dataset that is ready to be filled or scored."""
        from methylfill.annotation.annotate import annotate

        self.dataset = annotate(self.load(), self[GenomeOptions])
        return self.dataset

    def load_as_filled(self) -> Dataset:
        """A filled matrix keeps the annotation that it was filled with: a better one would hide what filling lacked."""
        from methylfill.annotation.annotate import annotate

        if not self.load().record.get("stages"):
            self.dataset = annotate(self.dataset, self[GenomeOptions])
        return self.dataset

    def quality(self) -> Quality:
        """QC looks only at measured values, so one look serves every step of a run."""
        from methylfill.quality.check import check_quality

        if self._quality is None:
            self._quality = check_quality(self.dataset)
            self.dataset = self._quality.dataset
            if BridgeOptions in self.stage.options:
                from methylfill.stages.bridging import bridge

                new_sheet = self.sheet is not None or self[ReadOptions].samples is not None
                options = self[BridgeOptions]
                if self.each_alone and not (options.offsets or self.dataset.record.get("bridge", {}).get("saved")):
                    options = replace(options, bridge=False)  # Offsets from pairs would depend on the batch.
                self.dataset = bridge(self._quality, options, new_sheet=new_sheet)
        return replace(self._quality, dataset=self.dataset)  # Later steps add to its record.

    def bridge(self) -> None:
        """For a stage that does no QC: give the dataset its offsets, if it may have any."""
        from methylfill.bridging.people import pair_column

        if self[BridgeOptions].offsets or pair_column(self.dataset.samples):
            self.quality()

    def with_findings(self) -> Dataset | None:
        """The dataset, if the stage has one, with any findings of QC among its notices."""
        if self._quality is None:
            return getattr(self, "dataset", None)
        from methylfill.quality.findings import with_findings

        return with_findings(self.quality())

    def keep(self, output: Output, value: Any) -> None:
        """Hand over an output, to be written or returned once the work has succeeded."""
        self.kept[output.name] = value

    def say(self, *lines: str) -> None:
        """Add to the closing summary."""
        self.lines += lines

    def warnings(self) -> list[str]:
        if (dataset := self.with_findings()) is None:
            return []
        from methylfill.reporting.summary import notices

        return [notice["message"] for notice in notices(dataset) if notice["level"] == "warning"]

    def closing_lines(self) -> list[str]:
        if not self.summarise or (dataset := self.with_findings()) is None:
            return [*(f"Warning: {message}" for message in self.warnings()), *self.lines]
        from methylfill.reporting.summary import summary_lines

        return summary_lines(dataset, self.lines)


def _kind(part: Dataset) -> str:
    if any(entry.get("format") == "IDAT" for entry in part.record.get("inputs", [])):
        return "idat"
    return "matrix" if part.depth is None else "calls"
