# Written by `make forms` from the registry of stages. Do not edit.
name: methylfill_annotation_fetch
description: Download the annotation that some platforms or data files need, for later runs without a network.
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
  - platforms:
      type: list
      description: Names of platforms, or `all`.
  - options:
      type: list
      description: Command-line words, such as `['--samples', file('sheet.csv')]`. May be empty.
  - option_files:
      type: file
      description: The files among `options`, in their order, so that they are staged. May be empty.
output:
  folder:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}:
        type: directory
        description: The tables that --annotation-dir takes.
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
