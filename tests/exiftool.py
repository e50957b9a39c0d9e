"""ExifTool, as the outside judge of what a file holds."""

import os
import re
import shutil
import subprocess

import pytest

needs_exiftool = pytest.mark.skipif(
    not shutil.which("exiftool") and not os.environ.get("CI"), reason="install ExifTool"
)


def exiftool(*arguments):
    command = ["exiftool", "-q", "-overwrite_original", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True).stdout


def listings(paths):
    """For each file, all that ExifTool finds, as sorted (group, tag, value)."""
    text = exiftool("-a", "-u", "-G1", "-s", "-m", *paths).decode(errors="surrogateescape")
    files = re.split(r"(?m)^(?=\[ExifTool\] +ExifToolVersion)", text)[1:]
    return [sorted(re.findall(r"(?m)^\[(.+?)\] +(\S+) *: ?(.*)", each)) for each in files]
