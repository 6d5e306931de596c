"""Choose the best file of each sample, where a pipeline leaves several in a folder."""

import re
from collections import defaultdict
from collections.abc import Mapping

from methylfill.formats.naming import STATISTICS, sample_name
from methylfill.formats.reader import DataFile
from methylfill.formats.sequencing.calls import Calls, Unreadable

# Calls as pipelines name them, the best first: a report knows each call's strand, and a merged file its CpG.
BEST_FIRST = [
    re.compile(pattern + r"(\.(gz|bgz|bz2|xz|zst))?$", re.IGNORECASE)
    for pattern in (
        r"\.CpG_report\.txt",
        r"merged_CpG_evidence\.cov",
        r"(?<!\.zero)\.cov",
        r"\.zero\.cov",
        r"_CpG\.bedGraph",
        r"_CpG\.targeted\.bedGraph",
        r"[._]rastair_call\.(txt|bed)",
        r"\.methylKit|[._]rastair_methylkit\.txt",
        r"\.CX_report\.txt",
        r"\.mergecg\.bed",
        r"\.(combined|total\.\w+)\.bed",
        r"\.bedGraph|\.mincov\d+\.bed",
    )
]
# Bismark sets aside the CpGs whose strands disagree, and extracts single reads' calls.
BY_PRODUCT = re.compile(r"discordant_CpG_evidence|^(CpG|CHG|CHH|Non_CpG)_(context|C?T?O[TB])_.*\.txt", re.IGNORECASE)
HAPLOTYPE = re.compile(r"(?P<sample>.+)\.hap[12]\.")
# Folders that sort one run's files by tool. Any other folder may be a group of samples.
TOOL_FOLDERS = {
    "bismark", "methylation_calls", "methylation_coverage", "coverage2cytosine", "coverage", "reports", "bedGraph",
    "stranded_CpG_report", "deduplicated", "bwameth", "methyldackel", "MethylDackel", "rastair", "call", "methylkit",
}  # fmt: skip


def _rank(file: DataFile, calls: Calls | Unreadable) -> int | None:
    zero_based = isinstance(calls, Calls) and calls.form == "MethylDackel bedGraph"
    if "merged_cpg_evidence" in file.path.name.lower() and zero_based:
        return -1  # Only this file shows that Bismark ran with --zero_based. The report beside it does not.
    return next((rank for rank, pattern in enumerate(BEST_FIRST) if pattern.search(file.path.name)), None)


def _best_of_run(found: Mapping[DataFile, Calls]) -> list[DataFile]:
    """Files with no pipeline's name are all kept. So are two of one kind, which fail as samples of one name."""
    whole = {sample_name(file) for file in found}
    found = {  # A haplotype is part of a sample, where the whole sample is there too.
        file: calls
        for file, calls in found.items()
        if not ((part := HAPLOTYPE.match(file.path.name)) and part["sample"] in whole)
    }
    plain, kinds = [], defaultdict[str, dict[tuple[int, bool], list[DataFile]]](lambda: defaultdict(list))
    for file, calls in found.items():
        if (rank := _rank(file, calls)) is None:
            plain.append(file)
        else:
            kinds[sample_name(file)][rank, "dedup" not in file.path.name].append(file)
    best = [file for ranked in kinds.values() for file in ranked[min(ranked)]]
    # methylseq names a report after the sample, and the coverage file that it was made from after the reads.
    reports = [file for file in best if "coverage2cytosine" in file.path.parts]
    if len(reports) == sum("methylation_coverage" in file.path.parts for file in found):
        best = [file for file in best if "methylation_coverage" not in file.path.parts]
    return plain + best


def best_files(found: Mapping[DataFile, Calls | Unreadable]) -> list[DataFile]:
    """A file that cannot be read is kept, and so fails, unless its sample has another: skipping it would lose one."""
    runs: dict[tuple[str, ...], dict[DataFile, Calls | Unreadable]] = defaultdict(dict)
    for file, calls in found.items():
        if not BY_PRODUCT.search(file.path.name):
            runs[tuple(part for part in file.path.parent.parts if part not in TOOL_FOLDERS)][file] = calls
    chosen = []
    for run in runs.values():
        readable = {file: calls for file, calls in run.items() if isinstance(calls, Calls)}
        covered = tuple(f"{sample_name(file)}." for file in readable)
        chosen += _best_of_run(readable) + [
            file
            for file, calls in run.items()
            if isinstance(calls, Unreadable) and not calls.other_context and not STATISTICS.search(file.path.name)
            if not f"{sample_name(file)}.".startswith(covered)
        ]
    # Pipelines' files go by the names of their samples, whichever tool's folder they are in.
    return sorted(chosen, key=lambda file: sample_name(file) if _rank(file, found[file]) is not None else "")
