name: methylfill_clocks
description: Score epigenetic clocks.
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
  scores:
    - - meta:
          type: map
          description: 'The cohort, such as `[id: ''blood'']`.'
      - ${prefix}.tsv:
          type: file
          description: One row per sample and clock.
  ages:
    - - meta:
          type: map
          description: 'The cohort, such as `[id: ''blood'']`.'
      - age_*.tsv:
          type: file
          description: Age acceleration and accuracy, if the sample sheet has ages.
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
