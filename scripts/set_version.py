"""Set the project's version in every file that states it."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = r"\d+\.\d+\.\d+"
# What stands just before the version, in the files that state it in a way of their own.
DECLARATIONS = {
    "pyproject.toml": r'^version = "',
    "src/methylfill/__init__.py": r'^__version__ = "',
    "nextflow.config": r"^\s*version\s*= '",
    ".nf-core.yml": r"^\s*version: ['\"]?",
    "containers/*": r"image\.version[ =]",
    "galaxy/macros.xml": r'"@TOOL_VERSION@">',
    "galaxy/workflows/*.gxwf.yml": r"^(?:release|\s*tool_version): ['\"]?",
}
# Anywhere else it follows the name: of the image, its SIF, the wheel or the package.
MENTION = r"methylfill(?::|-|==?| )"
MENTIONED_IN = ("*.md", "*.nf", "*.config", "*.json", "conf/*", "docs/*.md", "examples/**/*", "modules/**/*")


def places(root: Path) -> Iterator[tuple[Path, re.Pattern[str]]]:
    """Each file to look in, with a pattern whose two groups are what leads to the version, and the version."""
    for files, lead in [*DECLARATIONS.items(), *((files, MENTION) for files in MENTIONED_IN)]:
        for path in sorted(root.glob(files)):
            if path.is_file() and path.name != "CHANGELOG.md":
                yield path, re.compile(f"({lead})({VERSION})", re.MULTILINE)


def set_version(root: Path, version: str) -> None:
    for path, pattern in places(root):
        text, count = pattern.subn(rf"\g<1>{version}", path.read_text(encoding="utf-8"))
        if count:
            path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="such as 1.2.3")
    version = parser.parse_args().version
    if not re.fullmatch(VERSION, version):
        parser.error(f"{version!r} is not three numbers joined by dots, such as 1.2.3")
    set_version(ROOT, version)


if __name__ == "__main__":
    main()
