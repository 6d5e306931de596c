name: methylfill_shard_fill
description: Fill the gaps of one shard.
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
    - shard:
        type: file
        description: One shard from `shard split`.
    - model:
        type: file
        description: The model from `shard split`.
output:
  part:
    - - meta:
          type: map
          description: 'The cohort, such as `[id: ''blood'']`.'
      - ${prefix}.npz:
          type: file
          description: The filled cells of the shard.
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
