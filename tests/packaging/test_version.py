import re
import runpy
import shutil
import subprocess

from support import ROOT

from methylfill import __version__

SCRIPT = runpy.run_path(ROOT / "scripts/set_version.py")
# These hold other things' versions, or past ones.
UNRELATED = ("requirements/", "CHANGELOG.md", "src/methylfill/formats/", "tests/")


def test_every_file_states_the_same_version():
    stated = {
        (path.relative_to(ROOT).as_posix(), found[2])
        for path, pattern in SCRIPT["places"](ROOT)
        for found in pattern.finditer(path.read_text(encoding="utf-8"))
    }
    assert {version for _, version in stated} == {__version__}, stated
    expected = {"pyproject.toml", "nextflow.config", "containers/Dockerfile", "galaxy/macros.xml"}
    assert expected <= {name for name, _ in stated}


def test_one_command_leaves_no_trace_of_the_old_version(tmp_path):
    search = ["git", "grep", "-I", "--files-with-matches", "--fixed-strings", __version__]
    found = subprocess.run(search, cwd=ROOT, capture_output=True, text=True, check=True).stdout.splitlines()
    names = [name for name in found if not name.startswith(UNRELATED)]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)

    SCRIPT["set_version"](tmp_path, "98.76.54")

    old = re.compile(rf"(?<![\d.]){re.escape(__version__)}(?!\d)")
    assert [name for name in names if old.search((tmp_path / name).read_text(encoding="utf-8"))] == []
    assert 'version = "98.76.54"' in (tmp_path / "pyproject.toml").read_text()
