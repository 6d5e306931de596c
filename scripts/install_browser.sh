#!/usr/bin/env bash
# Install Chromium, in which the tests open the report and Galaxy's forms.
source "$(dirname "$0")/common.sh"

need chromium chromium fonts-dejavu-core
