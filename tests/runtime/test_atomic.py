import threading
from contextlib import suppress

import pytest

from tagfield.runtime.atomic import amending, overwrite, replacing


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "Zoë 鳥.txt"
    path.write_bytes(b"the old text")
    return path


def test_a_file_is_replaced_though_someone_is_reading_it(file):
    reader = file.open("rb")
    (closing := threading.Timer(0.2, reader.close)).start()
    with replacing(file) as draft:
        draft.write_bytes(b"new")
    closing.join()
    assert file.read_bytes() == b"new"


def test_a_read_only_file_leaves_no_draft(file):
    file.chmod(0o444)
    with suppress(PermissionError), replacing(file) as draft:
        draft.write_bytes(b"new")
    assert list(file.parent.iterdir()) == [file]


def test_amending_can_shorten_and_keeps_the_date(file):
    before = file.stat()
    with amending(file, keep_date=True) as draft:
        overwrite(draft, b"new")
    assert (file.read_bytes(), file.stat().st_mtime_ns) == (b"new", before.st_mtime_ns)
    assert list(file.parent.iterdir()) == [file]
