"""The `methylfill` command."""

import gc
import shutil
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from methylfill import __version__
from methylfill.cli.command import GroupedCommand, as_command
from methylfill.cli.listing import methods
from methylfill.core.errors import MethylfillError
from methylfill.stages.registry import STAGES

OUT_OF_MEMORY = 137  # As if the kernel had killed it, so that workflow engines retry with more.

COMMAND_GROUPS = {
    "annotation": "Prepare CpG annotation.",
    "reference": "Make reference panels.",
    "shard": "Spread one large job over many tasks.",
}


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"methylfill {__version__}")
        raise typer.Exit


def _show_r_helper(asked: bool) -> None:
    if asked:
        from methylfill.data.bundled import r_helper

        typer.echo(r_helper(), nl=False)
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
    r_helper: Annotated[
        bool,
        typer.Option(
            "--r-helper", callback=_show_r_helper, is_eager=True, help="Print an R function that opens a result."
        ),
    ] = False,
) -> None:
    """Fill missing DNA-methylation values, with error bars, and score epigenetic clocks."""


def _typer(help: str | None = None) -> typer.Typer:
    return typer.Typer(
        help=help,
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={
            "help_option_names": ["--help", "-h"],
            "terminal_width": min(shutil.get_terminal_size((110, 0)).columns, 120),
        },
    )


def build_app(arguments: Sequence[str] | None = None) -> typer.Typer:
    """Given the arguments, only the command that they name gets its options, which halves the start-up."""
    app = _typer(_root.__doc__)
    app.callback()(_root)
    parents = {"": app}
    for name, stage in STAGES.items():
        group, _, leaf = name.rpartition(" ")
        if group not in parents:
            parents[group] = _typer(COMMAND_GROUPS.get(group))
            app.add_typer(parents[group], name=group)
        named = arguments is None or set(name.split()) <= set(arguments)
        epilog = "Other methods take the settings that `methylfill impute --help` lists." if stage.rare else None
        parents[group].command(leaf, cls=GroupedCommand, help=stage.summary, epilog=epilog)(
            as_command(stage) if named else lambda: None
        )
    app.command()(methods)
    return app


def main(command: Sequence[str] = ()) -> None:
    """Run the command line. The scripts in bin/ pass the words of their own command."""
    # A scheduler's TERM then unwinds like Ctrl-C, which removes partial files.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    gc.set_threshold(200_000)  # Imports make many objects and little garbage.
    try:
        arguments = [*command, *sys.argv[1:]]
        build_app(arguments)(arguments, prog_name="methylfill")
    except MethylfillError as fault:
        sys.exit(f"Error: {fault}")
    except OSError as fault:
        sys.exit(f"Error: {fault}. Check the path, its permissions and the free space, in TMPDIR too.")
    except MemoryError:
        typer.echo("Error: out of memory. Give the job more, or use fewer --threads.", err=True)
        sys.exit(OUT_OF_MEMORY)
    finally:
        gc.freeze()  # Or Python spends a tenth of a second on looking for garbage as it exits.
