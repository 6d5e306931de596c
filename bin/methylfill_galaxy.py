#!/usr/bin/env python3
"""Run a command for a Galaxy tool, and put what it says in the words of the tool's form."""

from methylfill.wrappers.galaxy import main

if __name__ == "__main__":
    main()
