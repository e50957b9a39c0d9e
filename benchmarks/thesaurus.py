"""What 30,000 unused terms cost the commands and the window.

    python -m benchmarks.thesaurus FOLDER

FOLDER holds a trained project, which is only read. One copy of it is given a thesaurus, whose terms
have a scope note each and of which every third has an alias. The two copies take turns. The figures
are the least processor time of five runs, each in a fresh process.
"""

import os
import random
import shutil
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from tagfield.project import PROJECT_DIRECTORY

TERMS, BRANCHING, RUNS = 30_000, 12, 5
CLI = ["-c", "from tagfield.cli.main import main; main()"]
WINDOW = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from tagfield_gui.preferences import Preferences
from tagfield_gui.shell.window import MainWindow

application, window = QApplication(["", "-platform", "offscreen"]), MainWindow(Preferences())
window.show()
window.open_folder(Path(sys.argv[1]), Path(sys.argv[3]))
while not window.workbench or window.workbench.opened.busy:
    application.processEvents()
    application.thread().msleep(10)
window.close()
"""
WORK = {
    "train": [*CLI, "train"],
    "train --all": [*CLI, "train", "--all"],
    "suggest": [*CLI, "suggest"],
    "status": [*CLI, "status"],
    "The window, until it rests": ["-c", WINDOW],
}


def thesaurus() -> str:
    """As a table, with made-up words."""
    letters, rows = random.Random(0), ["term,broader,use for,scope note"]
    words = ["".join(letters.choices(string.ascii_lowercase, k=9)) for _ in range(TERMS)]
    for at, word in enumerate(words):
        broader = words[at // BRANCHING - 1] if at >= BRANCHING else ""
        rows.append(f"{word},{broader},{'' if at % 3 else word[::-1]},Use for pictures of {word}")
    return "\n".join(rows)


def seconds(arguments: list[str], folder: Path, project: Path) -> float:
    before = os.times()
    command = [sys.executable, *arguments, folder, "--project", project]
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TAGFIELD_HOME"] = scratch  # Leaves the person's own preferences alone.
        plain, large, table = (Path(scratch, name) for name in ("plain", "large", "terms.csv"))
        for copy in (plain, large):
            shutil.copytree(folder / PROJECT_DIRECTORY, copy)
        table.write_text(thesaurus())
        command = [sys.executable, *CLI, "import", folder, table, "--project", large]
        subprocess.run(command, check=True)
        print(f"{'s':28}{'without':>8}{'with':>8}{'ratio':>8}")
        for name, arguments in WORK.items():
            runs = [[seconds(arguments, folder, p) for p in (plain, large)] for _ in range(RUNS)]
            without, with_terms = map(min, zip(*runs, strict=True))
            print(
                f"{name:28}{without:8.2f}{with_terms:8.2f}{with_terms / without:8.2f}", flush=True
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
