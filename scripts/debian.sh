# Sourced by the install scripts.

# need COMMAND PACKAGE...: install the Debian packages unless the command is already there.
need() {
    local command=$1 sudo=()
    shift
    command -v "$command" >/dev/null && return
    if ! command -v apt-get >/dev/null; then
        echo "Error: $command is missing. Install it (on Debian: $*) and try again." >&2
        return 1
    fi
    [[ $EUID -eq 0 ]] || sudo=(sudo)
    "${sudo[@]}" apt-get -qq -o DPkg::Lock::Timeout=600 update
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=600 install -y --no-install-recommends "$@" >/dev/null
}
