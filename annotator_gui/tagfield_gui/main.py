"""`tagfield [FOLDER] [--sample] [--project DIR]`"""

import argparse
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from tagfield_gui.display import display_problem

if TYPE_CHECKING:
    from tagfield.project import Project


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "tagfield",
        description="Keyword a folder of pictures. tagfield-cli does so without a window.",
    )
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help="the pictures")
    subject.add_argument("--sample", action="store_true", help="open the sample collection")
    parser.add_argument(
        "--project", type=Path, metavar="DIR", help="keep the project here, not in FOLDER/.tagfield"
    )
    options = parser.parse_args(arguments)
    if options.project and not (options.folder or options.sample):
        parser.error("--project needs a FOLDER")
    if problem := display_problem():
        print(problem, file=sys.stderr)
        return 1
    load = _begin_opening(options.folder, options.project) if options.folder else None
    # Only now, since importing Qt fails where its system libraries are missing.
    from tagfield_gui.application import run

    return run(options.folder, options.project, options.sample, load)


def _begin_opening(folder: Path, directory: Path | None) -> Callable[[], "Project"]:
    """A large project is read while Qt and the rest are imported."""
    from tagfield.project import Project

    return ThreadPoolExecutor(1, "open").submit(Project, folder, directory).result


if __name__ == "__main__":
    sys.exit(main())
