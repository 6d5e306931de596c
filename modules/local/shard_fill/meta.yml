# Written by `make forms` from the registry of stages. Do not edit.
name: methylfill_shard_fill
description: Fill one shard.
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
      description: One shard from `methylfill shard split`.
  - model:
      type: file
      description: The model.npz of the same split.
output:
  part:
  - - meta:
        type: map
        description: 'The cohort, such as `[id: ''blood'']`.'
    - ${prefix}.npz:
        type: file
        description: The filled cells of one shard.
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
