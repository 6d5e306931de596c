"""The wrappers in the checkout are what the registry of stages gives."""

import subprocess
import sys

from support import ROOT

STALE = """
from scripts.wrappers import ROOT, generated, orphans
files = generated()
stored = {name: (ROOT / name).read_text(encoding="utf-8") for name in files if (ROOT / name).exists()}
print(*orphans(files), *(name for name, text in files.items() if stored.get(name) != text))
"""


def test_no_generated_file_is_stale():
    done = subprocess.run([sys.executable, "-c", STALE], cwd=ROOT, capture_output=True, text=True)
    assert (done.stderr, done.stdout.split()) == ("", []), "Run `make forms`."
