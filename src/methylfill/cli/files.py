"""Commands that only read or write files."""

from collections.abc import Callable

from methylfill.annotation.options import GenomeOptions
from methylfill.cli.support import Inputs, Output
from methylfill.formats.options import ExportOptions, ReadOptions
from methylfill.formats.writing.write import check_layer, check_output, write
from methylfill.qc.options import FilterOptions


def import_files(
    inputs: Inputs, output: Output, reading: ReadOptions, filtering: FilterOptions, genome: GenomeOptions
) -> None:
    """Read any supported files, and write them as one matrix."""
    check_output(output)
    from methylfill.qc.filters import apply_filters
    from methylfill.report.summary import print_summary
    from methylfill.stages.load import load

    dataset = apply_filters(load(inputs, reading, genome), filtering)
    write(dataset, output)
    print_summary(dataset, written=[output])


def export(inputs: Inputs, output: Output, writing: ExportOptions, reading: ReadOptions, genome: GenomeOptions) -> None:
    """Write a result's values, or their sources or errors, as a table."""
    check_layer(output, writing.layer)
    from methylfill.stages.load import load

    write(load(inputs, reading, genome), output, writing.layer)


COMMANDS: dict[str, Callable[..., None]] = {"import": import_files, "export": export}
