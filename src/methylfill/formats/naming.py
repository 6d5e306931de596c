"""Name the sample of a file that does not name it."""

import json
import re
from pathlib import Path

from methylfill.core.errors import MethylfillError
from methylfill.text.input_file import InputFile

_EXTENSIONS = (
    r"gz|bgz|bz2|xz|zst|txt|tsv|csv|dat|tabular|xlsx?|parquet|cov|bed|bedgraph|bdg|bedmethyl|methylkit|bismark|zero|bam"
    r"|cgmap|atcgmap|counts|meth|sym|allc|rds"
)
_STEPS = (
    r"deduplicated|markdups?|sorted|targeted|nome|cpg|cpg_report|cx_report|cytosinereport|merged_cpg_evidence"
    r"|mergecg|combined|total\.(model|count)|mincov\d+|rastair_call|rastair_methylkit"
)
# What each step of a pipeline appends to the name, last step first.
SUFFIXES = [
    re.compile(pattern + "$", re.IGNORECASE)
    for pattern in (
        rf"(\.({_EXTENSIONS}|{_STEPS}|methylation_array|sesame|level3betas|pileup)|_(cpg|rastair_call|rastair_methylkit)(?=\.))+",
        r"(\.f(ast)?q(\.gz)?)?(_R?1_val_1|_val_1|_trimmed|_R1(?=.*_pe))?_bismark(_bt2|_hisat2|_mm2)?(_pe|_se)?",
    )
]
# What pipelines write beside their calls. Real data may have such a name too, as GenomeStudio's Final_Report.txt does.
STATISTICS = re.compile(r"((?<!CpG)(?<!CX)_report|_summary|M-bias|\.mbias|stats?)\.txt(\.gz)?$", re.IGNORECASE)


def sample_name(source: InputFile) -> str:
    """The file's name, without what pipelines append to it."""
    name = source.file_name
    for suffix in SUFFIXES:
        name = suffix.sub("", name) or name
    return name


def read_names(path: Path | None) -> dict[Path, str]:
    if path is None:
        return {}
    try:
        names = json.loads(path.read_bytes())
    except (OSError, ValueError) as fault:
        raise MethylfillError(f"{path}: --names cannot be read ({fault}). Give a JSON file.") from fault
    if not isinstance(names, dict) or not all(isinstance(name, str) and name for name in names.values()):
        raise MethylfillError(f'{path}: --names must be a JSON object like {{"input.dat": "sample 1"}}.')
    return {Path(file).absolute(): name.replace("\0", "") for file, name in names.items()}
