# Written by scripts/python_stubs.py. Do not edit.
# ruff: noqa
# fmt: off
from collections.abc import Sequence
from os import PathLike
from typing import Literal, type_check_only

import pandas as pd
import polars as pl
from anndata import AnnData

from methylfill.core.errors import MethylfillError as MethylfillError
from methylfill.core.errors import MethylfillWarning as MethylfillWarning
from methylfill.result import Outputs as Outputs
from methylfill.result import Result as Result

__version__: str

type File = str | PathLike[str]
type Text = File | Sequence[str | float]
type Table = File | pd.DataFrame | pl.DataFrame
type Data = Table | AnnData | Result | Sequence[Table | AnnData | Result]

@type_check_only
class RunOutputs(Outputs):
    matrix: Result
    """The filled matrix, with each cell's source and error."""
    table: Result | None
    """The filled betas, a row per CpG."""
    cells: pd.DataFrame | None
    """Each sample's cell fractions, with intervals and a measure of fit."""
    cpg_tests: pd.DataFrame | None
    """A test of each CpG against the trait."""
    scores: pd.DataFrame
    """A row per sample and clock, with its interval."""
    age_acceleration: pd.DataFrame | None
    """Age acceleration, plain and adjusted."""
    age_accuracy: pd.DataFrame | None
    """How well each clock follows the ages."""
    change: pd.DataFrame | None
    """Each person's change since the first visit."""
    mean_change: pd.DataFrame | None
    """The mean change between visits."""
    sheet: pd.DataFrame
    """The sample sheet, with each sample's platform."""
    gap_kinds: pd.DataFrame
    """The number of cells of each kind."""
    sample_qc: pd.DataFrame
    """Each sample's gaps, sex and flags."""
    cpg_qc: pd.DataFrame
    """Each CpG's gaps."""
    groups: pd.DataFrame
    """Each platform's samples, CpGs and gaps."""
    overlap: pd.DataFrame
    """The CpGs that each pair of platforms shares."""
    densities: pd.DataFrame
    """The density of each sample's betas."""
    associations: pd.DataFrame
    """Tests of the gaps against the columns of the sheet."""
    warnings: pd.DataFrame
    """Warnings and notes."""
    platform_shift: pd.DataFrame
    """How far each platform is shifted, in betas and in clocks."""
    identity: pd.DataFrame
    """Samples that are said to be of one person, or that look it."""
    html: str
    """The report: one page, with no script and no network use."""
    summary: pd.DataFrame
    """The warnings and headline figures."""

