#!/usr/bin/env bash
# Install the outside programs that the tests drive. In CI each must install. Elsewhere, one that cannot, as for
# want of root, is noted in .tools/left-out, and its tests skip.
source "$(dirname "$0")/common.sh"

: >"$TOOLS/left-out"
for name in containers browser nextflow slurm r; do
    if ! "$ROOT/scripts/install_$name.sh"; then
        [ -z "${CI:-}" ] || exit 1
        echo "Left out: the tests that need scripts/install_$name.sh, which could not install here." >>"$TOOLS/left-out"
    fi
done
