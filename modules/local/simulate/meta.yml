# Written by `make forms` from the registry of stages. Do not edit.
name: methylfill_simulate
description: Invent a cohort with gaps, for tests and timing.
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
  - options:
      type: list
      description: Command-line words, such as `['--samples', file('sheet.csv')]`. May be empty.
  - option_files:
      type: file
      description: The files among `options`, in their order, so that they are staged. May be empty.
output:
  cohort:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}:
        type: directory
        description: The betas with gaps and without, their sample sheet and their annotation.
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
