name: methylfill_qc
description: Measure missingness, find the groups of samples, and count the gaps of each kind.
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
  tables:
    - - meta:
          type: map
          description: 'The cohort, such as `[id: ''blood'']`.'
      - ${prefix}/*:
          type: file
          description: The tables. gaps.tsv counts the gaps of each kind, and samples.tsv is a sheet for --samples.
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
