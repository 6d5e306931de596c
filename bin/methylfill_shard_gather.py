#!/usr/bin/env python3
"""`methylfill shard gather`, for the Nextflow process METHYLFILL_SHARD_GATHER."""

from methylfill.cli.main import main

if __name__ == "__main__":
    main(["shard", "gather"])
