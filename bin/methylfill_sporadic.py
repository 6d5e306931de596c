#!/usr/bin/env python3
"""`methylfill sporadic`, for the Nextflow process METHYLFILL_SPORADIC."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["sporadic"])
