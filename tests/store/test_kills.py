import subprocess
import sys
from pathlib import Path

from benchmarks.faults.activities import ACTIVITIES


def test_acknowledged_decisions_survive_a_kill_during_each_activity(tmp_path):
    """In a process of its own, since one that has had threads or a window cannot safely fork."""
    command = [sys.executable, "-m", "benchmarks.faults", tmp_path, f"--kills={len(ACTIVITIES)}"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    _, kills, in_their_work, *_, kept = run.stdout.splitlines()[-2].split()
    assert int(kills) == len(ACTIVITIES)
    assert int(in_their_work) > 0
    assert int(kept.replace(",", "")) > 0
