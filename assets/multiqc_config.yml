title: methylfill
report_comment: What was missing, what was filled, and how wrong it may be. Each cohort's report.html has the details.
show_analysis_paths: false
output_fn_name: multiqc_report.html
data_dir_name: multiqc_data
