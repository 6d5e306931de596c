#!/usr/bin/env python3
"""`methylfill run`, for the Nextflow process METHYLFILL_RUN."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["run"])
