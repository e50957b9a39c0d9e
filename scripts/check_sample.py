"""Does the installed Tagfield run the sample, in the window and in the terminal?"""

import json
import os
import subprocess
import sys
import time

import tagfield
from tagfield_datasets.sample import copy_sample
from tagfield_gui.failures import log_path

PATIENCE_SECONDS = 600


def keyworded() -> int:
    with tagfield.open_project(copy_sample()) as pictures:
        return sum(bool(pictures.keywords(name)) for name in pictures.search())


def check_window() -> None:
    """Off screen, until it has taken in the sample's keywords."""
    environment, end = os.environ | {"QT_QPA_PLATFORM": "offscreen"}, time.time() + PATIENCE_SECONDS
    with subprocess.Popen(["tagfield", "--sample"], env=environment) as window:
        while not (count := keyworded()) and window.poll() is None and time.time() < end:
            time.sleep(3)
        window.terminate()
    log = log_path().read_text("utf-8")
    if not count or window.returncode or "Traceback" in log:
        sys.exit(f"The window ended with status {window.returncode} and {count} pictures.\n{log}")
    print(f"The window took in {count} keyworded pictures, and closed")


def check_terminal() -> None:
    lines = subprocess.check_output(["tagfield-cli", "annotate", "--sample", "--json"]).splitlines()
    suggested = [r for r in map(json.loads, lines) if any(k["suggested"] for k in r["keywords"])]
    print(f"The command suggested keywords for {len(suggested)} pictures")
    if len(suggested) < 100:
        sys.exit("That is too few.")


if __name__ == "__main__":
    if not tagfield.__file__.startswith(sys.prefix):
        sys.exit(f"{tagfield.__file__} is not the installed Tagfield.")
    check_window()
    check_terminal()
