#!/usr/bin/env python3
"""`methylfill cells`, for the Nextflow process METHYLFILL_CELLS."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["cells"])
