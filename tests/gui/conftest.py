"""A real project of generated pictures, open as the window's views see it."""

import gc
import shutil
import threading

import numpy as np
import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import Qt

from tagfield.editing.tagging import tag
from tagfield.indexing import index
from tagfield.learning.suggesting import refresh_scores
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tests.gui.person import Person

SCENES = {
    "beach": ("sky", "sand", "sun"),
    "meadow": ("sky", "grass"),
    "night": ("stars", "moon"),
    "sea": ("sky", "water"),
}
EACH, TAGGED = 10, 7
"""`beach/beach-0.png` to `beach-6.png` carry their scene's keywords and are done; 7 to 9 don't."""
COLOURS = {
    "beach": ((120, 180, 240), (235, 210, 140)),
    "meadow": ((130, 190, 235), (50, 150, 60)),
    "night": ((10, 10, 40), (25, 20, 30)),
    "sea": ((140, 195, 245), (10, 60, 150)),
}


def draw_scene(scene, rng):
    above, below = (tuple(np.add(c, rng.integers(-9, 10, 3)).tolist()) for c in COLOURS[scene])
    image = Image.new("RGB", (96, 64), above)
    pen, (x, y) = ImageDraw.Draw(image), rng.integers(4, (70, 14))
    pen.rectangle((0, rng.integers(28, 44), 96, 64), below)
    if scene in ("beach", "night"):
        pen.ellipse((x, y, x + 14, y + 14), "yellow" if scene == "beach" else "white")
    noise = rng.integers(-8, 9, (64, 96, 1))
    return Image.fromarray(np.clip(np.asarray(image) + noise, 0, 255).astype(np.uint8))


@pytest.fixture(scope="session")
def templates(tmp_path_factory):
    """Three folders, made once: "bare" pictures, "indexed", and "trained" on their keywords."""
    root, rng = tmp_path_factory.mktemp("templates"), np.random.default_rng(0)
    for scene in SCENES:
        (root / "bare" / scene).mkdir(parents=True)
        for number in range(EACH):
            draw_scene(scene, rng).save(root / "bare" / scene / f"{scene}-{number}.png")
    with Project(shutil.copytree(root / "bare", root / "indexed")) as project:
        index(project, "classic")
    with Project(shutil.copytree(root / "indexed", root / "trained")) as project:
        tagged = {
            scene: [project.picture(f"{scene}/{scene}-{n}.png").id for n in range(TAGGED)]
            for scene in SCENES
        }
        for scene, keywords in SCENES.items():
            tag(project, tagged[scene], confirm=keywords)
        tag(project, [picture for each in tagged.values() for picture in each], done=True)
        train(project)
        refresh_scores(project)
    return root


@pytest.fixture
def folder(request, templates, tmp_path):
    """The trained one, unless parametrised indirectly with "indexed" or "bare"."""
    return shutil.copytree(templates / getattr(request, "param", "trained"), tmp_path / "pictures")


@pytest.fixture(autouse=True)
def no_leaks(qapp):
    """As in the program, garbage is collected on the window's thread alone."""
    if not qapp.styleSheet():
        theme().apply("light")
    before = set(threading.enumerate())
    gc.disable()
    yield
    gc.collect(1)
    gc.enable()
    assert [thread.name for thread in set(threading.enumerate()) - before] == []


@pytest.fixture
def settle(qtbot, qapp):
    """Waits until an open project has stored, trained and answered all that it was asked."""

    def wait(opened):
        for _ in range(3):
            qtbot.waitUntil(lambda: not opened.busy, timeout=120_000)
            qapp.processEvents()

    return wait


@pytest.fixture
def opened(folder, settle):
    opened = OpenProject(Project(folder))
    opened.begin()
    settle(opened)
    yield opened
    opened.close()


@pytest.fixture
def press(qtbot, qapp, opened, settle):
    """Types text or presses keys wherever the keyboard is, and waits for what follows."""

    def send(*keys, held=Qt.KeyboardModifier.NoModifier):
        qapp.processEvents()
        for key in (each for part in keys for each in (part if isinstance(part, str) else [part])):
            qtbot.keyClick(qapp.activePopupWidget() or qapp.focusWidget(), key, held)
        settle(opened)

    return send


@pytest.fixture
def visitor(qtbot, settle):
    """A person who has not started the program yet."""
    visitor = Person(qtbot, settle)
    yield visitor
    visitor.quit()


@pytest.fixture
def person(visitor, folder):
    return visitor.start(folder)
