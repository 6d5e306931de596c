#!/usr/bin/env python3
"""`methylfill export`, for the Nextflow process METHYLFILL_EXPORT."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["export"])