def run(
    data: Data,
    *,
    outdir: File | None = None,
    tsv: bool = True,
    method: Literal['boost', 'osmi', 'osmi-island', 'morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] = 'boost',
    sporadic_method: Literal['boost', 'osmi', 'osmi-island', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] | None = None,
    reference: Text = 'atlas',
    max_error: float | None = None,
    denoise: bool = False,
    self_check: bool = True,
    seed: int = 0,
    ignore_strand: bool = False,
    fill_value: float = 0.5,
    axis: Literal['cpg', 'sample'] | None = None,
    window_size: int = 5,
    neighbours: int | None = None,
    max_distance: int = 100,
    same_region: bool = False,
    training_cpgs: int | None = None,
    max_iterations: int | None = None,
    tolerance: float = 0.001,
    rank: int | None = None,
    shrinkage: float | None = None,
    trees: int | None = None,
    max_depth: int = 30,
    leaf_size: int = 5,
    svr_cost: float = 1.0,
    svr_margin: float = 0.0,
    epochs: int = 100,
    batch_size: int = 256,
    save_model: File | None = None,
    model: File | None = None,
    min_r2: float | None = None,
    each_alone: bool = False,
    cell_reference: Text = 'auto',
    trait: Text | None = None,
    covariates: Text | None = None,
    scale: Literal['beta', 'm'] = 'beta',
    baseline: Text | None = None,
    categorical: Text | None = None,
    person: Text | None = None,
    adjust_platform: bool = True,
    clocks: Text = 'auto',
    tissue: Literal['blood', 'buccal', 'cord-blood', 'cortex', 'liver', 'other', 'placenta', 'saliva', 'skin'] | None = None,
    species: Text | None = None,
    coefficients: File | None = None,
    min_measured: float = 0.7,
    bmiq: bool = True,
    score_failed: bool = False,
    bridge: bool = True,
    baseline_platform: Text | None = None,
    offsets: File | None = None,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> RunOutputs:
    """Do everything: check quality, fill every gap, score the clocks and write a report.

    It does what `methylfill run` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    outdir
        The folder to write the results into.
    tsv
        Write the filled matrix as betas.tsv.gz too, beside betas.h5ad.
    method
        How to fill gaps. Kinds of gap that the method does not suit go to boost; see `methylfill methods`.
    sporadic_method
        Another method for the sporadic gaps: those at CpGs that the sample's own platform has. Default: --method,
        or buck before a MOREL method.
    reference
        For CpGs that no sample has: 'atlas', a panel or matrix file to join it, 'blood' or 'none'.
    max_error
        Leave a cell empty if its standard error is larger.
    denoise
        Sequencing: replace measured values by their best estimates too, marked as such.
    self_check
        Estimate a method's error by hiding some measured values and filling them. boost always does so.
    seed
        Seed of every random choice.
    ignore_strand
        osmi, osmi-island: take the nearest CpG on either strand.
    fill_value
        constant: the beta value to put in every gap.
    axis
        mean, median, min, max, ffill, bfill, random, window: use the values of the same CpG or of the same sample.
        Default: sample for window, cpg for the others.
    window_size
        window: how many values it spans, the gap included.
    neighbours
        The knn methods: how many neighbours to average. Default: 5 for morel-knn, 10 for cpg-knn, 2 on each side
        for genomic-knn, and chosen from the data for the others.
    max_distance
        genomic-knn: the farthest neighbour, in base pairs.
    same_region
        genomic-knn: use only neighbours in the same island, shore, shelf or open sea.
    training_cpgs
        Methods that fit a model: the most CpGs to fit it on. Default: set by method and size.
    max_iterations
        Methods that iterate: the most rounds. Default: 2 for missforest, 10 for iterative, 30 for the others.
    tolerance
        Methods that iterate: stop when a round moves the filled values by less (RMS).
    rank
        svd, softimpute, mf: the most factors to keep. Default: 32 for mf, else chosen from the data.
    shrinkage
        softimpute, mf: the penalty, as a share of the largest singular value. Default: chosen from the data.
    trees
        Trees in a forest. Default: 100 for morel-rf, 20 for missforest.
    max_depth
        morel-rf, missforest: the greatest depth of a tree.
    leaf_size
        morel-rf, missforest: the fewest CpGs in a leaf.
    svr_cost
        morel-svr: the cost of errors, C.
    svr_margin
        morel-svr: errors below this are free (epsilon).
    epochs
        morel-dnn: the most passes over the training CpGs.
    batch_size
        morel-dnn: CpGs in each training step.
    save_model
        morel-dnn: write the trained networks to this file.
    model
        morel-dnn: apply networks from --save-model to the same samples; no training.
    min_r2
        Leave a CpG's gaps empty if its r2 is lower: how well filled values follow the differences between samples.
    each_alone
        Treat each sample as if it came alone, so that its results are the same in any batch. This is slower, and
        less accurate than learning from the other samples.
    cell_reference
        The cell types to estimate: 'auto' for six types in the samples that are blood, 'blood6' or 'blood12' in
        every sample, 'none', or a table with a row per marker CpG and a column of betas per cell type.
    trait
        The column of the sample sheet to test each CpG against: numbers or levels.
    covariates
        Columns of the sample sheet to adjust for, comma-separated. 'cells' adds the estimated cell fractions.
    scale
        Test betas, or M-values.
    baseline
        The trait's level that the others are compared with. Default: one named like control, or the first.
    categorical
        Columns whose numbers name levels, such as study sites, comma-separated.
    person
        The column that says which samples are of one person, or 'none' to take every sample as independent.
        Default: any column named like person, subject, donor or pair, and the duplicates that QC finds.
    adjust_platform
        Adjust for the platform, as for a covariate.
    clocks
        Clocks to score: 'auto' for those that suit the tissue and species, 'all', 'none', or names, comma-
        separated. See `methylfill clocks --list`.
    tissue
        The samples' tissue. Default: the sheet's tissue column, or else what the data show.
    species
        The samples' species: human, mouse, or a Latin name. Default: the sheet's species column, or else what the
        probes or the genome show.
    coefficients
        Also score your own clock: a table of probe_id and weight. Rows may also be intercept, age and female.
    min_measured
        A sample gets no score if less than this share of a clock's CpGs was measured.
    bmiq
        Normalise with BMIQ for the clocks that were published with it: horvath2013, knight and altumage.
    score_failed
        Also score the arrays that quality control finds failed or flat.
    bridge
        Correct the clocks for each platform's offsets, where samples ran on two platforms.
    baseline_platform
        The platform onto whose scale the others are brought. Default: the one most like the 450K array.
    offsets
        The offsets.npz of an earlier run, to correct a batch with no bridge samples.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    .matrix : Result
        The filled matrix, with each cell's source and error.
    .table : Result
        The filled betas, a row per CpG.
    .cells : pd.DataFrame
        Each sample's cell fractions, with intervals and a measure of fit.
    .cpg_tests : pd.DataFrame
        A test of each CpG against the trait.
    .scores : pd.DataFrame
        A row per sample and clock, with its interval.
    .age_acceleration : pd.DataFrame
        Age acceleration, plain and adjusted.
    .age_accuracy : pd.DataFrame
        How well each clock follows the ages.
    .change : pd.DataFrame
        Each person's change since the first visit.
    .mean_change : pd.DataFrame
        The mean change between visits.
    .sheet : pd.DataFrame
        The sample sheet, with each sample's platform.
    .gap_kinds : pd.DataFrame
        The number of cells of each kind.
    .sample_qc : pd.DataFrame
        Each sample's gaps, sex and flags.
    .cpg_qc : pd.DataFrame
        Each CpG's gaps.
    .groups : pd.DataFrame
        Each platform's samples, CpGs and gaps.
    .overlap : pd.DataFrame
        The CpGs that each pair of platforms shares.
    .densities : pd.DataFrame
        The density of each sample's betas.
    .associations : pd.DataFrame
        Tests of the gaps against the columns of the sheet.
    .warnings : pd.DataFrame
        Warnings and notes.
    .platform_shift : pd.DataFrame
        How far each platform is shifted, in betas and in clocks.
    .identity : pd.DataFrame
        Samples that are said to be of one person, or that look it.
    .html : str
        The report: one page, with no script and no network use.
    .summary : pd.DataFrame
        The warnings and headline figures.

    Examples
    --------
    >>> results = methylfill.run("betas.tsv", samples="samples.csv", outdir="results")
    >>> results.scores
    """

def impute(
    data: Data,
    *,
    output: File | None = None,
    method: Literal['boost', 'osmi', 'osmi-island', 'morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] = 'boost',
    sporadic_method: Literal['boost', 'osmi', 'osmi-island', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] | None = None,
    reference: Text = 'atlas',
    max_error: float | None = None,
    denoise: bool = False,
    self_check: bool = True,
    seed: int = 0,
    ignore_strand: bool = False,
    fill_value: float = 0.5,
    axis: Literal['cpg', 'sample'] | None = None,
    window_size: int = 5,
    neighbours: int | None = None,
    max_distance: int = 100,
    same_region: bool = False,
    training_cpgs: int | None = None,
    max_iterations: int | None = None,
    tolerance: float = 0.001,
    rank: int | None = None,
    shrinkage: float | None = None,
    trees: int | None = None,
    max_depth: int = 30,
    leaf_size: int = 5,
    svr_cost: float = 1.0,
    svr_margin: float = 0.0,
    epochs: int = 100,
    batch_size: int = 256,
    save_model: File | None = None,
    model: File | None = None,
    min_r2: float | None = None,
    each_alone: bool = False,
    bridge: bool = True,
    baseline_platform: Text | None = None,
    offsets: File | None = None,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> Result:
    """Fill every gap.

    It does what `methylfill impute` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The matrix to write. Its extension names the format; only .h5ad holds every layer.
    method
        How to fill gaps. Kinds of gap that the method does not suit go to boost; see `methylfill methods`.
    sporadic_method
        Another method for the sporadic gaps: those at CpGs that the sample's own platform has. Default: --method,
        or buck before a MOREL method.
    reference
        For CpGs that no sample has: 'atlas', a panel or matrix file to join it, 'blood' or 'none'.
    max_error
        Leave a cell empty if its standard error is larger.
    denoise
        Sequencing: replace measured values by their best estimates too, marked as such.
    self_check
        Estimate a method's error by hiding some measured values and filling them. boost always does so.
    seed
        Seed of every random choice.
    ignore_strand
        osmi, osmi-island: take the nearest CpG on either strand.
    fill_value
        constant: the beta value to put in every gap.
    axis
        mean, median, min, max, ffill, bfill, random, window: use the values of the same CpG or of the same sample.
        Default: sample for window, cpg for the others.
    window_size
        window: how many values it spans, the gap included.
    neighbours
        The knn methods: how many neighbours to average. Default: 5 for morel-knn, 10 for cpg-knn, 2 on each side
        for genomic-knn, and chosen from the data for the others.
    max_distance
        genomic-knn: the farthest neighbour, in base pairs.
    same_region
        genomic-knn: use only neighbours in the same island, shore, shelf or open sea.
    training_cpgs
        Methods that fit a model: the most CpGs to fit it on. Default: set by method and size.
    max_iterations
        Methods that iterate: the most rounds. Default: 2 for missforest, 10 for iterative, 30 for the others.
    tolerance
        Methods that iterate: stop when a round moves the filled values by less (RMS).
    rank
        svd, softimpute, mf: the most factors to keep. Default: 32 for mf, else chosen from the data.
    shrinkage
        softimpute, mf: the penalty, as a share of the largest singular value. Default: chosen from the data.
    trees
        Trees in a forest. Default: 100 for morel-rf, 20 for missforest.
    max_depth
        morel-rf, missforest: the greatest depth of a tree.
    leaf_size
        morel-rf, missforest: the fewest CpGs in a leaf.
    svr_cost
        morel-svr: the cost of errors, C.
    svr_margin
        morel-svr: errors below this are free (epsilon).
    epochs
        morel-dnn: the most passes over the training CpGs.
    batch_size
        morel-dnn: CpGs in each training step.
    save_model
        morel-dnn: write the trained networks to this file.
    model
        morel-dnn: apply networks from --save-model to the same samples; no training.
    min_r2
        Leave a CpG's gaps empty if its r2 is lower: how well filled values follow the differences between samples.
    each_alone
        Treat each sample as if it came alone, so that its results are the same in any batch. This is slower, and
        less accurate than learning from the other samples.
    bridge
        Correct the clocks for each platform's offsets, where samples ran on two platforms.
    baseline_platform
        The platform onto whose scale the others are brought. Default: the one most like the 450K array.
    offsets
        The offsets.npz of an earlier run, to correct a batch with no bridge samples.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    Result
        The filled matrix, with each cell's source and error.

    Examples
    --------
    >>> result = methylfill.impute("betas.tsv", max_error=0.1)
    >>> result.write("filled.h5ad")
    """

def sporadic(
    data: Data,
    *,
    output: File | None = None,
    method: Literal['boost', 'osmi', 'osmi-island', 'morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] = 'boost',
    sporadic_method: Literal['boost', 'osmi', 'osmi-island', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] | None = None,
    reference: Text = 'atlas',
    max_error: float | None = None,
    self_check: bool = True,
    seed: int = 0,
    ignore_strand: bool = False,
    fill_value: float = 0.5,
    axis: Literal['cpg', 'sample'] | None = None,
    window_size: int = 5,
    neighbours: int | None = None,
    max_distance: int = 100,
    same_region: bool = False,
    training_cpgs: int | None = None,
    max_iterations: int | None = None,
    tolerance: float = 0.001,
    rank: int | None = None,
    shrinkage: float | None = None,
    trees: int | None = None,
    max_depth: int = 30,
    leaf_size: int = 5,
    min_r2: float | None = None,
    bridge: bool = True,
    baseline_platform: Text | None = None,
    offsets: File | None = None,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> Result:
    """Fill gaps at CpGs that the sample's own platform has.

    It does what `methylfill sporadic` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The matrix to write. Its extension names the format; only .h5ad holds every layer.
    method
        How to fill gaps. Kinds of gap that the method does not suit go to boost; see `methylfill methods`.
    sporadic_method
        Another method for the sporadic gaps: those at CpGs that the sample's own platform has. Default: --method,
        or buck before a MOREL method.
    reference
        For CpGs that no sample has: 'atlas', a panel or matrix file to join it, 'blood' or 'none'.
    max_error
        Leave a cell empty if its standard error is larger.
    self_check
        Estimate a method's error by hiding some measured values and filling them. boost always does so.
    seed
        Seed of every random choice.
    ignore_strand
        osmi, osmi-island: take the nearest CpG on either strand.
    fill_value
        constant: the beta value to put in every gap.
    axis
        mean, median, min, max, ffill, bfill, random, window: use the values of the same CpG or of the same sample.
        Default: sample for window, cpg for the others.
    window_size
        window: how many values it spans, the gap included.
    neighbours
        The knn methods: how many neighbours to average. Default: 5 for morel-knn, 10 for cpg-knn, 2 on each side
        for genomic-knn, and chosen from the data for the others.
    max_distance
        genomic-knn: the farthest neighbour, in base pairs.
    same_region
        genomic-knn: use only neighbours in the same island, shore, shelf or open sea.
    training_cpgs
        Methods that fit a model: the most CpGs to fit it on. Default: set by method and size.
    max_iterations
        Methods that iterate: the most rounds. Default: 2 for missforest, 10 for iterative, 30 for the others.
    tolerance
        Methods that iterate: stop when a round moves the filled values by less (RMS).
    rank
        svd, softimpute, mf: the most factors to keep. Default: 32 for mf, else chosen from the data.
    shrinkage
        softimpute, mf: the penalty, as a share of the largest singular value. Default: chosen from the data.
    trees
        Trees in a forest. Default: 100 for morel-rf, 20 for missforest.
    max_depth
        morel-rf, missforest: the greatest depth of a tree.
    leaf_size
        morel-rf, missforest: the fewest CpGs in a leaf.
    min_r2
        Leave a CpG's gaps empty if its r2 is lower: how well filled values follow the differences between samples.
    bridge
        Correct the clocks for each platform's offsets, where samples ran on two platforms.
    baseline_platform
        The platform onto whose scale the others are brought. Default: the one most like the 450K array.
    offsets
        The offsets.npz of an earlier run, to correct a batch with no bridge samples.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    Result
        The filled matrix, with each cell's source and error.

    Examples
    --------
    >>> methylfill.sporadic("betas.tsv", method="knn").betas
    """

def morel(
    data: Data,
    *,
    output: File | None = None,
    method: Literal['boost', 'osmi', 'osmi-island', 'morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] = 'morel-rf',
    sporadic_method: Literal['boost', 'osmi', 'osmi-island', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] | None = None,
    reference: Text = 'atlas',
    max_error: float | None = None,
    self_check: bool = True,
    seed: int = 0,
    ignore_strand: bool = False,
    fill_value: float = 0.5,
    axis: Literal['cpg', 'sample'] | None = None,
    window_size: int = 5,
    neighbours: int | None = None,
    max_distance: int = 100,
    same_region: bool = False,
    training_cpgs: int | None = None,
    max_iterations: int | None = None,
    tolerance: float = 0.001,
    rank: int | None = None,
    shrinkage: float | None = None,
    trees: int | None = None,
    max_depth: int = 30,
    leaf_size: int = 5,
    svr_cost: float = 1.0,
    svr_margin: float = 0.0,
    epochs: int = 100,
    batch_size: int = 256,
    save_model: File | None = None,
    model: File | None = None,
    min_r2: float | None = None,
    bridge: bool = True,
    baseline_platform: Text | None = None,
    offsets: File | None = None,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> Result:
    """Fill CpGs that a whole platform lacks, after any sporadic gaps.

    It does what `methylfill morel` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The matrix to write. Its extension names the format; only .h5ad holds every layer.
    method
        How to fill gaps. Kinds of gap that the method does not suit go to boost; see `methylfill methods`.
    sporadic_method
        Another method for the sporadic gaps: those at CpGs that the sample's own platform has. Default: --method,
        or buck before a MOREL method.
    reference
        For CpGs that no sample has: 'atlas', a panel or matrix file to join it, 'blood' or 'none'.
    max_error
        Leave a cell empty if its standard error is larger.
    self_check
        Estimate a method's error by hiding some measured values and filling them. boost always does so.
    seed
        Seed of every random choice.
    ignore_strand
        osmi, osmi-island: take the nearest CpG on either strand.
    fill_value
        constant: the beta value to put in every gap.
    axis
        mean, median, min, max, ffill, bfill, random, window: use the values of the same CpG or of the same sample.
        Default: sample for window, cpg for the others.
    window_size
        window: how many values it spans, the gap included.
    neighbours
        The knn methods: how many neighbours to average. Default: 5 for morel-knn, 10 for cpg-knn, 2 on each side
        for genomic-knn, and chosen from the data for the others.
    max_distance
        genomic-knn: the farthest neighbour, in base pairs.
    same_region
        genomic-knn: use only neighbours in the same island, shore, shelf or open sea.
    training_cpgs
        Methods that fit a model: the most CpGs to fit it on. Default: set by method and size.
    max_iterations
        Methods that iterate: the most rounds. Default: 2 for missforest, 10 for iterative, 30 for the others.
    tolerance
        Methods that iterate: stop when a round moves the filled values by less (RMS).
    rank
        svd, softimpute, mf: the most factors to keep. Default: 32 for mf, else chosen from the data.
    shrinkage
        softimpute, mf: the penalty, as a share of the largest singular value. Default: chosen from the data.
    trees
        Trees in a forest. Default: 100 for morel-rf, 20 for missforest.
    max_depth
        morel-rf, missforest: the greatest depth of a tree.
    leaf_size
        morel-rf, missforest: the fewest CpGs in a leaf.
    svr_cost
        morel-svr: the cost of errors, C.
    svr_margin
        morel-svr: errors below this are free (epsilon).
    epochs
        morel-dnn: the most passes over the training CpGs.
    batch_size
        morel-dnn: CpGs in each training step.
    save_model
        morel-dnn: write the trained networks to this file.
    model
        morel-dnn: apply networks from --save-model to the same samples; no training.
    min_r2
        Leave a CpG's gaps empty if its r2 is lower: how well filled values follow the differences between samples.
    bridge
        Correct the clocks for each platform's offsets, where samples ran on two platforms.
    baseline_platform
        The platform onto whose scale the others are brought. Default: the one most like the 450K array.
    offsets
        The offsets.npz of an earlier run, to correct a batch with no bridge samples.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    Result
        The filled matrix, with each cell's source and error.

    Examples
    --------
    >>> methylfill.morel(["450k.tsv", "epic.tsv"], trees=200).betas
    """

def osmi(
    data: Data,
    *,
    output: File | None = None,
    method: Literal['boost', 'osmi', 'osmi-island', 'morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] = 'osmi',
    sporadic_method: Literal['boost', 'osmi', 'osmi-island', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] | None = None,
    reference: Text = 'atlas',
    max_error: float | None = None,
    denoise: bool = False,
    self_check: bool = True,
    seed: int = 0,
    ignore_strand: bool = False,
    fill_value: float = 0.5,
    axis: Literal['cpg', 'sample'] | None = None,
    window_size: int = 5,
    neighbours: int | None = None,
    max_distance: int = 100,
    same_region: bool = False,
    training_cpgs: int | None = None,
    max_iterations: int | None = None,
    tolerance: float = 0.001,
    rank: int | None = None,
    shrinkage: float | None = None,
    trees: int | None = None,
    max_depth: int = 30,
    leaf_size: int = 5,
    svr_cost: float = 1.0,
    svr_margin: float = 0.0,
    epochs: int = 100,
    batch_size: int = 256,
    save_model: File | None = None,
    model: File | None = None,
    min_r2: float | None = None,
    each_alone: bool = False,
    bridge: bool = True,
    baseline_platform: Text | None = None,
    offsets: File | None = None,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> Result:
    """Fill the gaps still open, from each sample's neighbouring CpGs.

    It does what `methylfill osmi` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The matrix to write. Its extension names the format; only .h5ad holds every layer.
    method
        How to fill gaps. Kinds of gap that the method does not suit go to boost; see `methylfill methods`.
    sporadic_method
        Another method for the sporadic gaps: those at CpGs that the sample's own platform has. Default: --method,
        or buck before a MOREL method.
    reference
        For CpGs that no sample has: 'atlas', a panel or matrix file to join it, 'blood' or 'none'.
    max_error
        Leave a cell empty if its standard error is larger.
    denoise
        Sequencing: replace measured values by their best estimates too, marked as such.
    self_check
        Estimate a method's error by hiding some measured values and filling them. boost always does so.
    seed
        Seed of every random choice.
    ignore_strand
        osmi, osmi-island: take the nearest CpG on either strand.
    fill_value
        constant: the beta value to put in every gap.
    axis
        mean, median, min, max, ffill, bfill, random, window: use the values of the same CpG or of the same sample.
        Default: sample for window, cpg for the others.
    window_size
        window: how many values it spans, the gap included.
    neighbours
        The knn methods: how many neighbours to average. Default: 5 for morel-knn, 10 for cpg-knn, 2 on each side
        for genomic-knn, and chosen from the data for the others.
    max_distance
        genomic-knn: the farthest neighbour, in base pairs.
    same_region
        genomic-knn: use only neighbours in the same island, shore, shelf or open sea.
    training_cpgs
        Methods that fit a model: the most CpGs to fit it on. Default: set by method and size.
    max_iterations
        Methods that iterate: the most rounds. Default: 2 for missforest, 10 for iterative, 30 for the others.
    tolerance
        Methods that iterate: stop when a round moves the filled values by less (RMS).
    rank
        svd, softimpute, mf: the most factors to keep. Default: 32 for mf, else chosen from the data.
    shrinkage
        softimpute, mf: the penalty, as a share of the largest singular value. Default: chosen from the data.
    trees
        Trees in a forest. Default: 100 for morel-rf, 20 for missforest.
    max_depth
        morel-rf, missforest: the greatest depth of a tree.
    leaf_size
        morel-rf, missforest: the fewest CpGs in a leaf.
    svr_cost
        morel-svr: the cost of errors, C.
    svr_margin
        morel-svr: errors below this are free (epsilon).
    epochs
        morel-dnn: the most passes over the training CpGs.
    batch_size
        morel-dnn: CpGs in each training step.
    save_model
        morel-dnn: write the trained networks to this file.
    model
        morel-dnn: apply networks from --save-model to the same samples; no training.
    min_r2
        Leave a CpG's gaps empty if its r2 is lower: how well filled values follow the differences between samples.
    each_alone
        Treat each sample as if it came alone, so that its results are the same in any batch. This is slower, and
        less accurate than learning from the other samples.
    bridge
        Correct the clocks for each platform's offsets, where samples ran on two platforms.
    baseline_platform
        The platform onto whose scale the others are brought. Default: the one most like the 450K array.
    offsets
        The offsets.npz of an earlier run, to correct a batch with no bridge samples.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    Result
        The filled matrix, with each cell's source and error.

    Examples
    --------
    >>> methylfill.osmi("one_sample.csv", target="epic").betas
    """

def cells(
    data: Data,
    *,
    output: File | None = None,
    cell_reference: Text = 'auto',
    each_alone: bool = False,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> pd.DataFrame:
    """Estimate the fractions of blood cell types, or of the cell types in your own reference.

    It does what `methylfill cells` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The table to write, such as cells.tsv.
    cell_reference
        The cell types to estimate: 'auto' for six types in the samples that are blood, 'blood6' or 'blood12' in
        every sample, 'none', or a table with a row per marker CpG and a column of betas per cell type.
    each_alone
        Treat each sample as if it came alone, so that its results are the same in any batch. This is slower, and
        less accurate than learning from the other samples.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    pd.DataFrame
        Each sample's cell fractions, with intervals and a measure of fit.

    Examples
    --------
    >>> cells = methylfill.cells("betas.tsv", cell_reference="blood12")
    """

def associate(
    data: Data,
    *,
    output: File | None = None,
    trait: Text | None = None,
    covariates: Text | None = None,
    scale: Literal['beta', 'm'] = 'beta',
    baseline: Text | None = None,
    categorical: Text | None = None,
    person: Text | None = None,
    adjust_platform: bool = True,
    cell_reference: Text = 'auto',
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> pd.DataFrame:
    """Test each CpG against a trait, in a way that stays valid whatever is missing or was filled.

    It does what `methylfill associate` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The table to write, such as cpg_tests.tsv.
    trait
        The column of the sample sheet to test each CpG against: numbers or levels.
    covariates
        Columns of the sample sheet to adjust for, comma-separated. 'cells' adds the estimated cell fractions.
    scale
        Test betas, or M-values.
    baseline
        The trait's level that the others are compared with. Default: one named like control, or the first.
    categorical
        Columns whose numbers name levels, such as study sites, comma-separated.
    person
        The column that says which samples are of one person, or 'none' to take every sample as independent.
        Default: any column named like person, subject, donor or pair, and the duplicates that QC finds.
    adjust_platform
        Adjust for the platform, as for a covariate.
    cell_reference
        The cell types to estimate: 'auto' for six types in the samples that are blood, 'blood6' or 'blood12' in
        every sample, 'none', or a table with a row per marker CpG and a column of betas per cell type.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    pd.DataFrame
        A test of each CpG against the trait.

    Examples
    --------
    >>> methylfill.associate("betas.tsv", samples="samples.csv", trait="group", covariates=["age", "sex"])
    """

def clocks(
    data: Data,
    *,
    output: File | None = None,
    ages: File | None = None,
    clocks: Text = 'auto',
    tissue: Literal['blood', 'buccal', 'cord-blood', 'cortex', 'liver', 'other', 'placenta', 'saliva', 'skin'] | None = None,
    species: Text | None = None,
    coefficients: File | None = None,
    min_measured: float = 0.7,
    bmiq: bool = True,
    score_failed: bool = False,
    cell_reference: Text = 'auto',
    method: Literal['boost', 'osmi', 'osmi-island', 'morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] = 'boost',
    sporadic_method: Literal['boost', 'osmi', 'osmi-island', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] | None = None,
    reference: Text = 'atlas',
    seed: int = 0,
    ignore_strand: bool = False,
    fill_value: float = 0.5,
    axis: Literal['cpg', 'sample'] | None = None,
    window_size: int = 5,
    neighbours: int | None = None,
    max_distance: int = 100,
    same_region: bool = False,
    training_cpgs: int | None = None,
    max_iterations: int | None = None,
    tolerance: float = 0.001,
    rank: int | None = None,
    shrinkage: float | None = None,
    trees: int | None = None,
    max_depth: int = 30,
    leaf_size: int = 5,
    svr_cost: float = 1.0,
    svr_margin: float = 0.0,
    epochs: int = 100,
    batch_size: int = 256,
    save_model: File | None = None,
    model: File | None = None,
    each_alone: bool = False,
    bridge: bool = True,
    baseline_platform: Text | None = None,
    offsets: File | None = None,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> pd.DataFrame:
    """Score epigenetic clocks, filling the CpGs that they lack.

    It does what `methylfill clocks` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The table to write, such as clocks.tsv.
    ages
        A folder for the study tables: age acceleration if the sample sheet has ages, and change if it has visits.
    clocks
        Clocks to score: 'auto' for those that suit the tissue and species, 'all', 'none', or names, comma-
        separated. See `methylfill clocks --list`.
    tissue
        The samples' tissue. Default: the sheet's tissue column, or else what the data show.
    species
        The samples' species: human, mouse, or a Latin name. Default: the sheet's species column, or else what the
        probes or the genome show.
    coefficients
        Also score your own clock: a table of probe_id and weight. Rows may also be intercept, age and female.
    min_measured
        A sample gets no score if less than this share of a clock's CpGs was measured.
    bmiq
        Normalise with BMIQ for the clocks that were published with it: horvath2013, knight and altumage.
    score_failed
        Also score the arrays that quality control finds failed or flat.
    cell_reference
        The cell types to estimate: 'auto' for six types in the samples that are blood, 'blood6' or 'blood12' in
        every sample, 'none', or a table with a row per marker CpG and a column of betas per cell type.
    method
        How to fill gaps. Kinds of gap that the method does not suit go to boost; see `methylfill methods`.
    sporadic_method
        Another method for the sporadic gaps: those at CpGs that the sample's own platform has. Default: --method,
        or buck before a MOREL method.
    reference
        For CpGs that no sample has: 'atlas', a panel or matrix file to join it, 'blood' or 'none'.
    seed
        Seed of every random choice.
    ignore_strand
        osmi, osmi-island: take the nearest CpG on either strand.
    fill_value
        constant: the beta value to put in every gap.
    axis
        mean, median, min, max, ffill, bfill, random, window: use the values of the same CpG or of the same sample.
        Default: sample for window, cpg for the others.
    window_size
        window: how many values it spans, the gap included.
    neighbours
        The knn methods: how many neighbours to average. Default: 5 for morel-knn, 10 for cpg-knn, 2 on each side
        for genomic-knn, and chosen from the data for the others.
    max_distance
        genomic-knn: the farthest neighbour, in base pairs.
    same_region
        genomic-knn: use only neighbours in the same island, shore, shelf or open sea.
    training_cpgs
        Methods that fit a model: the most CpGs to fit it on. Default: set by method and size.
    max_iterations
        Methods that iterate: the most rounds. Default: 2 for missforest, 10 for iterative, 30 for the others.
    tolerance
        Methods that iterate: stop when a round moves the filled values by less (RMS).
    rank
        svd, softimpute, mf: the most factors to keep. Default: 32 for mf, else chosen from the data.
    shrinkage
        softimpute, mf: the penalty, as a share of the largest singular value. Default: chosen from the data.
    trees
        Trees in a forest. Default: 100 for morel-rf, 20 for missforest.
    max_depth
        morel-rf, missforest: the greatest depth of a tree.
    leaf_size
        morel-rf, missforest: the fewest CpGs in a leaf.
    svr_cost
        morel-svr: the cost of errors, C.
    svr_margin
        morel-svr: errors below this are free (epsilon).
    epochs
        morel-dnn: the most passes over the training CpGs.
    batch_size
        morel-dnn: CpGs in each training step.
    save_model
        morel-dnn: write the trained networks to this file.
    model
        morel-dnn: apply networks from --save-model to the same samples; no training.
    each_alone
        Treat each sample as if it came alone, so that its results are the same in any batch. This is slower, and
        less accurate than learning from the other samples.
    bridge
        Correct the clocks for each platform's offsets, where samples ran on two platforms.
    baseline_platform
        The platform onto whose scale the others are brought. Default: the one most like the 450K array.
    offsets
        The offsets.npz of an earlier run, to correct a batch with no bridge samples.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    pd.DataFrame
        A row per sample and clock, with its interval.

    Examples
    --------
    >>> methylfill.clocks("betas.tsv", clocks=["horvath2013", "phenoage"])
    """

@type_check_only
class QcOutputs(Outputs):
    sheet: pd.DataFrame
    """The sample sheet, with each sample's platform."""
    gap_kinds: pd.DataFrame
    """The number of cells of each kind."""
    sample_qc: pd.DataFrame
    """Each sample's gaps, sex and flags."""
    cpg_qc: pd.DataFrame
    """Each CpG's gaps."""
    groups: pd.DataFrame
    """Each platform's samples, CpGs and gaps."""
    overlap: pd.DataFrame
    """The CpGs that each pair of platforms shares."""
    densities: pd.DataFrame
    """The density of each sample's betas."""
    associations: pd.DataFrame
    """Tests of the gaps against the columns of the sheet."""
    warnings: pd.DataFrame
    """Warnings and notes."""
    platform_shift: pd.DataFrame
    """How far each platform is shifted, in betas and in clocks."""
    identity: pd.DataFrame
    """Samples that are said to be of one person, or that look it."""

def qc(
    data: Data,
    *,
    output: File | None = None,
    bridge: bool = True,
    baseline_platform: Text | None = None,
    offsets: File | None = None,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> QcOutputs:
    """Count the gaps, find platforms, their shifts and failed samples, and check the sample sheet.

    It does what `methylfill qc` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The folder to write the tables into.
    bridge
        Correct the clocks for each platform's offsets, where samples ran on two platforms.
    baseline_platform
        The platform onto whose scale the others are brought. Default: the one most like the 450K array.
    offsets
        The offsets.npz of an earlier run, to correct a batch with no bridge samples.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    .sheet : pd.DataFrame
        The sample sheet, with each sample's platform.
    .gap_kinds : pd.DataFrame
        The number of cells of each kind.
    .sample_qc : pd.DataFrame
        Each sample's gaps, sex and flags.
    .cpg_qc : pd.DataFrame
        Each CpG's gaps.
    .groups : pd.DataFrame
        Each platform's samples, CpGs and gaps.
    .overlap : pd.DataFrame
        The CpGs that each pair of platforms shares.
    .densities : pd.DataFrame
        The density of each sample's betas.
    .associations : pd.DataFrame
        Tests of the gaps against the columns of the sheet.
    .warnings : pd.DataFrame
        Warnings and notes.
    .platform_shift : pd.DataFrame
        How far each platform is shifted, in betas and in clocks.
    .identity : pd.DataFrame
        Samples that are said to be of one person, or that look it.

    Examples
    --------
    >>> methylfill.qc("betas.tsv", samples="samples.csv").sample_qc
    """

@type_check_only
class ReportOutputs(Outputs):
    html: str
    """The report: one page, with no script and no network use."""
    summary: pd.DataFrame
    """The warnings and headline figures."""

def report(
    data: Data,
    *,
    output: File | None = None,
    save_summary: File | None = None,
    save_multiqc: File | None = None,
    clock_scores: File | None = None,
    cpg_tests: File | None = None,
    cell_reference: Text = 'auto',
    bridge: bool = True,
    baseline_platform: Text | None = None,
    offsets: File | None = None,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> ReportOutputs:
    """Write a self-contained page on a matrix, filled or not.

    It does what `methylfill report` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The HTML page to write.
    save_summary
        Also write the summary and the warnings to this table.
    save_multiqc
        Also write MultiQC custom content into this folder.
    clock_scores
        The table that `methylfill clocks` wrote, to show in the report.
    cpg_tests
        The table that `methylfill associate` wrote, to show in the report.
    cell_reference
        The cell types to estimate: 'auto' for six types in the samples that are blood, 'blood6' or 'blood12' in
        every sample, 'none', or a table with a row per marker CpG and a column of betas per cell type.
    bridge
        Correct the clocks for each platform's offsets, where samples ran on two platforms.
    baseline_platform
        The platform onto whose scale the others are brought. Default: the one most like the 450K array.
    offsets
        The offsets.npz of an earlier run, to correct a batch with no bridge samples.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    .html : str
        The report: one page, with no script and no network use.
    .summary : pd.DataFrame
        The warnings and headline figures.

    Examples
    --------
    >>> methylfill.report("filled.h5ad", clock_scores="clocks.tsv", output="report.html")
    """

@type_check_only
class EvaluateOutputs(Outputs):
    ranking: pd.DataFrame
    """Each method's errors, time and memory, best first."""
    breakdown: pd.DataFrame
    """The errors by kind of CpG."""
    components: pd.DataFrame
    """How well the principal components are kept."""
    clocks: pd.DataFrame
    """How far each method moves the clocks."""
    clock_scores: pd.DataFrame
    """Each sample's clock scores with true and with filled values."""
    reliability: pd.DataFrame
    """Each method's residual variance in a one-factor model of the scores."""
    reliability_differences: pd.DataFrame
    """The differences between those variances."""

def evaluate(
    data: Data,
    *,
    outdir: File | None = None,
    methods: Text | None = None,
    protocols: Text = 'gaps',
    rank_by: Literal['mae', 'rmse', 'rae', 'r2'] = 'mae',
    hide: float = 0.1,
    block_shares: Text = '0.1,0.3,0.5',
    grid_samples: Text = '1,2,5,10,50,100,500,1000,1500',
    grid_cpgs: Text = '400,1000,3000,5000',
    densities: Text = '1,0.5,0.25,0.1',
    keep_cpgs: File | None = None,
    single_samples: int = 3,
    repeats: int = 1,
    split_column: Text | None = None,
    compare_column: Text | None = None,
    complete_truth: bool = False,
    equal_loadings: bool = False,
    correlated_methods: Text | None = None,
    max_cells: int = 2000000,
    method: Literal['boost', 'osmi', 'osmi-island', 'morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] = 'boost',
    sporadic_method: Literal['boost', 'osmi', 'osmi-island', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] | None = None,
    reference: Text = 'atlas',
    denoise: bool = False,
    seed: int = 0,
    ignore_strand: bool = False,
    fill_value: float = 0.5,
    axis: Literal['cpg', 'sample'] | None = None,
    window_size: int = 5,
    neighbours: int | None = None,
    max_distance: int = 100,
    same_region: bool = False,
    training_cpgs: int | None = None,
    max_iterations: int | None = None,
    tolerance: float = 0.001,
    rank: int | None = None,
    shrinkage: float | None = None,
    trees: int | None = None,
    max_depth: int = 30,
    leaf_size: int = 5,
    svr_cost: float = 1.0,
    svr_margin: float = 0.0,
    epochs: int = 100,
    batch_size: int = 256,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> EvaluateOutputs:
    """Hide measured values, and rank methods by how well they restore them.

    It does what `methylfill evaluate` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    outdir
        A folder to write the tables into.
    methods
        Methods to rank, or 'all'. Default: boost and the usual ones for each gap.
    protocols
        How to hide values, or 'all': gaps (like your own), random (scattered cells), blocks (CpGs in half the
        samples), single (one sample at a time), grid (by numbers of samples and CpGs), density (thinned arrays),
        platform (the CpGs that are not in --keep-cpgs).
    rank_by
        The measure that orders the methods.
    hide
        Share of the measured values to hide.
    block_shares
        Shares of the CpGs that the blocks protocol hides.
    grid_samples
        Numbers of samples for the grid protocol.
    grid_cpgs
        Numbers of CpGs for the grid protocol.
    densities
        Shares of the CpGs that the density protocol keeps.
    keep_cpgs
        For the platform protocol: a list of the CpGs of the platform to imitate.
    single_samples
        Samples that the single and density protocols try.
    repeats
        Times to repeat each experiment, hiding other values.
    split_column
        Hide blocks in one group of this sheet column, and not in a random half of the samples.
    compare_column
        Sheet column whose groups define differentially methylated CpGs. Default: group, if there is one.
    complete_truth
        Evaluate on the complete cases only, as the OSMI paper does.
    equal_loadings
        Reliability model: fit one loading for all methods, and not one each.
    correlated_methods
        Reliability model: pairs of methods whose errors may covary, such as knn+buck,osmi+cpg-knn.
    max_cells
        Larger matrices are cut down to about this many cells.
    method
        How to fill gaps. Kinds of gap that the method does not suit go to boost; see `methylfill methods`.
    sporadic_method
        Another method for the sporadic gaps: those at CpGs that the sample's own platform has. Default: --method,
        or buck before a MOREL method.
    reference
        For CpGs that no sample has: 'atlas', a panel or matrix file to join it, 'blood' or 'none'.
    denoise
        Sequencing: replace measured values by their best estimates too, marked as such.
    seed
        Seed of every random choice.
    ignore_strand
        osmi, osmi-island: take the nearest CpG on either strand.
    fill_value
        constant: the beta value to put in every gap.
    axis
        mean, median, min, max, ffill, bfill, random, window: use the values of the same CpG or of the same sample.
        Default: sample for window, cpg for the others.
    window_size
        window: how many values it spans, the gap included.
    neighbours
        The knn methods: how many neighbours to average. Default: 5 for morel-knn, 10 for cpg-knn, 2 on each side
        for genomic-knn, and chosen from the data for the others.
    max_distance
        genomic-knn: the farthest neighbour, in base pairs.
    same_region
        genomic-knn: use only neighbours in the same island, shore, shelf or open sea.
    training_cpgs
        Methods that fit a model: the most CpGs to fit it on. Default: set by method and size.
    max_iterations
        Methods that iterate: the most rounds. Default: 2 for missforest, 10 for iterative, 30 for the others.
    tolerance
        Methods that iterate: stop when a round moves the filled values by less (RMS).
    rank
        svd, softimpute, mf: the most factors to keep. Default: 32 for mf, else chosen from the data.
    shrinkage
        softimpute, mf: the penalty, as a share of the largest singular value. Default: chosen from the data.
    trees
        Trees in a forest. Default: 100 for morel-rf, 20 for missforest.
    max_depth
        morel-rf, missforest: the greatest depth of a tree.
    leaf_size
        morel-rf, missforest: the fewest CpGs in a leaf.
    svr_cost
        morel-svr: the cost of errors, C.
    svr_margin
        morel-svr: errors below this are free (epsilon).
    epochs
        morel-dnn: the most passes over the training CpGs.
    batch_size
        morel-dnn: CpGs in each training step.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    .ranking : pd.DataFrame
        Each method's errors, time and memory, best first.
    .breakdown : pd.DataFrame
        The errors by kind of CpG.
    .components : pd.DataFrame
        How well the principal components are kept.
    .clocks : pd.DataFrame
        How far each method moves the clocks.
    .clock_scores : pd.DataFrame
        Each sample's clock scores with true and with filled values.
    .reliability : pd.DataFrame
        Each method's residual variance in a one-factor model of the scores.
    .reliability_differences : pd.DataFrame
        The differences between those variances.

    Examples
    --------
    >>> methylfill.evaluate("betas.tsv", methods=["boost", "knn"]).ranking
    """

def read(
    data: Data,
    *,
    output: File | None = None,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> Result:
    """Read any supported files, and merge them into one matrix.

    It does what `methylfill import` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The matrix to write. Its extension names the format; only .h5ad holds every layer.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    Result
        The inputs as one matrix.

    Examples
    --------
    >>> methylfill.read(["450k.tsv", "epic.tsv"], samples="samples.csv").betas
    """

def export(
    data: Data,
    *,
    output: File,
    layer: Literal['betas', 'measured', 'harmonised', 'source', 'error', 'lower', 'upper'] = 'betas',
    scale: Literal['beta', 'm'] = 'beta',
    baseline_platform: Text | None = None,
    offsets: File | None = None,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> None:
    """Write one layer of a result as a table: its values, only the measured ones, or their errors.

    It does what `methylfill export` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The file to write. Its extension names the format.
    layer
        What to write: the values; only the measured ones; the values corrected through bridge samples; where each
        came from; the standard error of filled ones; or an end of their 90% interval.
    scale
        Write betas or M-values.
    baseline_platform
        The platform onto whose scale the others are brought. Default: the one most like the 450K array.
    offsets
        The offsets.npz of an earlier run, to correct a batch with no bridge samples.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Examples
    --------
    >>> methylfill.export("filled.h5ad", layer="error", output="error.tsv.gz")
    """

def annotate(
    data: Data,
    *,
    output: File,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> None:
    """Write each CpG's position and island, as a table that --annotation takes.

    It does what `methylfill annotate` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The table to write, or an .h5ad for the matrix with it.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Examples
    --------
    >>> methylfill.annotate("betas.tsv", genome="hg38", output="annotation.tsv")
    """

def annotation_fetch(
    data: File | Sequence[File] = (),
    *,
    output: File | None = None,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> None:
    """Download the annotation that some platforms or data files need, for later runs without a network.

    It does what `methylfill annotation fetch` does.

    Parameters
    ----------
    data
        Data files, or any of: 27k, 450k, epicv1, epicv2, msa, mm285, mammal40. Default: all of those.
    output
        The folder to prepare for --annotation-dir. Default: the cache.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Examples
    --------
    >>> methylfill.annotation_fetch(["450k", "epic"], output="annotation")
    """

def simulate(
    *,
    outdir: File,
    design: Literal['cohort', 'visits', 'reads'] = 'cohort',
    n_samples: int = 24,
    n_cpgs: int = 10000,
    n_platforms: int = 2,
    n_groups: int = 2,
    sporadic_rate: float = 0.02,
    block_rate: float = 0.2,
    unshared_rate: float = 0.02,
    mean_depth: float = 3.0,
    ids: Literal['probes', 'positions'] = 'probes',
    format: Text = 'tsv',
    per_platform: bool = False,
    truth: bool = True,
    annotation_table: bool = True,
    seed: int = 0,
    threads: int | None = None,
) -> None:
    """Invent a cohort with gaps, for tests and timing.

    It does what `methylfill simulate` does.

    Parameters
    ----------
    outdir
        The folder to write into.
    design
        What to invent: a cohort on arrays, two visits on two arrays with bridge samples, or sequencing calls.
    n_samples
        Number of samples.
    n_cpgs
        Number of CpGs.
    n_platforms
        Number of platforms; at most one per sample is used.
    n_groups
        Number of biological groups, spread evenly over the platforms.
    sporadic_rate
        Share of the cells that fail at random.
    block_rate
        Share of the CpGs that only some platforms have.
    unshared_rate
        Share of the CpGs that no sample has.
    mean_depth
        With --design reads, the mean number of reads at a CpG.
    ids
        Name CpGs as array probes or as chr:pos.
    format
        Extension of the matrices, such as tsv, tsv.gz, csv, parquet or h5ad.
    per_platform
        Write one betas file per platform, with only that platform's CpGs.
    truth
        Also write the matrix without gaps.
    annotation_table
        Also write the invented positions and islands.
    seed
        Seed of every random choice.
    threads
        Most threads to use. Default: every available core.

    Examples
    --------
    >>> methylfill.simulate(outdir="cohort", n_samples=48, n_cpgs=20_000)
    """

def reference_build(
    data: Data,
    *,
    output: File | None = None,
    donors: int = 64,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> Result:
    """Make a panel for --reference from your own cohort.

    It does what `methylfill reference build` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The panel to write, ending in .h5ad.
    donors
        Most samples to keep in the panel.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    Result
        A panel for --reference.

    Examples
    --------
    >>> methylfill.reference_build("cohort.tsv", donors=32, output="panel.h5ad")
    """

def shard_split(
    data: Data,
    *,
    output: File,
    shards: int,
    method: Literal['boost', 'osmi', 'osmi-island', 'morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] = 'boost',
    sporadic_method: Literal['boost', 'osmi', 'osmi-island', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] | None = None,
    reference: Text = 'atlas',
    max_error: float | None = None,
    denoise: bool = False,
    self_check: bool = True,
    seed: int = 0,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> None:
    """Fit boost once, and cut the matrix into shards.

    It does what `methylfill shard split` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The folder for the model and the shards.
    shards
        Into how many stretches to cut the genome.
    method
        How to fill gaps. Kinds of gap that the method does not suit go to boost; see `methylfill methods`.
    sporadic_method
        Another method for the sporadic gaps: those at CpGs that the sample's own platform has. Default: --method,
        or buck before a MOREL method.
    reference
        For CpGs that no sample has: 'atlas', a panel or matrix file to join it, 'blood' or 'none'.
    max_error
        Leave a cell empty if its standard error is larger.
    denoise
        Sequencing: replace measured values by their best estimates too, marked as such.
    self_check
        Estimate a method's error by hiding some measured values and filling them. boost always does so.
    seed
        Seed of every random choice.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Examples
    --------
    >>> methylfill.shard_split("betas.h5ad", shards=8, output="shards")
    """

def shard_fill(
    data: File,
    *,
    output: File,
    model: File,
    threads: int | None = None,
) -> None:
    """Fill one shard.

    It does what `methylfill shard fill` does.

    Parameters
    ----------
    data
        One shard from `methylfill shard split`.
    output
        The file to write, named like part-*.npz.
    model
        The model.npz of the same split.
    threads
        Most threads to use. Default: every available core.

    Examples
    --------
    >>> methylfill.shard_fill("shards/shard-0001.npz", model="shards/model.npz", output="shards/part-0001.npz")
    """

def shard_gather(
    data: Data,
    *,
    output: File | None = None,
    parts: File,
    method: Literal['boost', 'osmi', 'osmi-island', 'morel-rf', 'morel-knn', 'morel-svr', 'morel-dnn', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] = 'boost',
    sporadic_method: Literal['boost', 'osmi', 'osmi-island', 'mean', 'median', 'min', 'max', 'ffill', 'bfill', 'random', 'constant', 'window', 'genomic-knn', 'knn', 'fknn', 'ref-knn', 'cpg-knn', 'em', 'buck', 'iterative', 'missforest', 'softimpute', 'svd', 'nnm', 'mf', 'methylimp'] | None = None,
    reference: Text = 'atlas',
    max_error: float | None = None,
    denoise: bool = False,
    self_check: bool = True,
    seed: int = 0,
    min_r2: float | None = None,
    max_sample_missing: float | None = None,
    max_cpg_missing: float | None = None,
    complete_cases: bool = False,
    samples: Table | None = None,
    ignore_extra_samples: bool = False,
    values: Literal['beta', 'm', 'percent'] = 'beta',
    samples_in: Literal['auto', 'columns', 'rows'] = 'auto',
    zeros: Literal['auto', 'missing', 'measured'] = 'auto',
    detection_p: float | None = None,
    detection_p_values: File | None = None,
    filled_as_measured: bool = False,
    min_depth: int = 5,
    coordinates: Literal['auto', 'zero-based', 'one-based'] = 'auto',
    fasta: File | None = None,
    names: File | None = None,
    annotation: File | None = None,
    islands: File | None = None,
    genome: Literal['hg19', 'hg38', 'mm10', 'mm39', 'GRCh37', 'GRCh38', 'GRCm38', 'GRCm39'] | None = None,
    target: Text | None = None,
    probes_only: bool = False,
    annotation_dir: File | None = None,
    mirror: Text | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> Result:
    """Put the filled shards into the matrix. Give the inputs and options of the split.

    It does what `methylfill shard gather` does.

    Parameters
    ----------
    data
        A path, DataFrame, AnnData or Result, or a list of them to merge.
    output
        The matrix to write. Its extension names the format; only .h5ad holds every layer.
    parts
        The folder with model.npz and every part-*.npz.
    method
        How to fill gaps. Kinds of gap that the method does not suit go to boost; see `methylfill methods`.
    sporadic_method
        Another method for the sporadic gaps: those at CpGs that the sample's own platform has. Default: --method,
        or buck before a MOREL method.
    reference
        For CpGs that no sample has: 'atlas', a panel or matrix file to join it, 'blood' or 'none'.
    max_error
        Leave a cell empty if its standard error is larger.
    denoise
        Sequencing: replace measured values by their best estimates too, marked as such.
    self_check
        Estimate a method's error by hiding some measured values and filling them. boost always does so.
    seed
        Seed of every random choice.
    min_r2
        Leave a CpG's gaps empty if its r2 is lower: how well filled values follow the differences between samples.
    max_sample_missing
        Drop a sample that lacks more than this share (0 to 1) of the CpGs that its own platform has.
    max_cpg_missing
        Drop a CpG that is missing in more than this share (0 to 1) of all samples.
    complete_cases
        Drop the emptiest samples and CpGs in turn until no gap is left.
    samples
        The sample sheet: a table with sample_id, and any of platform, age, sex, tissue, person and visit.
    ignore_extra_samples
        Allow the sample sheet to list samples that the data do not have.
    values
        What a matrix holds. M-values and percentages are converted to betas.
    samples_in
        Whether a matrix has a column or a row for each sample. With auto, the CpG names tell.
    zeros
        What exact zeros in an array's matrix are. With auto they are values, unless they look like gaps: then the
        file is refused.
    detection_p
        A value with a larger detection p-value is missing. By default 0.01, or 0.05 for pOOBAH's p-values.
    detection_p_values
        Detection p-values as a matrix of their own, such as that of minfi's detectionP.
    filled_as_measured
        Read a table that methylfill filled as if every value in it were measured.
    min_depth
        Sequencing: a site with fewer reads, on both strands together, is missing.
    coordinates
        Sequencing: how files count positions where their layout leaves it open. MethylDackel, Biscuit and Bismark
        with --zero_based are zero-based; Bismark's merged CpGs are one-based.
    fasta
        Sequencing: the genome that the reads were aligned to. It gives each call its exact strand and context.
    names
        For workflow engines: a JSON file that maps each input's path to its name, which also names a lone sample.
    annotation
        CpG positions: a table of probe_id, chrom and pos, an Illumina manifest, a Zhou-lab table or a BED file.
        Default: download them once.
    islands
        CpG islands, as UCSC's cpgIslandExt table or a BED file.
    genome
        The genome build of the positions. Needed to join sequencing data to array probes.
    target
        CpGs to add and fill: a file that lists them, or a platform (27k, 450k, epicv1, epicv2, msa, mm285,
        mammal40).
    probes_only
        When sequencing data are joined to array probes, drop the sites that are no probe.
    annotation_dir
        A folder prepared by `annotation fetch`. It is only read. Default: $METHYLFILL_ANNOTATION_DIR.
    mirror
        A web address or folder to download annotation from, in place of its makers. Default: $METHYLFILL_MIRROR.
    offline
        Never use the network. METHYLFILL_OFFLINE=1 does the same.
    threads
        Most threads to use. Default: every available core.

    Returns
    -------
    Result
        The filled matrix, with each cell's source and error.

    Examples
    --------
    >>> methylfill.shard_gather("betas.h5ad", parts="shards").write("filled.h5ad")
    """
