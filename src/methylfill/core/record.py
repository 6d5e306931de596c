"""The record of a dataset: how it was read, annotated and filled.

It is stored as JSON in every h5ad, so keys may be added but never renamed or given another meaning.
"""

from typing import Any, Literal, NotRequired, TypedDict

type OptionValues = dict[str, bool | int | float | str | None]


class Notice(TypedDict):
    """Something to tell the user, in the summary and the report."""

    code: str
    level: Literal["warning", "info"]
    message: str


class FileRecord(TypedDict):
    name: str
    sha256: str


class InputRecord(TypedDict):
    file: str
    format: NotRequired[str]
    samples: NotRequired[int]


class PreprocessingRecord(TypedDict):
    """The raw intensities of one platform."""

    arrays: int
    detection_p: float


class PlatformRecord(TypedDict):
    """One input's platform."""

    platform: str | None
    samples: list[str]
    probes: int
    suffixed: bool  # Whether its probe ids had design suffixes, such as _TC21.
    label: NotRequired[str]  # What was added to the names of its paired samples.


class TargetRecord(TypedDict, total=False):
    name: str
    sha256: str
    platform: str | None
    added: int  # CpGs that no sample had.


class AnnotationRecord(TypedDict, total=False):
    files: list[FileRecord]
    strand: str | None  # Whose convention the strands follow.
    placed: int  # CpGs with a position.
    partial: bool  # Some probes of a merged matrix are still to be looked up.


class FilterRecord(TypedDict, total=False):
    options: list[OptionValues]
    dropped_samples: dict[str, str]  # Each with its platform.
    dropped_cpgs: int


class ErrorRecord(TypedDict):
    cells: int
    mae: float
    rmse: float


class BaselineRecord(ErrorRecord):
    name: str


class CheckRecord(ErrorRecord):
    """A stage's error on measured cells that it hid from itself."""

    baseline: BaselineRecord
    by_relation: dict[str, ErrorRecord]
    by_tier: dict[str, ErrorRecord]
    coverage: NotRequired[float]


class ReferenceRecord(TypedDict):
    name: str
    sha256: str
    donors: int
    tissues: NotRequired[list[str]]  # The atlas's profiles that were used.
    absent_tissues: NotRequired[list[str]]  # Those that were not at hand.
    genomic_context: NotRequired[bool]


class MixtureRecord(TypedDict):
    """Shares of the reference's profiles, in their order."""

    profiles: list[str]
    mean: list[float]
    samples: dict[str, list[float]]  # The first hundred.


class FillingRecord(TypedDict):
    """How one kind of gap was filled. A method adds the settings that it chose, under keys of its own."""

    method: str
    options: OptionValues
    seed: int
    reference: ReferenceRecord | None
    gaps: int
    check: NotRequired[CheckRecord]
    interval_multiplier: NotRequired[float]  # Standard errors on each side of a 90% interval.
    sample_multipliers: NotRequired[dict[str, float]]  # Of joined samples that another run filled.
    fallback_cells: NotRequired[int]
    unchecked: NotRequired[bool]  # The self-check was switched off.
    mixture: NotRequired[MixtureRecord]
    from_reads: NotRequired[int]  # Gaps that were estimated from all sequencing reads, and not by the linear model.


class DenoisingRecord(TypedDict):
    cells: int
    seed: int
    reference: ReferenceRecord | None


class PanelRecord(TypedDict):
    version: int
    cohort_size: int


class ClockSitesRecord(TypedDict):
    """Positions of clock CpGs that the matrix lacks."""

    files: list[str]  # Checksums of the annotation that gave them.
    sites: dict[str, list[Any]]  # By column.


class ScoringRecord(TypedDict):
    """How the clocks were scored."""

    reference: str  # That which filled their absent CpGs.
    preprocessing: dict[str, list[str]]  # By clock. Samples may differ, where a step was left out for some.
    downloads: list[FileRecord]


class IdentityRecord(TypedDict):
    """Two samples that are said to be of one person, or that look it."""

    sample_id: str
    other_sample_id: str
    stated: str | None  # "pair" or "person".
    same_person: bool | None
    evidence: str | None
    similarity: float | None
    in_bridge: bool
    note: str | None  # Why a pair was left out of the bridge.


class ClockShiftRecord(TypedDict):
    clock: str
    shift: float
    unit: str


class ShiftRecord(TypedDict):
    """A platform less its baseline."""

    platform: str
    baseline: str
    shared_cpgs: int
    pairs: int
    p_value: float
    shifted: bool
    corrected: bool
    age_adjusted: bool
    size: float
    mean: float
    by_level: list[list[float]]  # A beta, and the quartiles of the difference there.
    clocks: list[ClockShiftRecord]


class BridgeRecord(TypedDict):
    shifts: list[ShiftRecord]
    identities: list[IdentityRecord]
    saved: str | None  # The file that the offsets came from.


# The notices that go with a BridgeRecord.
BRIDGE_CODES = ("platform-shift", "pair-mismatch", "duplicate-samples", "pairs-left-out", "bridged")


class Record(TypedDict, total=False):
    inputs: list[InputRecord]
    preprocessing: list[PreprocessingRecord]
    min_depth: int
    denoised: DenoisingRecord
    platforms: list[PlatformRecord]
    target: TargetRecord
    genome: str | None
    annotation: AnnotationRecord
    filters: FilterRecord
    stages: dict[str, FillingRecord]  # By kind of gap.
    cells: dict[str, int]  # By source.
    min_r2: float
    each_alone: bool  # Whether each sample was filled with no help from the others.
    clock_sites: ClockSitesRecord
    scoring: ScoringRecord
    panel: PanelRecord
    simulated: OptionValues
    bridge: BridgeRecord
    notices: list[Notice]
