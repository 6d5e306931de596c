#!/usr/bin/env bash
# What the tests need to build and run the image: Podman, Apptainer, and a Debian base made without a registry.
source "$(dirname "$0")/common.sh"

if ! have podman || ! have runc || ! have mmdebstrap; then
    apt_install podman buildah runc mmdebstrap
fi

if ! have apptainer; then
    have micromamba || fail "Apptainer is missing, and so is micromamba, which would install it from conda-forge." \
        "Put either on the PATH and try again, or run 'make quick', which needs neither."
    micromamba create -y -q -p "$TOOLS/apptainer" --override-channels -c conda-forge apptainer
    for name in apptainer singularity; do
        # It finds its helpers, such as mksquashfs, on the PATH.
        printf '#!/bin/sh\nPATH="%s:$PATH" exec %s "$@"\n' "$TOOLS/apptainer/bin" $name >"$TOOLS/bin/$name"
        chmod +x "$TOOLS/bin/$name"
    done
fi

# CI runners cannot raise resource limits, and crun refuses their cgroup layout.
export CONTAINERS_CONF=$TOOLS/containers.conf
cat >"$CONTAINERS_CONF" <<CONF
[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
netns = "none"
[engine]
runtime = "runc"
CONF

if ! podman image exists "$LOCAL_BASE"; then
    archive=$(mktemp --suffix=.tar)
    trap 'rm -f "$archive"' EXIT
    mmdebstrap --quiet --variant=apt --dpkgopt='path-exclude=/usr/share/man/*' \
        --dpkgopt='path-exclude=/usr/share/locale/*' bookworm "$archive"
    podman import -q "$archive" "$LOCAL_BASE" >/dev/null
fi
