#!/usr/bin/env python3
"""`methylfill impute`, for the Nextflow process METHYLFILL_IMPUTE."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["impute"])
