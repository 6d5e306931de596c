#!/usr/bin/env python3
"""`methylfill evaluate`, for the Nextflow process METHYLFILL_EVALUATE."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["evaluate"])
