#!/usr/bin/env python3
"""`methylfill qc`, for the Nextflow process METHYLFILL_QC."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["qc"])
