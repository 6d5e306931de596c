name: methylfill
owner: methylfill
description: Fill missing DNA methylation values, with error bars, and score epigenetic clocks
long_description: |
  methylfill fills the gaps in array and sequencing methylation data, for one sample or thousands, on one platform or
  several. It says which values were filled and how wrong they may be, and scores epigenetic clocks.
categories:
  - Epigenetics
type: unrestricted
exclude:
  - wording.toml
  - workflows
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "Wrapper for {{ tool_name }}"
suite:
  name: suite_methylfill
  description: Fill missing DNA methylation values, with error bars, and score epigenetic clocks
  long_description: Every methylfill tool, from import to the report.
