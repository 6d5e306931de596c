# Written by `make forms` from the registry of stages. Do not edit.
name: methylfill_qc
description: Count the gaps, find platforms, their shifts and failed samples, and check the sample sheet.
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
  sheet:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/samples.tsv:
        type: file
        description: The sample sheet, with each sample's platform.
  gap_kinds:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/gaps.tsv:
        type: file
        description: The number of cells of each kind.
  sample_qc:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/sample_qc.tsv:
        type: file
        description: Each sample's gaps, sex and flags.
  cpg_qc:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/cpg_qc.tsv.gz:
        type: file
        description: Each CpG's gaps.
  groups:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/groups.tsv:
        type: file
        description: Each platform's samples, CpGs and gaps.
  overlap:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/overlap.tsv:
        type: file
        description: The CpGs that each pair of platforms shares.
  densities:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/densities.tsv:
        type: file
        description: The density of each sample's betas.
  associations:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/associations.tsv:
        type: file
        description: Tests of the gaps against the columns of the sheet.
  warnings:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/warnings.tsv:
        type: file
        description: Warnings and notes.
  platform_shift:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/platform_shift.tsv:
        type: file
        description: How far each platform is shifted, in betas and in clocks.
  identity:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/identity.tsv:
        type: file
        description: Samples that are said to be of one person, or that look it.
  saved_offsets:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/offsets.npz:
        type: file
        description: The bridge's offsets, for --offsets.
  tables:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/*:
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
