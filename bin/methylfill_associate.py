#!/usr/bin/env python3
"""`methylfill associate`, for the Nextflow process METHYLFILL_ASSOCIATE."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["associate"])
