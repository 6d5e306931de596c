name: multiqc
description: Gather the custom content of every cohort into one MultiQC report.
keywords:
  - methylation
  - imputation
  - epigenetics
tools:
  - multiqc:
      description: Gathers the results of many samples into one report.
      homepage: https://multiqc.info
      licence:
        - GPL-3.0-or-later
input:
  - content:
      type: file
      description: MultiQC custom content and version lists.
  - config:
      type: file
      description: MultiQC's settings.
output:
  report:
    - multiqc_report.html:
        type: file
        description: The report.
  data:
    - multiqc_data:
        type: directory
        description: The numbers behind it.
  versions:
    - - process:
          type: string
          description: The name of the process.
      - tool:
          type: string
          description: The name of the tool.
      - version:
          type: eval
          description: Its version.
