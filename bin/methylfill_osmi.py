#!/usr/bin/env python3
"""`methylfill osmi`, for the Nextflow process METHYLFILL_OSMI."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["osmi"])
