"""A second process, for work that would hold the interpreter's lock or might crash.

Loading a backbone keeps the lock for a second, and the window cannot paint meanwhile. One process
with a thread for each core holds one copy of the weights, and one context on a GPU.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection
from typing import Any, Self, TypeVar

from tagfield.errors import TagfieldError
from tagfield.progress import Progress
from tagfield.runtime.parallel import core_count

T = TypeVar("T")

_REPORT_SECONDS = 0.2


class Crashed(TagfieldError):
    def __init__(self) -> None:
        super().__init__("The process that reads pictures ended early. What it finished is kept.")


class Child:
    """Runs module-level functions. It starts when first used, and is killed on leaving the block.

    As with any spawned process, the program's main module must be safe to import again.
    """

    def __init__(self) -> None:
        spawning = multiprocessing.get_context("spawn")
        self._pipe, self._far_end = spawning.Pipe()
        self._process = spawning.Process(target=_serve, args=(self._far_end,), daemon=True)
        self._listener = threading.Thread(target=self._listen, name="child", daemon=True)
        self._numbers = count()
        self._lock = threading.Lock()
        self._waiting: dict[int, Future[Any]] = {}
        self._has_ended = False
        self._stage = ("", 0, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._process.pid:
            self._process.kill()
            self._process.join()
            self._listener.join()
        self._pipe.close()
        self._far_end.close()

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        """For one thread at a time."""
        return self._send(work, arguments, reports=False)

    def run(self, work: Callable[..., T], *arguments: Any, progress: Progress) -> T:
        """Wait for `work`, which takes a `progress` too. Raising from ours stops the waiting."""
        self._stage = ("", 0, 0)
        future = self._send(work, arguments, reports=True)
        while not wait([future], _REPORT_SECONDS).done:
            progress(*self._stage)
        return future.result()

    def _send(self, work: Callable[..., T], arguments: tuple[Any, ...], reports: bool) -> Future[T]:
        if not self._process.pid:
            self._process.start()
            self._far_end.close()
            self._listener.start()
        number, future = next(self._numbers), Future[T]()
        with self._lock:
            if self._has_ended:
                raise Crashed
            self._waiting[number] = future
        with suppress(OSError):  # The listener learns of the end too, and says so.
            self._pipe.send((number, work, arguments, reports))
        return future

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                match self._pipe.recv():
                    case None, stage:
                        self._stage = stage
                    case number, Exception() as error:
                        self._waiting.pop(number).set_exception(error)
                    case number, result:
                        self._waiting.pop(number).set_result(result)
        with self._lock:
            self._has_ended = True
        for future in self._waiting.values():
            future.set_exception(Crashed())


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to act on.
    if hasattr(os, "nice"):
        os.nice(5)  # Behind the window, but not starved by every other program.
    turn, threads = threading.Lock(), ThreadPoolExecutor(core_count())

    def send(number: int | None, value: object) -> None:
        with turn:
            pipe.send((number, value))

    def answer(number: int, work: Callable[..., Any], arguments: Any, reports: bool) -> None:
        options = {"progress": lambda *stage: send(None, stage)} if reports else {}
        try:
            send(number, work(*arguments, **options))
        except Exception as error:
            send(number, error if isinstance(error, TagfieldError) else RuntimeError(repr(error)))

    with suppress(EOFError, OSError):
        while True:
            threads.submit(answer, *pipe.recv())
    os._exit(0)  # The parent has gone, so nobody waits for the threads.
