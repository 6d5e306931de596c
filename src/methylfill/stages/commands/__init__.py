"""A file for each stage, with its `STAGE`. Each imports its work when called, for a quick start."""
