# Sourced by the install scripts. Whatever does not come from Debian goes under .tools/ in the checkout.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOOLS=$ROOT/.tools
LOCAL_BASE=methylfill.localhost/debian:bookworm
mkdir -p "$TOOLS/bin"
export PATH=$TOOLS/bin:$PATH

have() { command -v "$1" >/dev/null; }

fail() {
    echo "Error: $*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif have sudo && [ -z "${NO_SUDO:-}" ]; then
        sudo "$@"
    else
        fail "this needs root: $*"
    fi
}

apt_install() {
    have apt-get || fail "there is no apt-get here. Install these with your system's package manager, then try again: $*"
    echo "Installing with apt: $*"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    # One unreachable third-party source fails the update, though Debian's own lists arrived.
    as_root "${apt[@]}" update || true
    as_root "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# need COMMAND PACKAGE...: install the Debian packages unless the command is already there.
need() { have "$1" || apt_install "${@:2}"; }
