#!/usr/bin/env python3
"""`methylfill clocks`, for the Nextflow process METHYLFILL_CLOCKS."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["clocks"])
