"""Tagfield's entry in the desktop's menu, for this user alone.

It starts the window with the Python that is running now, so no environment need be activated.
"""

import os
import plistlib
import re
import shlex
import shutil
import sys
from pathlib import Path

import platformdirs
from PIL import Image

from tagfield.runtime.directories import data_directory

_ARGUMENTS = "-P -m tagfield_gui.main"
"""With -P, no file in the directory that it starts in is taken for a module."""
_PURPOSE = "Keyword a picture collection"
_BUNDLE = {
    "CFBundleName": "Tagfield",
    "CFBundleIdentifier": "local.tagfield",
    "CFBundlePackageType": "APPL",
    "CFBundleExecutable": "tagfield",
    "CFBundleIconFile": "tagfield.icns",
}


def entry_path(system: str = sys.platform) -> Path:
    if system == "win32":
        return Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Tagfield.lnk")
    if system == "darwin":
        return Path.home() / "Applications" / "Tagfield.app"
    return platformdirs.user_data_path("applications") / "tagfield.desktop"


def add_to_menu(icon: Path, system: str = sys.platform) -> Path:
    """Write the entry, over any earlier one. `icon` is a square PNG."""
    entry = entry_path(system)
    entry.parent.mkdir(parents=True, exist_ok=True)
    write = {"win32": _write_shortcut, "darwin": _write_bundle}.get(system, _write_desktop_entry)
    with Image.open(icon) as image:
        write(entry, image)
    return entry


def remove_from_menu(system: str = sys.platform) -> Path | None:
    """The entry that was removed, if there was one."""
    entry = entry_path(system)
    if not entry.exists():
        return None
    if entry.is_dir():
        shutil.rmtree(entry)
    else:
        entry.unlink()
    for ending in ("png", "ico"):
        _icon_path(ending).unlink(missing_ok=True)
    return entry


def _icon_path(ending: str) -> Path:
    return data_directory().absolute() / f"menu-icon.{ending}"


def _write_desktop_entry(entry: Path, icon: Image.Image) -> None:
    """As freedesktop.org's Desktop Entry Specification has it."""
    icon.save(_icon_path("png"))
    python = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("%", "%%")
    fields = {
        "Type": "Application",
        "Name": "Tagfield",
        "Comment": _PURPOSE,
        "Exec": f'"{python}" {_ARGUMENTS} %f',
        "Icon": str(_icon_path("png")),
        "Categories": "Graphics;Photography;",
        "StartupWMClass": "Tagfield",
    }
    lines = "".join(f"{key}={value}\n" for key, value in fields.items())
    entry.write_text("[Desktop Entry]\n" + lines.replace("\\", "\\\\"), "utf-8")


def _write_bundle(entry: Path, icon: Image.Image) -> None:
    contents = entry / "Contents"
    script = contents / "MacOS" / _BUNDLE["CFBundleExecutable"]
    for folder in (script.parent, contents / "Resources"):
        folder.mkdir(parents=True, exist_ok=True)
    (contents / "Info.plist").write_bytes(plistlib.dumps(_BUNDLE))
    icon.save(contents / "Resources" / _BUNDLE["CFBundleIconFile"])
    script.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {_ARGUMENTS} "$@"\n', "utf-8")
    script.chmod(0o755)


def _write_shortcut(entry: Path, icon: Image.Image) -> None:
    icon.save(_icon_path("ico"))
    without_a_console = Path(sys.executable).with_name("pythonw.exe")
    if sys.platform == "win32":
        from tagfield.runtime.shortcut import write_shortcut

        write_shortcut(entry, without_a_console, _ARGUMENTS, _icon_path("ico"), _PURPOSE)
