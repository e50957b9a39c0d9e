#!/bin/sh
# Usage: test-wheel.sh [PYTEST ARGUMENTS]
# Tests Tagfield as people get it, from its git URL and from its wheel: each in an empty
# environment, with the newest versions that pyproject.toml allows. The URL gives the last commit.
# It downloads DINOv2 and SigLIP 2 (1.6 GB) unless the hub's cache has them.
set -eu

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH PIP_CONSTRAINT
export TAGFIELD_HOME="$scratch/home" PATH="$scratch/.venv/bin:$PATH"
cd "$scratch"

empty_environment() {
    rm -rf "$scratch/.venv" "$TAGFIELD_HOME"
    hash -r
    sh "$checkout/scripts/create-venv.sh"
}

# With no extra, which could hide a missing dependency.
run_sample_from() {
    echo "From $1:"
    pip install --quiet --no-compile "$1"
    python "$checkout/scripts/check_sample.py"
}

empty_environment
git clone --quiet --bare "$checkout" tagfield.git
run_sample_from "git+file://$scratch/tagfield.git"

empty_environment
pip wheel --quiet --no-deps "$checkout"
wheel=$(ls "$scratch"/tagfield-*.whl)
run_sample_from "$wheel"
python "$checkout/scripts/check_install.py"

pip install --quiet --no-compile "${wheel}[dev]"
echo "Versions that constraints.txt does not name:"
pip freeze | tr _ - | grep --invert-match --ignore-case --fixed-strings --file "$checkout/constraints.txt"
cd "$checkout"
pytest "$@"
