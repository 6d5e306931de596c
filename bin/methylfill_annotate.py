#!/usr/bin/env python3
"""`methylfill annotate`, for the Nextflow process METHYLFILL_ANNOTATE."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["annotate"])
