name: methylfill_run
description: Do every stage in one task.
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
        description: Data files or folders in any format that methylfill reads, merged into one matrix.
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
          description: The filled matrix.
  table:
    - - meta:
          type: map
          description: 'The cohort, such as `[id: ''blood'']`.'
      - betas.tsv.gz:
          type: file
          description: The filled matrix as a table, unless --no-tsv is given.
  scores:
    - - meta:
          type: map
          description: 'The cohort, such as `[id: ''blood'']`.'
      - clocks.tsv:
          type: file
          description: One row per sample and clock.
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
  html:
    - - meta:
          type: map
          description: 'The cohort, such as `[id: ''blood'']`.'
      - report.html:
          type: file
          description: The report.
  summary:
    - - meta:
          type: map
          description: 'The cohort, such as `[id: ''blood'']`.'
      - summary.tsv:
          type: file
          description: The summary and the warnings.
  multiqc:
    - - meta:
          type: map
          description: 'The cohort, such as `[id: ''blood'']`.'
      - multiqc/*_mqc.json:
          type: file
          description: MultiQC custom content.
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
