#!/bin/sh
# The steps that fill the image, shared by the Dockerfile and the Apptainer definition. They work on a copy of the
# checkout in /src.
set -eu

PREFIX=/opt/methylfill
PYTHON=/opt/python

# Behind a proxy that signs its own certificates, the builder passes the host's bundle.
if [ -s /run/secrets/ca ]; then
    export PIP_CERT=/run/secrets/ca SSL_CERT_FILE=/run/secrets/ca
fi
export DEBIAN_FRONTEND=noninteractive PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 UV_NO_CACHE=1
# Bytecode that is valid whatever becomes of the files' times: a read-only image could never renew it.
export PYC_INVALIDATION_MODE=UNCHECKED_HASH

system() {
    apt-get -qq update
    # Nextflow measures its tasks with procps.
    apt-get -qq install -y --no-install-recommends ca-certificates procps python3-venv
    # Debian's Python is too old for methylfill, so it only installs conda-forge's, and then goes.
    version=$(cat /src/.python-version)
    python3 -m venv /tmp/rattler
    /tmp/rattler/bin/pip install -q --require-hashes -r /src/requirements/rattler.txt
    /tmp/rattler/bin/python /src/containers/install_python.py "$version" $PYTHON
    $PYTHON/bin/python3 -m compileall -qq -f --invalidation-mode unchecked-hash "$PYTHON/lib/python$version"
    apt-get -qq purge -y --autoremove python3-venv
    apt-get clean
    rm -rf /var/lib/apt/lists/* /tmp/rattler
}

dependencies() {
    $PYTHON/bin/python3 -m venv $PREFIX
    $PREFIX/bin/pip install -q --require-hashes --target /opt/uv -r /src/requirements/uv.txt
    /opt/uv/bin/uv pip install -q --python $PREFIX --require-hashes --no-deps --compile-bytecode \
        -r /src/requirements/image.txt
    rm -rf /opt/uv
}

package() {
    $PREFIX/bin/pip install -q --no-index --no-build-isolation --no-compile '/src[dnn]'
    $PREFIX/bin/python -m compileall -q --invalidation-mode unchecked-hash $PREFIX/lib/python3*/site-packages/methylfill
    # A checkout made under a strict umask must still give an image that any user can read.
    chmod -R a+rX $PREFIX/lib/python3*/site-packages/methylfill*
}

for step; do
    "$step"
done
