import os
import subprocess
import sys

import numpy as np
import pytest

from tagfield.runtime.compiled import compiled


@compiled(cache=False)
def square(x):
    return x * x


@compiled(cache=False, inline="always")
def double(x):
    return 2 * x


@compiled(cache=False)
def total(values):
    result = 0.0
    for value in values:
        result += double(square(value))
    return result


def test_a_loop_is_compiled_at_its_first_call_with_those_that_it_calls():
    assert "_dispatcher" not in vars(total)
    assert total(np.arange(4.0)) == 28
    assert total._dispatcher.nopython_signatures


LOOP = """
from tagfield.runtime.compiled import compiled

@compiled()
def double(x):
    return 2 * x

print(double(21), len(double._dispatcher.stats.cache_hits))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="sets the user's cache by XDG_CACHE_HOME")
def test_a_loop_is_kept_in_the_users_cache_and_runs_without_one(tmp_path):
    def run(cache):
        command = [sys.executable, tmp_path / "loop.py"]
        return subprocess.check_output(command, env=os.environ | {"XDG_CACHE_HOME": cache}).split()

    (tmp_path / "loop.py").write_text(LOOP)
    (tmp_path / "__pycache__").touch()  # A file, since nothing is read-only to root.
    assert run(tmp_path / "cache") == [b"42", b"0"]
    assert run(tmp_path / "cache") == [b"42", b"1"]
    assert run(tmp_path / "__pycache__") == [b"42", b"0"]
