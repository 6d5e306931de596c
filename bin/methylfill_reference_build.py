#!/usr/bin/env python3
"""`methylfill reference build`, for the Nextflow process METHYLFILL_REFERENCE_BUILD."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["reference", "build"])
