name: methylfill_check_launch
description: Check the pipeline's parameters and its samplesheet, and list the cohorts.
keywords:
  - methylation
  - samplesheet
  - validation
tools:
  - methylfill:
      description: Fills missing DNA-methylation values and scores epigenetic clocks.
      licence:
        - MIT
input:
  - - meta:
        type: map
        description: Names the task.
    - launch:
        type: string
        description: One line of JSON, with the `settings` and the names of any `unknown` parameters.
    - samplesheet:
        type: file
        description: The samplesheet. May be empty.
output:
  plan:
    - - meta:
          type: map
          description: Names the task.
      - plan.json:
          type: file
          description: Either `cohorts` and `warnings`, or a `refusal`.
