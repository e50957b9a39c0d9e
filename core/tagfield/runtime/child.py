"""A second process, for work that would hold the interpreter's lock or might crash.

Loading a backbone keeps the lock for a second, and the window cannot paint meanwhile. One process
with a thread for each core holds one copy of the weights, and one context on a GPU.

No library's pool fits. Those of `concurrent.futures` and loky run one call to a process and carry
no progress, and `multiprocessing` runs the caller's script again unless it has a main guard. So
calls and answers go over the child's standard streams, as pickles that are never stored.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import count
from typing import IO, Any, Self, TypeVar

from tagfield.errors import TagfieldError
from tagfield.progress import Progress
from tagfield.runtime.parallel import core_count

T = TypeVar("T")

_REPORT_SECONDS = 0.2
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Crashed(TagfieldError):
    """The child ended before it had answered."""


class Child:
    """Runs module-level functions, and raises their errors with the child's traceback as a note.

    It starts when first used, and ends with `close` or with this process.
    """

    def __init__(self, job: str = "reads pictures") -> None:
        self._job = job
        self._process: subprocess.Popen[bytes] | None = None
        self._listener = threading.Thread(target=self._listen, name="child", daemon=True)
        self._numbers = count()
        self._sending, self._ending = threading.Lock(), threading.Lock()
        self._waiting: dict[int, Future[Any]] = {}
        self._epitaph = ""
        self._stage = ("", 0, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._listener.join()

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._send(work, arguments, reports=False)

    def run(self, work: Callable[..., T], *arguments: Any, progress: Progress) -> T:
        """Wait for `work`, which takes a `progress` too. Raising from ours stops the waiting."""
        self._stage = ("", 0, 0)
        future = self._send(work, arguments, reports=True)
        while not wait([future], _REPORT_SECONDS).done:
            progress(*self._stage)
        return future.result()

    def _send(self, work: Callable[..., T], arguments: tuple[Any, ...], reports: bool) -> Future[T]:
        with self._sending:
            if self._process is None:
                self._process = _start()
                self._listener.start()
            number, future = next(self._numbers), Future[T]()
            with self._ending:
                if self._epitaph:
                    raise Crashed(self._epitaph)
                self._waiting[number] = future
            assert self._process.stdin
            with suppress(OSError):  # The listener learns of the end too, and says so.
                _write(self._process.stdin, (number, work, arguments, reports))
        return future

    def _listen(self) -> None:
        process = self._process
        assert process and process.stdout and process.stderr
        last_line = deque[bytes](maxlen=1)
        printed = filter(bytes.strip, process.stderr)
        reader = threading.Thread(target=last_line.extend, args=(printed,), daemon=True)
        reader.start()
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._take(*pickle.load(process.stdout))
        with suppress(subprocess.TimeoutExpired):  # Its own exit status says more than our kill's.
            process.wait(1)
        process.kill()
        reader.join()
        with self._ending:
            self._epitaph = _epitaph(self._job, process.wait(), b"".join(last_line))
        with self._sending, suppress(OSError), process:  # Closes the pipes.
            for future in self._waiting.values():
                future.set_exception(Crashed(self._epitaph))

    def _take(self, number: int | None, value: Any) -> None:
        if number is None:
            self._stage = value
        elif isinstance(value, Exception):
            self._waiting.pop(number).set_exception(value)
        else:
            self._waiting.pop(number).set_result(value)


def _start() -> subprocess.Popen[bytes]:
    command, pipe = [sys.executable, "-c", _START, *map(str, sys.path)], subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)


def _write(stream: IO[bytes], message: object) -> None:
    stream.write(pickle.dumps(message))
    stream.flush()


def _epitaph(job: str, status: int, last_line: bytes) -> str:
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    if last_line:
        cause = f"{cause}, after “{last_line.decode(errors='replace').strip()}”"
    return f"The process that {job} ended early ({cause}). What it finished is kept."


def serve() -> None:
    """The child's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to act on.
    if hasattr(os, "nice"):
        os.nice(10)  # Behind the window, but not starved by every other program.
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not be taken for an answer.
    # On Windows, a library that looks at the standard input as it loads waits for our reading.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    turn, threads = threading.Lock(), ThreadPoolExecutor(core_count())

    def send(number: int | None, value: object) -> None:
        with turn:
            _write(answers, (number, value))

    def answer(number: int, work: Callable[..., Any], arguments: Any, reports: bool) -> None:
        options = {"progress": lambda *stage: send(None, stage)} if reports else {}
        try:
            send(number, work(*arguments, **options))
        except BaseException as error:  # A panic in a Rust library is no `Exception`.
            send(number, _portable(error))

    with suppress(EOFError):
        while True:
            threads.submit(answer, *pickle.load(calls))
    os._exit(0)  # The parent has gone, so nobody waits for the threads.


def _portable(error: BaseException) -> Exception:
    """The error itself if it survives pickling, and otherwise its words."""
    sent: Exception = RuntimeError(repr(error))
    with suppress(Exception):
        if isinstance(copy := pickle.loads(pickle.dumps(error)), Exception):
            sent = copy
    sent.add_note("In a child process:\n" + "".join(traceback.format_exception(error)))
    return sent
