"""A command imports only what it needs."""

import json
import subprocess
import sys
from importlib.metadata import version

import pytest

import tagfield
from tagfield.cli.commands import COMMANDS
from tagfield.editing.tagging import tag
from tagfield.learning.training import train

LIST_MODULES = """
import atexit, json, sys
atexit.register(lambda: print(json.dumps(list(sys.modules))))
from tagfield.cli.main import main
main()
"""
FUSED = "tagfield.models.fused.model"
HEAVY = {"PySide6", "cv2", "networkx", "numba", "onnxruntime", "openpyxl", "sklearn"} | {
    f"scipy.{part}" for part in ("linalg", "optimize", "sparse", "special", "stats")
}


def imported_by(*arguments):
    command = [sys.executable, "-c", LIST_MODULES, *map(str, arguments)]
    return set(json.loads(subprocess.check_output(command, text=True).splitlines()[-1]))


def test_help_imports_no_library_but_click():
    assert not imported_by("--help") & {"numpy", "rich", "tagfield.project", *HEAVY}


def test_status_imports_no_heavy_library(zoo):
    """If this fails, `python -X importtime` shows who imports it."""
    train(zoo.project)
    unwanted = {"PIL", "rich", "tagfield.models.mmcrf", *HEAVY}
    assert imported_by("status", zoo.project.folder) & {FUSED, *unwanted} == set()
    tag(zoo.project, [1], confirm=["unicorn"])
    assert imported_by("status", zoo.project.folder) & {FUSED, *unwanted} == {FUSED}


def test_status_sees_each_change_since_the_last_training(zoo, cli):
    def stale():
        return json.loads(cli("status", zoo.project.folder, "--json").out)["stale"]

    project = zoo.project
    train(project)
    assert stale() == []
    tag(project, [1], confirm=["unicorn"])
    assert "unicorn" in stale()
    project.journal.undo()
    assert stale() == []
    project.configure(model="mmcrf")
    assert stale()


def test_the_version(cli):
    assert tagfield.__version__ == version("tagfield")
    assert cli("--version") == (0, f"tagfield {tagfield.__version__}\n", "")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_listed_and_loads(cli, name):
    assert COMMANDS[name].summary[:25] in cli("--help").out
    result = cli(name, "--help")
    assert result.status == 0
    assert f" {name} [OPTIONS]" in result.out.splitlines()[0]


def test_a_mistyped_command_gets_a_hint(cli):
    result = cli("sugest")
    assert result.status == 2
    assert "Did you mean 'suggest'" in result.err
