#!/usr/bin/env bash
# Pin every Python dependency with its hashes. Pins are kept where they still fit; pass --upgrade to move them.
source "$(dirname "$0")/common.sh"
cd "$ROOT"

upgrade=("$@")
lock() {
    local name=$1
    shift
    # MultiQC asks for the build of Polars for old processors, which would displace the fast one for methylfill too.
    uv pip compile --quiet --generate-hashes --no-header --no-annotate --python-version "${python:-$(cat .python-version)}" \
        --no-emit-package polars-runtime-compat \
        --output-file "requirements/$name.txt" ${upgrade[@]+"${upgrade[@]}"} "$@"
}

lock uv --universal - <<<uv
# The image's first step runs it on Debian's own Python.
python=3.11 lock rattler --universal - <<<py-rattler
lock dev --universal pyproject.toml --all-extras --group dev requirements/build.in
lock demo --universal pyproject.toml --extra multiqc requirements/build.in --constraints requirements/dev.txt
lock image --universal pyproject.toml --all-extras requirements/build.in --constraints requirements/dev.txt
# Each library at exactly the version that pyproject.toml names as its oldest.
oldest=$(sed -n '/^dependencies/,/^\[project.scripts/p' pyproject.toml | grep -oE '[a-z0-9-]+>=[0-9.]+')
lock lowest --universal pyproject.toml --all-extras --group dev requirements/build.in - <<<"${oldest//>=/==}"

# Programs that only the tests drive. Their dependencies conflict, so each has its own environment.
for program in galaxy planemo nf-core; do
    lock "$program" --python-platform linux - <<<"$program"
done
