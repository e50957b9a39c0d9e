#!/bin/sh
# Usage: test-windows.sh [PYTEST ARGUMENTS]
# Runs the sample and the tests with a Windows Python under Wine; with arguments, only those tests.
# It needs Debian on x86-64, and micromamba.
# What it installs stays in TAGFIELD_WINE; delete that to start afresh.
set -eu

checkout=$(cd "$(dirname "$0")/.." && pwd)
kept=${TAGFIELD_WINE:-$HOME/.cache/tagfield-wine}
python=$kept/python
tools=x86_64-w64-mingw32

export WINEPREFIX="$kept/prefix" WINEDEBUG=-all LC_ALL=C.UTF-8
# Microsoft's go first: Wine's C runtime lacks functions that NumPy calls, and with its OpenMP
# LibRaw develops black pictures.
export WINEDLLOVERRIDES="ucrtbase,vcomp140=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe="
# Wine reports a link as made, and makes none.
export HF_HUB_DISABLE_SYMLINKS=1
export WINEPATH="Z:$python;Z:$python/Library/bin"

# A library that Windows has and Wine 8 lacks. Each line of input passes one function on to another.
forward() {
    { echo EXPORTS; cat; } >"$kept/$1.def"
    $tools-ld --shared --entry 0 -o "$python/$1.dll" "$kept/$1.def"
}

install() {
    CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --no-pyc --prefix "$python" \
        --platform win-64 --channel conda-forge python=3.11 ucrt vc14_runtime icu
    # Libraries in Rust take their random numbers from this one.
    echo "ProcessPrng = advapi32.SystemFunction036" | forward bcryptprimitives
    # Qt expects Windows' ICU, whose names carry no version.
    icu=$(basename "$python"/Library/bin/icuuc[0-9]*.dll .dll)
    $tools-objdump -p "$python/Library/bin/$icu.dll" |
        sed -nE "s/.*\] (\w+)_${icu#icuuc}$/\1 = $icu.\1_${icu#icuuc}/p" | forward icuuc

    pip wheel --quiet --no-deps --wheel-dir "$kept" "$checkout"
    # pip reads markers as if for Linux, and so would leave colorama out.
    pip install --quiet --no-compile --target "$python/Lib/site-packages" --platform win_amd64 \
        --python-version 3.11 --only-binary :all: --constraint "$checkout/constraints.txt" \
        "$(ls "$kept"/tagfield-*.whl)[embed]" colorama hypothesis pillow-heif pytest pytest-qt
    wine winecfg -v win10
    touch "$kept/installed"
}

# Through pipes, so that it runs the same whatever this script's own streams are.
windows_python() {
    { true | wine "$python/python.exe" "$@" 2>&1 && echo 0 >"$kept/status" ||
        echo $? >"$kept/status"; } | cat
    return "$(cat "$kept/status")"
}

command -v wine >/dev/null && command -v $tools-ld >/dev/null ||
    sh "$checkout/scripts/apt-install.sh" wine wine64 fonts-dejavu-core binutils-mingw-w64-x86-64
[ -e "$kept/installed" ] || install
cp /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf "$WINEPREFIX/drive_c/windows/Fonts"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export TAGFIELD_HOME="Z:$scratch"
export PYTHONPATH="Z:$checkout/core;Z:$checkout/annotator_gui;Z:$checkout/resources;Z:$checkout/datasets"
cd "$checkout"
[ $# -gt 0 ] ||
    windows_python -c "from tagfield.cli.main import main; main()" annotate --sample --features classic
windows_python -m pytest "$@"
