#!/usr/bin/env bash
# Build the image with the first engine that works, or with $ENGINE: docker, podman or apptainer.
# Where Apptainer is installed, also leave a SIF in .tools/images/, named as Nextflow's cache expects.
source "$(dirname "$0")/common.sh"
cd "$ROOT"

VERSION=$(sed -n 's/^__version__ = "\(.*\)"$/\1/p' src/methylfill/__init__.py)
IMAGE=methylfill.localhost/methylfill:$VERSION
SIF=$TOOLS/images/${IMAGE//[\/:]/-}.img
CA=${SSL_CERT_FILE:-/dev/null}

works() {
    case $1 in
    apptainer) have apptainer ;;
    *) have "$1" && "$1" info >/dev/null 2>&1 ;;
    esac
}

build_sif() {
    mkdir -p "$(dirname "$SIF")"
    apptainer -s build --force --disable-cache --mksquashfs-args '-comp zstd -Xcompression-level 1' "$@"
    mv "$SIF.partial" "$SIF"
    echo "Built $SIF"
}

if [ -z "${ENGINE:-}" ]; then
    for candidate in docker podman apptainer; do
        if works $candidate; then
            ENGINE=$candidate
            break
        fi
    done
fi
[ -n "${ENGINE:-}" ] || fail "no container engine works here. Start Docker, or install Podman or Apptainer." \
    "On Debian, 'make engines' installs both."

if [ "$ENGINE" = apptainer ]; then
    build_sif --build-arg "CA=$CA" ${BASE:+--build-arg "BASE=$BASE"} ${BOOTSTRAP:+--build-arg "BOOTSTRAP=$BOOTSTRAP"} \
        "$SIF.partial" containers/methylfill.def
    exit
fi

if [ "$ENGINE" = podman ]; then
    [ ! -f "$TOOLS/containers.conf" ] || export CONTAINERS_CONF=${CONTAINERS_CONF:-$TOOLS/containers.conf}
    if [ -z "${BASE:-}" ] && podman image exists "$LOCAL_BASE"; then
        BASE=$LOCAL_BASE
    fi
fi
echo "Building $IMAGE with $ENGINE${BASE:+, on $BASE}"
"$ENGINE" build --quiet --network=host --secret "id=ca,src=$CA" ${BASE:+--build-arg "BASE=$BASE"} \
    --file containers/Dockerfile --tag "$IMAGE" .

if have apptainer; then
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    if [ "$ENGINE" = podman ]; then
        podman save --quiet --format oci-dir --uncompressed --output "$scratch/image" "$IMAGE"
        build_sif "$SIF.partial" "oci:$scratch/image"
    else
        docker save --output "$scratch/image.tar" "$IMAGE"
        build_sif "$SIF.partial" "docker-archive:$scratch/image.tar"
    fi
fi
