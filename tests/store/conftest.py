import pytest

from tests.folders import populate, scanned


@pytest.fixture
def project(tmp_path):
    with scanned(tmp_path / "pictures") as project:
        populate(project)
        yield project
