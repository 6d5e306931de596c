import re
import runpy
import subprocess
import sys

from support import ROOT
from typer.main import get_command

from methylfill.cli.main import build_app


def test_the_reference_pages_are_fresh():
    for path, text in runpy.run_path(ROOT / "scripts/reference_pages.py")["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "Run `make forms`."


def test_the_site_builds_without_warnings(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_readmes_links_lead_to_files():
    targets = re.findall(r"\]\(([^)#]+)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert targets
    assert [target for target in targets if not target.startswith("https:") and not (ROOT / target).is_file()] == []


def options_of(command):
    own = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
    return own.union(*map(options_of, getattr(command, "commands", {}).values()))


def test_every_option_in_a_command_of_the_manual_exists():
    known = options_of(get_command(build_app())) | {"--help"}
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        text = page.read_text(encoding="utf-8").replace("\\\n", " ")
        for line in re.findall(r"(?m)(?:^|`)methylfill [a-z][^`#\n]*", text):
            assert set(re.findall(r"--[a-z][a-z0-9-]*", line)) <= known, f"{page.name}: {line}"
