title: methylfill
report_comment: What was missing, what was filled, and how wrong it may be. Each cohort's report.html has the details.
show_analysis_paths: false
report_section_order:
  software_versions:
    order: -1000
