# Written by `make forms` from the registry of stages. Do not edit.
name: methylfill_cells
description: Estimate the fractions of blood cell types, or of the cell types in your own reference.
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
  cells:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}.tsv:
        type: file
        description: Each sample's cell fractions, with intervals and a measure of fit.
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
