import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.zoo import make_zoo

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:  # Off screen, Qt finds none of Windows' fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
os.environ["QT_NO_GUI_THREADPOOL"] = "1"  # As in the program.

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """No test sees or touches the user's directories."""
    monkeypatch.setenv("TAGFIELD_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def outside_data():
    """Finds a folder of data that is not shipped with the project, or skips the test."""

    def find(name):
        root = os.environ.get("TAGFIELD_DATA")
        if not root or not Path(root, name).is_dir():
            pytest.skip(f"set TAGFIELD_DATA to a folder that holds {name}/")
        return Path(root, name)

    return find


@pytest.fixture
def zoo(tmp_path):
    """An untrained project of made-up features, two thirds of it tagged and done."""
    made = make_zoo(tmp_path)
    yield made
    made.project.close()
