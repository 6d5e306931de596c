#!/usr/bin/env bash
# Install Slurm and munge, for the test that runs the pipeline on a one-node cluster.
source "$(dirname "$0")/common.sh"

PATH=$PATH:/usr/sbin
{ have slurmctld && have munged; } || apt_install slurm-wlm munge
