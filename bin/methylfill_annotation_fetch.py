#!/usr/bin/env python3
"""`methylfill annotation fetch`, for the Nextflow process METHYLFILL_ANNOTATION_FETCH."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["annotation", "fetch"])
