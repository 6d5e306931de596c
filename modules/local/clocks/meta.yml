# Written by `make forms` from the registry of stages. Do not edit.
name: methylfill_clocks
description: Score epigenetic clocks, filling the CpGs that they lack.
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
  scores:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}.tsv:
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
