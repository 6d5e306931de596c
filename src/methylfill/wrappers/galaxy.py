"""Run a command for a Galaxy tool, and leave messages and outputs that make sense in a history."""

import html
import io
import json
import re
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any

from methylfill.cli.main import main as run_command
from methylfill.wrappers.form_words import FormWords, remedy_first

SUMMARY = "summary.tsv"
FURTHER_TABLES = "further"  # The folder of the collection that takes the outputs which only some data give.
WORDED_COLUMNS = ("message", "note", "reason")
# Galaxy shows the source of a page unless its administrator has allowed the tool. This is then what the user sees.
SOURCE_PREFACE = """
<!--

THIS GALAXY SHOWS THE REPORT AS SOURCE CODE. TO READ IT:

1. Click the report's name in your history, and then its Download button (the disk).
2. Unzip the file, and open the page in it with your browser.

To have it shown here, ask your administrator to put methylfill's tools on the allowlist.

THE MAIN POINTS

{points}

-->"""
_PROGRESS = re.compile(r"\[\d\d:\d\d:\d\d\] |Wrote ")


def main() -> None:
    """The arguments are the path of forms.json, and then those of `methylfill`."""
    forms = json.loads(Path(sys.argv.pop(1)).read_bytes())
    tool = forms["tools"].get(" ".join(sys.argv[1:3])) or forms["tools"][sys.argv[1]]
    datasets = json.loads(Path(sys.argv[sys.argv.index("--names") + 1]).read_bytes())
    datasets |= _name_annotation(datasets)
    words = FormWords(forms["fields"], tool["sections"], forms["phrases"], datasets)

    status, lines = _run()
    said = [line for line in lines if not _PROGRESS.match(line)]
    if isinstance(status, str):
        said, status = [remedy_first(status.removeprefix("Error: ")), *said], 1
    said = [words.reword(line) for line in said]
    if not status:
        points = sorted(said, key=lambda line: not line.startswith("Warning: ")) or ["Nothing needs attention."]
        _write_summary(points)
        for output in tool["outputs"]:
            _finish_output(output, words, points)
    # The history shows only the first lines, so the progress comes last.
    print(*said, *(words.reword(line) for line in lines if line.startswith("[")), sep="\n", file=sys.stderr)
    sys.exit(status)


def _name_annotation(datasets: Mapping[str, str]) -> dict[str, str]:
    """The name of a table of positions may state its genome build, so the command gets it under that name."""
    if "--annotation" not in sys.argv:
        return {}
    place = sys.argv.index("--annotation") + 1
    link = sys.argv[place]
    named = Path("positions", re.sub(r"[^\w.-]", "_", datasets[link], flags=re.ASCII)[:200].strip(".") or link)
    named.parent.mkdir()
    named.symlink_to(Path(link).absolute())
    sys.argv[place] = str(named)
    return {str(named): datasets[link]}


def _run() -> tuple[str | int | None, list[str]]:
    """The command's exit status or its fault, and what it printed."""
    with redirect_stderr(io.StringIO()) as printed:
        try:
            run_command()
        except SystemExit as ending:
            return ending.code, printed.getvalue().splitlines()
    return 0, printed.getvalue().splitlines()


def _write(path: Path, columns: Mapping[str, Sequence[str]]) -> None:
    import polars as pl

    from methylfill.formats.writing.write import write_table

    path.parent.mkdir(parents=True, exist_ok=True)
    write_table(pl.DataFrame(columns), path)


def _write_summary(lines: Sequence[str]) -> None:
    rows = []
    for line in lines:
        kind, _, message = line.partition(": ")
        rows.append((kind, message) if kind in ("Warning", "Note") else ("Result", line.strip()))
    _write(Path(SUMMARY), {"kind": [kind for kind, _ in rows], "message": [message for _, message in rows]})


def _finish_output(output: Mapping[str, Any], words: FormWords, points: Sequence[str]) -> None:
    """An output that the form promised is never empty: it says why it has nothing. Others join the further tables."""
    named = Path(output["file"])
    paths = list(named.parent.glob(named.name))
    for path in paths:
        if path.suffix == ".html":
            page = _reworded_page(path.read_text(encoding="utf-8"), words)
            path.write_text(_with_preface(page, points), encoding="utf-8")
        elif path.suffix == ".tsv":
            _reword_table(path, words)
    if any(map(_has_content, paths)):
        if output["optional"]:
            Path(FURTHER_TABLES).mkdir(exist_ok=True)
            named.rename(Path(FURTHER_TABLES, output["title"] + named.suffix))
    elif not output["optional"] and named.name.endswith((".tsv", "*")):
        _write(named.with_name(named.name.replace("*", "note.tsv")), {"note": [output["empty"]]})


def _has_content(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix != ".tsv" or bool(file.readline() and file.readline())


def _reworded_page(page: str, words: FormWords) -> str:
    """Only the text changes, and no attribute or style."""
    page = re.sub(r"<code>((?:methylfill |run\b|--|qc/|cpg_tests)[^<]*)</code>", r"`\1`", page)  # As in messages.
    pieces = re.split(r"(<style.*?</style>|<[^>]*>)", page, flags=re.DOTALL)
    pieces[::2] = [words.reword(text, html.escape) if text.strip() else text for text in pieces[::2]]
    return "".join(pieces)


def _with_preface(page: str, points: Sequence[str]) -> str:
    """It follows the encoding, which browsers seek in the first kilobyte. Escaped, no name can end the comment."""
    preface = SOURCE_PREFACE.format(
        points="\n".join(f"- {html.escape(point.strip(), quote=False)}" for point in points)
    )
    return re.sub("<meta charset[^>]*>", lambda encoding: encoding[0] + preface, page, count=1)


def _reword_table(path: Path, words: FormWords) -> None:
    import polars as pl

    with path.open(encoding="utf-8") as file:
        worded = [name for name in file.readline().rstrip("\n").split("\t") if name in WORDED_COLUMNS]
    if worded:
        table = pl.read_csv(path, separator="\t", infer_schema=False)
        for name in worded:
            changes = {text: words.reword(text) for text in table[name].drop_nulls().unique()}
            table = table.with_columns(pl.col(name).replace(changes))
        table.write_csv(path, separator="\t")
