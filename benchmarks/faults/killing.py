"""Running work in a child process, and killing that at a random moment."""

import multiprocessing
import os
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any

FORKS = sys.platform == "linux"
"""A fork has this process's imports and compiled loops. Elsewhere a child has to load them."""
_STORING = {"open", "write", "truncate", "fsync", "replace", "unlink", "execute", "executemany"}
_MOST_CALLS = 12
_PATIENCE_SECONDS = 120


class Witness:
    """The child's side: says what it is doing, before and after. Without a pipe it is silent."""

    def __init__(self, pipe: Connection | None = None, delay: float = 0, calls: int = 0) -> None:
        """With `calls` it kills itself, so many storing calls after `delay` seconds of work."""
        self._pipe, self._turn = pipe, threading.Lock()
        self._delay, self._calls, self._started = delay, calls, 0.0
        self._is_ready = False

    def ready(self) -> None:
        """From now on the kill may come."""
        self._is_ready = True

    @contextmanager
    def step(self, step: object) -> Iterator[None]:
        """The end of the block acknowledges `step`."""
        self.tell("begun", step)
        yield
        self.tell("acknowledged", step)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Around the calls into Tagfield that the kill is meant for."""
        if not self._is_ready:
            yield
            return
        self.tell("working")
        self._started = time.monotonic()
        sys.setprofile(self._count_call if self._calls else None)
        yield
        sys.setprofile(None)
        self._delay -= (seconds := time.monotonic() - self._started)
        self.tell("worked", seconds)

    def tell(self, event: str, value: object = None) -> None:
        if self._pipe:
            with self._turn:
                self._pipe.send((event, value))

    def _count_call(self, frame: object, event: str, function: Any) -> None:
        has_stored = event == "c_return" and function.__name__ in _STORING
        if has_stored and time.monotonic() > self._started + self._delay:
            self._calls -= 1
            if not self._calls:
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))


@dataclass
class Account:
    """What a child had said when it died."""

    acknowledged: list[Any] = field(default_factory=list)
    begun: list[Any] = field(default_factory=list)
    was_working: bool = False
    durations: list[float] = field(default_factory=list)

    def take(self, event: str, value: Any) -> None:
        match event:
            case "begun":
                self.begun.append(value)
            case "acknowledged":
                self.begun.remove(value)
                self.acknowledged.append(value)
            case "working":
                self.was_working = True
            case "worked":
                self.was_working = False
                self.durations.append(value)
            case "failed":
                raise AssertionError(f"The work failed before it was killed.\n{value}")


def run_and_kill(work: Callable[[Witness], None], seconds: float, rng: random.Random) -> Account:
    """Kills `work` at a moment within `seconds`, on a clock that runs only while it is `working`.

    A clock seldom hits the microseconds between two writes. So half of the kills wait from that
    moment for a few more calls that store something, and come as the last of them returns.
    """
    delay, calls = rng.uniform(0, seconds), rng.choice([0, rng.randint(1, _MOST_CALLS)])
    context: Any = multiprocessing.get_context("fork" if FORKS else "spawn")
    hearing, telling = context.Pipe(duplex=False)
    child = context.Process(target=_live, args=(work, telling, delay, calls))
    child.start()
    telling.close()
    account, end = Account(), time.monotonic() + _PATIENCE_SECONDS
    try:
        with hearing, suppress(EOFError, OSError):
            while (now := time.monotonic()) < end:
                is_ticking = account.was_working and not calls and delay > 0
                if hearing.poll(delay if is_ticking else end - now):
                    account.take(*hearing.recv())
                if is_ticking and (delay := delay - (time.monotonic() - now)) <= 0:
                    child.kill()
            raise AssertionError("The work hung.")
    finally:
        child.kill()
        child.join()
    if FORKS and child.exitcode != -signal.SIGKILL:
        raise AssertionError(f"The work ended by itself, with status {child.exitcode}.")
    return account


def _live(work: Callable[[Witness], None], pipe: Connection, delay: float, calls: int) -> None:
    witness = Witness(pipe, delay, calls)
    threading.excepthook = lambda _: witness.tell("failed", traceback.format_exc())
    try:
        work(witness)
    except Exception:
        witness.tell("failed", traceback.format_exc())
