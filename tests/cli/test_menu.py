import configparser
import plistlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tagfield.runtime.directories import data_directory
from tagfield.runtime.menu import add_to_menu, remove_from_menu
from tagfield_resources import icon_path


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "Zoë's home"
    for variable in ("HOME", "APPDATA", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(home))
    return home


@pytest.fixture
def odd_python(tmp_path, monkeypatch):
    """Prints its arguments, from a path that needs every kind of quoting."""
    path = tmp_path / 'my "100%" $env' / "python"
    path.parent.mkdir()
    path.write_text('#!/bin/sh\necho "$@"\n')
    path.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(path))
    return path


def test_adding_twice_and_removing_leave_nothing(cli, home):
    (added,) = cli("menu", "--json").rows
    assert cli("menu", "--json").rows == [added]
    entry = Path(added["added"])
    assert entry.exists() and entry.is_relative_to(home)
    assert cli("menu", "--remove", "--json").rows == [{"removed": str(entry)}]
    assert not [p for top in (home, data_directory()) for p in top.rglob("*") if p.is_file()]
    assert "was not in the menu" in cli("menu", "--remove").out


@pytest.mark.skipif(sys.platform != "linux", reason="for Linux desktops")
def test_the_desktop_entry_quotes_its_python(odd_python, tmp_path):
    entry, parser = add_to_menu(icon_path("png")), configparser.RawConfigParser()
    parser.read(entry, "utf-8")
    fields = parser["Desktop Entry"]
    quoted = rf'"{tmp_path}/my \\"100%%\\" \\$env/python"'
    assert fields["Exec"] == f"{quoted} -P -m tagfield_gui.main %f"
    with Image.open(fields["Icon"]) as icon:
        assert icon.size == (512, 512)
    if validator := shutil.which("desktop-file-validate"):
        subprocess.run([validator, entry], check=True)


@pytest.mark.skipif(sys.platform == "win32", reason="runs a shell script")
def test_the_mac_bundle_starts_the_window(odd_python):
    contents = add_to_menu(icon_path("png"), "darwin") / "Contents"
    facts = plistlib.loads((contents / "Info.plist").read_bytes())
    printed = subprocess.check_output([contents / "MacOS" / facts["CFBundleExecutable"], "a b"])
    assert printed == b"-P -m tagfield_gui.main a b\n"
    with Image.open(contents / "Resources" / facts["CFBundleIconFile"]) as icon:
        assert icon.format == "ICNS"
    assert remove_from_menu("darwin") and not contents.parent.exists()


@pytest.mark.skipif(sys.platform != "win32", reason="needs the Windows shell")
def test_the_shortcut_opens_no_console():
    stored = add_to_menu(icon_path("png")).read_bytes()
    assert b"pythonw.exe" in stored
    for text in ("-P -m tagfield_gui.main", str(data_directory() / "menu-icon.ico")):
        assert text.encode("utf-16-le") in stored
