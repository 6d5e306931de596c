#!/usr/bin/env bash
# Install Slurm and munge, for the test that runs the pipeline on a one-node cluster.
set -euo pipefail

# shellcheck source=scripts/debian.sh
source "$(dirname "$0")/debian.sh"

PATH=$PATH:/usr/sbin
need slurmctld slurm-wlm munge
