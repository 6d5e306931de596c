#!/usr/bin/env python3
"""`methylfill report`, for the Nextflow process METHYLFILL_REPORT."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["report"])
