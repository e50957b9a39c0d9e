import pytest

from tests.folders import scanned


@pytest.fixture
def project(tmp_path):
    with scanned(tmp_path / "pictures") as project:
        yield project


@pytest.fixture
def beach(project):
    """The one picture that most tests decide about, as a selection."""
    return [project.picture("beach.jpg").id]
