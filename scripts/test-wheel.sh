#!/bin/sh
# Usage: test-wheel.sh [PYTEST ARGUMENTS]
# Tests the wheel as people get it: in an empty environment, with the newest versions that
# pyproject.toml allows. It downloads SigLIP 2 (1.5 GB) unless the hub's cache has it.
set -eu

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH PIP_CONSTRAINT
export TAGFIELD_HOME="$scratch/home"

cd "$scratch"
sh "$checkout/scripts/create-venv.sh"
PATH="$scratch/.venv/bin:$PATH"
pip wheel --quiet --no-deps "$checkout"
wheel=$(ls "$scratch"/tagfield-*.whl)

# First with no extra, which could hide a missing dependency.
pip install --quiet --no-compile "$wheel"
python "$checkout/scripts/check_install.py"

pip install --quiet --no-compile "${wheel}[dev]"
echo "Versions that constraints.txt does not name:"
pip freeze | tr _ - | grep --invert-match --ignore-case --fixed-strings --file "$checkout/constraints.txt"
cd "$checkout"
pytest "$@"
