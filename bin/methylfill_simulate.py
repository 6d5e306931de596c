#!/usr/bin/env python3
"""`methylfill simulate`, for the Nextflow process METHYLFILL_SIMULATE."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["simulate"])
