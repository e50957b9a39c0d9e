import os
import subprocess
import sys
import time

import pytest

from tagfield.errors import Cancelled
from tagfield.runtime.child import Child, Crashed


class Awkward(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def fail_awkwardly():
    raise Awkward("this", "that")


def chatter(value):
    print("noise", flush=True)
    return value


def die():
    print("out of luck", file=sys.stderr, flush=True)
    os._exit(7)


def dawdle(progress):
    progress("Dawdling", 1, 2)
    time.sleep(60)


def call(child, name, *arguments, **options):
    """By the name under which a child can import this file."""
    from tests.runtime import test_child

    work = getattr(test_child, name)
    return child.run(work, **options) if options else child.submit(work, *arguments).result()


def test_answers_and_errors_arrive_as_they_were():
    with Child() as child:
        assert call(child, "chatter", [1, 2]) == [1, 2]
        with pytest.raises(ValueError, match="invalid literal") as raised:
            child.submit(int, "heron").result()
        assert "Traceback" in raised.value.__notes__[0]
        with pytest.raises(RuntimeError, match=r"Awkward\('this and that'\)"):
            call(child, "fail_awkwardly")


def test_a_crash_is_told_with_its_status_and_last_words():
    with Child("counts") as child:
        for _ in range(2):
            with pytest.raises(Crashed, match=r"counts ended early \(exit status 7.*out of luck"):
                call(child, "die")


def test_progress_arrives_and_can_stop_the_work():
    def progress(*stage):
        if stage == ("Dawdling", 1, 2):
            raise Cancelled

    with pytest.raises(Cancelled), Child() as child:
        call(child, "dawdle", progress=progress)
    assert child._process.poll() is not None


def test_a_script_without_a_main_guard_runs_once_and_ends_cleanly(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from tagfield.runtime.child import Child\nprint(Child().submit(abs, -3).result())"
    )
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert (ran.stdout, ran.stderr, ran.returncode) == ("3\n", "", 0)
