#!/usr/bin/env python3
"""`methylfill shard fill`, for the Nextflow process METHYLFILL_SHARD_FILL."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["shard", "fill"])
