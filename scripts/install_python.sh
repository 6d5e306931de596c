#!/usr/bin/env bash
# install_python.sh NAME...: install requirements/NAME.txt. `demo` and `dev` go into .venv, and any other into
# .tools/NAME. Those two and `lowest` get the checkout too. An environment that is up to date is left alone.
source "$(dirname "$0")/common.sh"
cd "$ROOT"

PYTHON=${PYTHON:-python$(cat .python-version)}
have "$PYTHON" || fail "$PYTHON is not on the PATH. Install it, or name yours, as in: make PYTHON=/usr/local/bin/python3"

if ! have uv; then
    "$PYTHON" -m ensurepip --version >/dev/null 2>&1 || apt_install "$(basename "$PYTHON")-venv"
    "$PYTHON" -m venv "$TOOLS/uv"
    "$TOOLS/uv/bin/pip" install --quiet --require-hashes -r requirements/uv.txt
    ln -sf ../uv/bin/uv "$TOOLS/bin/uv"
fi

for name; do
    case $name in
    demo | dev) environment=.venv ;;
    *) environment=$TOOLS/$name ;;
    esac
    case $name in
    demo | dev | lowest) checkout=(pyproject.toml bin/*.py) ;;
    *) checkout=() ;;
    esac
    # The wheel copies the scripts in bin/, so a change to them needs a new install too.
    wanted=$(cat "requirements/$name.txt" ${checkout[@]+"${checkout[@]}"} | cksum)
    [ "$(cat "$environment/installed-$name" 2>/dev/null)" != "$wanted" ] || continue

    echo "Installing requirements/$name.txt into $environment"
    [ "$("$environment/bin/python" -V 2>/dev/null)" = "$("$PYTHON" -V)" ] ||
        uv venv --quiet --clear --python "$(command -v "$PYTHON")" "$environment"
    install=(uv pip install --quiet --no-deps --python "$environment")
    if [ ${#checkout[@]} -gt 0 ]; then
        "${install[@]}" --require-hashes --compile-bytecode -r "requirements/$name.txt"
        "${install[@]}" --no-build-isolation --reinstall --editable .
    else
        "${install[@]}" --require-hashes -r "requirements/$name.txt"
    fi
    echo "$wanted" >"$environment/installed-$name"
done
