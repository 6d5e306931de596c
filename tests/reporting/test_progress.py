import logging
import os
import pty
import re
import subprocess
import sys

from support import dataset_of

from methylfill.cli.command import print_outcome
from methylfill.core import progress
from methylfill.stages.job import Job
from methylfill.stages.registry import STAGES

SCRIPT = """
import sys
from methylfill.core import progress
with progress.show(), progress.step("Reading [/red]a.tsv", 4) as advance, progress.step("Inner"):
    advance(4)
print("rich" in sys.modules)
"""


def test_python_is_silent_unless_logging_is_set_up(capsys, caplog):
    with progress.show():
        pass
    with progress.step("Quiet", 2) as advance:
        advance(1)
    assert (capsys.readouterr().err, caplog.messages) == ("", [])
    with caplog.at_level(logging.INFO, "methylfill"), progress.step("Heard"):
        assert caplog.messages == ["Heard"]


def test_a_long_step_logs_how_far_it_is(capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with progress.show(), progress.step("100% of\nit", 4) as advance:
        for _ in range(2):
            advance(2)
    assert re.sub(r"\[\d\d:\d\d:\d\d\] ", "", capsys.readouterr().err) == "100% of it\n100% of it: 50%\n"


def test_a_pipe_gets_plain_lines_without_rich():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True)
    assert done.stdout == "False\n"
    assert [line[11:] for line in done.stderr.splitlines()] == ["Reading [/red]a.tsv", "Inner"]


def test_a_terminal_gets_bars():
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    subprocess.run(
        [sys.executable, "-c", SCRIPT], stderr=theirs, stdout=subprocess.DEVNULL, env=environment, check=True
    )
    os.set_blocking(ours, False)
    with os.fdopen(ours, "rb") as terminal, os.fdopen(theirs, "wb"):
        shown = terminal.read()
    assert re.search(r"Reading \[/red\]a\.tsv.*━.*100%", shown.decode())


def test_the_summary_leads_with_positions_and_prints_no_control_code(capsys):
    dataset = dataset_of([[0.5]]).with_notice("a", "Of \x1b[2Jnote", "info").with_notice("b", "Bad")
    job = Job(STAGES["import"], [], {"output": "out.tsv"})
    job.dataset = dataset.with_notice("no-positions", "None placed")
    job.keep(job.stage.returns, job.dataset)
    print_outcome(job)
    expected = ["Warning: None placed", "1 sample × 1 CpG", "Warning: Bad", "Note: Of  [2Jnote", "Wrote out.tsv"]
    assert capsys.readouterr().err.splitlines() == expected
