#!/usr/bin/env python3
"""`methylfill morel`, for the Nextflow process METHYLFILL_MOREL."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["morel"])
