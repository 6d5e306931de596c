#!/usr/bin/env python3
"""`methylfill shard split`, for the Nextflow process METHYLFILL_SHARD_SPLIT."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["shard", "split"])
