# Written by `make forms` from the registry of stages. Do not edit.
name: methylfill_evaluate
description: Hide measured values, and rank methods by how well they restore them.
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
  ranking:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/ranking.tsv:
        type: file
        description: Each method's errors, time and memory, best first.
  breakdown:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/breakdown.tsv:
        type: file
        description: The errors by kind of CpG.
  components:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/components.tsv:
        type: file
        description: How well the principal components are kept.
  clocks:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/clocks.tsv:
        type: file
        description: How far each method moves the clocks.
  clock_scores:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/clock_scores.tsv:
        type: file
        description: Each sample's clock scores with true and with filled values.
  reliability:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/reliability.tsv:
        type: file
        description: Each method's residual variance in a one-factor model of the scores.
  reliability_differences:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}/reliability_differences.tsv:
        type: file
        description: The differences between those variances.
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
