#!/usr/bin/env python3
"""Check a launch of the pipeline, for the Nextflow process METHYLFILL_CHECK_LAUNCH."""

from methylfill.wrappers.launch import main

if __name__ == "__main__":
    main()
