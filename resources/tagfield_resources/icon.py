"""The application's icon."""

from pathlib import Path
from typing import Literal


def icon_path(ending: Literal["svg", "png"] = "svg") -> Path:
    """A tag that carries a small concept graph. The PNG is the SVG drawn at 512 pixels."""
    return Path(__file__).with_name(f"icon.{ending}")
