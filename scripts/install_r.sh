#!/usr/bin/env bash
# Install R with the packages that the tests take expected values from, and that the R helper needs.
source "$(dirname "$0")/common.sh"

found='all(nzchar(sapply(commandArgs(TRUE), function(name) system.file(package = name))))'
{ have Rscript && Rscript -e "quit(status = !$found)" limma lavaan SummarizedExperiment rhdf5 data.table MASS; } ||
    apt_install r-bioc-limma r-cran-lavaan r-bioc-summarizedexperiment r-bioc-rhdf5 r-cran-data.table r-cran-mass
