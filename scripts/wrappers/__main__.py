from . import generated, orphans
from .rendering import ROOT

files = generated()
for name, text in files.items():
    path = ROOT / name
    # An untouched file keeps its time, and with it Nextflow's cache.
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        print(f"Wrote {name}")
    if text.startswith("#!"):
        path.chmod(0o755)
for name in orphans(files):
    (ROOT / name).unlink()
    print(f"Removed {name}")
