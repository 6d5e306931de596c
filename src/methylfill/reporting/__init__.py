"""The HTML report and the run summary."""
