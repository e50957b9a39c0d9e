"""Writing a file so that a reader, or a crash, sees the old content or the new and no other."""

import os
import shutil
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tagfield.errors import TagfieldError

_DRAFTS = "." + "[0-9a-f]" * 12 + ".part*"
_ABANDONED_SECONDS = 3600
_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 1) if sys.platform == "win32" else ()
"""Seconds. Windows replaces no file while a reader, such as a virus scanner, has it open."""


class NotAmendable(TagfieldError):
    """A file whose place another cannot take without some loss."""


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden path beside `path`, which takes its place if the block succeeds."""
    path = path.resolve()
    with _drafting(path) as draft:
        yield draft
        _flush(draft)
        if path.exists():
            shutil.copymode(path, draft)


@contextmanager
def amending(path: Path, *, keep_date: bool) -> Iterator[Path]:
    """As `replacing`, for a person's own file: its owner, rights and extended attributes stay.

    Write to the draft with `overwrite`.
    """
    path = path.resolve()
    before = path.stat()
    if not os.access(path, os.W_OK):
        raise NotAmendable("It is read-only.")
    if before.st_nlink > 1:
        raise NotAmendable("It has another name, a hard link, from which writing would part it.")
    with _drafting(path) as draft:
        _copy(path, draft)
        yield draft
        _take_over(path, before, draft)
        if keep_date:
            os.utime(draft, ns=(before.st_atime_ns, before.st_mtime_ns))
        _flush(draft)
        if _version(path.stat()) != _version(before):
            raise TagfieldError("Another program changed it meanwhile.")


def overwrite(draft: Path, data: bytes) -> None:
    """Opened to be written anew, a file on Windows would lose its alternate streams."""
    with draft.open("rb+") as file:
        file.write(data)
        file.truncate()


def remove_abandoned_drafts(directory: Path) -> None:
    """Those that a killed process left behind."""
    with suppress(OSError):
        for draft in directory.glob(_DRAFTS):
            if draft.stat().st_ctime < time.time() - _ABANDONED_SECONDS:
                draft.unlink()


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}.part{path.suffix}")
    try:
        yield draft
        _replace(path, draft)
    except BaseException:
        with suppress(OSError):  # Windows deletes no file that is read-only.
            draft.chmod(0o600)
        draft.unlink(missing_ok=True)
        raise


def _replace(path: Path, draft: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(pause)
    draft.replace(path)


def _flush(draft: Path) -> None:
    with draft.open("rb+") as written:
        os.fsync(written.fileno())


def _copy(path: Path, draft: Path) -> None:
    if sys.platform == "win32":
        from tagfield.runtime.windows_files import copy_whole

        copy_whole(path, draft)
    elif sys.platform != "darwin":
        shutil.copy2(path, draft)
    # Python cannot reach Finder's tags, the resource fork or access lists.
    elif subprocess.run(["/bin/cp", "-p", path, draft], capture_output=True).returncode:
        raise NotAmendable("It could not be copied with its attributes.")


def _take_over(path: Path, before: os.stat_result, draft: Path) -> None:
    now = draft.stat()
    if sys.platform != "win32" and (now.st_uid, now.st_gid) != (before.st_uid, before.st_gid):
        try:
            os.chown(draft, before.st_uid, before.st_gid)
        except PermissionError:
            raise NotAmendable("It has an owner or group that writing would change.") from None
        shutil.copymode(path, draft)
    if _attributes(draft) != _attributes(path):
        raise NotAmendable("Writing would change its extended attributes or access rights.")


def _attributes(path: Path) -> dict[str, bytes]:
    if sys.platform == "linux":
        with suppress(OSError):
            return {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return {}


def _version(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_mtime_ns
