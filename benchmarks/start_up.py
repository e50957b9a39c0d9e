"""How long commands take to start, against importing NumPy.

python -m benchmarks.start_up FOLDER
"""

import statistics
import subprocess
import sys
import time
from collections import defaultdict

_RUNS = 9


def main(folder: str) -> None:
    """`folder` holds a small trained project. The runs alternate, so that noise hits all alike."""
    cli = [sys.executable, "-c", "from tagfield.cli.main import main; main()"]
    commands = {
        "import numpy": [sys.executable, "-c", "import numpy"],
        "--help": [*cli, "--help"],
        "status": [*cli, "status", folder],
        "history": [*cli, "history", folder],
        "keywords list": [*cli, "keywords", "list", folder],
        "search": [*cli, "search", folder, "is:untagged"],
    }
    seconds = defaultdict(list)
    for _ in range(_RUNS):
        for name, command in commands.items():
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds[name].append(time.perf_counter() - started)
    medians = {name: statistics.median(each) for name, each in seconds.items()}
    for name, median in medians.items():
        print(f"{name:14}{median:.2f} s  {median / medians['import numpy']:.1f} times")


if __name__ == "__main__":
    main(sys.argv[1])
