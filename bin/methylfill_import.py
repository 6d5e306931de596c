#!/usr/bin/env python3
"""`methylfill import`, for the Nextflow process METHYLFILL_IMPORT."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["import"])
