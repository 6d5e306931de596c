"""The `methylfill` command."""

import gc
import shutil
import signal
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from methylfill import __version__
from methylfill.cli import (
    annotation,
    evaluation,
    files,
    filling,
    listing,
    reference,
    reporting,
    scoring,
    sharding,
    simulation,
)
from methylfill.cli.support import as_command
from methylfill.core.errors import MethylfillError

OUT_OF_MEMORY = 137  # As if the kernel had killed it, so that workflow engines retry with more.

# A name of two words is a subcommand.
COMMANDS: dict[str, Callable[..., None]] = {
    name: function
    for module in (reporting, filling, scoring, evaluation, files, annotation, listing, simulation, reference, sharding)
    for name, function in module.COMMANDS.items()
}
COMMAND_GROUPS = {
    "annotation": "Prepare CpG annotation.",
    "reference": "Make reference panels.",
    "shard": "Spread one large job over many tasks.",
}


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"methylfill {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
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
    for name, function in COMMANDS.items():
        group, _, leaf = name.rpartition(" ")
        if group not in parents:
            parents[group] = _typer(COMMAND_GROUPS[group])
            app.add_typer(parents[group], name=group)
        named = arguments is None or set(name.split()) <= set(arguments)
        parents[group].command(leaf, help=function.__doc__)(as_command(function) if named else lambda: None)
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
