"""A room's `__init__.pyi` lists the names that the window may use; each loads on first use."""

import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import tagfield

ROOMS = sorted(stub.parent.name for stub in Path(tagfield.__file__).parent.glob("*/__init__.pyi"))


@pytest.mark.parametrize("room", ROOMS)
def test_every_public_name_exists_and_no_module_hides_it(room):
    package = import_module(f"tagfield.{room}")
    assert package.__all__
    for name in package.__all__:
        getattr(package, name)
    modules = {module.name for module in pkgutil.iter_modules(package.__path__)}
    assert not modules.intersection(package.__all__)


def test_importing_a_room_loads_none_of_its_modules():
    rooms = [f"tagfield.{room}" for room in ROOMS]
    script = f"import sys, {', '.join(rooms)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "tagfield.review" in loaded
    assert not [module for module in loaded if module.rpartition(".")[0] in rooms]
