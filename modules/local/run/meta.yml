# Written by `make forms` from the registry of stages. Do not edit.
name: methylfill_run
description: 'Do everything: check quality, fill every gap, score the clocks and write a report.'
keywords:
- methylation
- imputation
- epigenetics
tools:
- methylfill:
    description: Fills missing DNA-methylation values and scores epigenetic clocks.
    licence:
    - MIT
input:
- - meta:
      type: map
      description: 'The cohort, such as `[id: ''blood'']`.'
  - inputs:
      type: file
      description: Data files or folders, merged into one matrix.
  - options:
      type: list
      description: Command-line words, such as `['--samples', file('sheet.csv')]`. May be empty.
  - option_files:
      type: file
      description: The files among `options`, in their order, so that they are staged. May be empty.
output:
  matrix:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - betas.h5ad:
        type: file
        description: The filled matrix, with each cell's source and error.
  table:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - betas.tsv.gz:
        type: file
        description: The filled betas, a row per CpG.
  cells:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - cells.tsv:
        type: file
        description: Each sample's cell fractions, with intervals and a measure of fit.
  cpg_tests:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - cpg_tests.tsv:
        type: file
        description: A test of each CpG against the trait.
  scores:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - clocks.tsv:
        type: file
        description: A row per sample and clock, with its interval.
  age_acceleration:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - age_acceleration.tsv:
        type: file
        description: Age acceleration, plain and adjusted.
  age_accuracy:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - age_accuracy.tsv:
        type: file
        description: How well each clock follows the ages.
  change:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - change.tsv:
        type: file
        description: Each person's change since the first visit.
  mean_change:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - mean_change.tsv:
        type: file
        description: The mean change between visits.
  sheet:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/samples.tsv:
        type: file
        description: The sample sheet, with each sample's platform.
  gap_kinds:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/gaps.tsv:
        type: file
        description: The number of cells of each kind.
  sample_qc:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/sample_qc.tsv:
        type: file
        description: Each sample's gaps, sex and flags.
  cpg_qc:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/cpg_qc.tsv.gz:
        type: file
        description: Each CpG's gaps.
  groups:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/groups.tsv:
        type: file
        description: Each platform's samples, CpGs and gaps.
  overlap:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/overlap.tsv:
        type: file
        description: The CpGs that each pair of platforms shares.
  densities:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/densities.tsv:
        type: file
        description: The density of each sample's betas.
  associations:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/associations.tsv:
        type: file
        description: Tests of the gaps against the columns of the sheet.
  warnings:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/warnings.tsv:
        type: file
        description: Warnings and notes.
  platform_shift:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/platform_shift.tsv:
        type: file
        description: How far each platform is shifted, in betas and in clocks.
  identity:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/identity.tsv:
        type: file
        description: Samples that are said to be of one person, or that look it.
  saved_offsets:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/offsets.npz:
        type: file
        description: The bridge's offsets, for --offsets.
  html:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - report.html:
        type: file
        description: 'The report: one page, with no script and no network use.'
  summary:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - summary.tsv:
        type: file
        description: The warnings and headline figures.
  multiqc:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - multiqc/methylfill_*_mqc.json:
        type: file
        description: Custom content for MultiQC.
  marks:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - betas.tsv.gz.marks.npz:
        type: file
        description: The table's filled cells. Keep it beside the table.
  file_list:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - .methylfill-files.json:
        type: file
        description: The list of the files that were written.
  ages:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - age_*.tsv:
        type: file
        description: Age acceleration and accuracy, if the sample sheet has ages.
  tables:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - qc/*:
        type: file
        description: The QC tables.
  versions:
  - - process:
        type: string
        description: The name of the process.
    - tool:
        type: string
        description: The name of the tool.
    - version:
        type: eval
        description: Its version. Also sent to the `versions` topic.
