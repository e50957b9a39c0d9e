#!/bin/sh
# Installs each program of tests/peers/versions.txt in an environment of its own, and has it read
# our exports and write what we import. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."
python=${PYTHON:-.venv/bin/python}
export TAGFIELD_PEERS="${TAGFIELD_PEERS:-$PWD/.peers}"
while read -r name requirements; do
    home=$TAGFIELD_PEERS/$name
    [ "$(cat "$home/installed" 2>/dev/null)" = "$requirements" ] && continue
    echo "Installing $requirements" >&2
    "$python" -m venv --clear "$home"
    # shellcheck disable=SC2086
    "$home/bin/python" -m pip install --quiet --no-compile $requirements </dev/null
    echo "$requirements" >"$home/installed"
done <tests/peers/versions.txt
exec "$python" -m pytest tests/peers "$@"
