"""How finding and relinking pictures grows with the collection, against a bare walk of the folder.

    python -m benchmarks.scanning [--sizes 2500 25000 250000]

The files are tiny generated JPEGs, a thousand to a folder. Features are not computed.
"""

import argparse
import io
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from tagfield.imaging.digest import digest_of
from tagfield.indexing import scan
from tagfield.project import Project

PER_FOLDER = 1000


def make_files(folder: Path, count: int) -> None:
    stream = io.BytesIO()
    Image.new("L", (8, 8)).save(stream, "JPEG")
    for number in range(count):
        path = folder / f"{number // PER_FOLDER:03}" / f"{number:06}.jpg"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(stream.getvalue() + str(number).encode())


def walk_plainly(folder: Path) -> None:
    for directory, _, names in os.walk(folder):
        for name in names:
            Path(directory, name).stat()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(folder: Path, count: int) -> list[float]:
    make_files(folder, count)
    with Project(folder) as project:
        times = [seconds(lambda: walk_plainly(folder))]
        times += [seconds(lambda: scan(project)) for _ in range(2)]
        project.pictures.save(
            picture._replace(content=digest_of(folder / picture.path))
            for picture in project.pictures
            if picture.path.startswith("000/")
        )
        (folder / "000").rename(folder / "moved")
        return [*times, seconds(lambda: scan(project))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2_500, 25_000, 250_000])
    headings = "files", "bare walk", "first scan", "rescan", f"{PER_FOLDER:,} moved"
    print("".join(f"{heading:>14}" for heading in headings))
    for count in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            times = measure(Path(folder), count)
        print(f"{count:14,}" + "".join(f"{each:12.2f} s" for each in times), flush=True)


if __name__ == "__main__":
    main()
