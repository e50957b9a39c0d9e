"""Keyword a picture collection in your own vocabulary.

The names in `__all__` are the public interface. So are those in `tagfield.estimators`. Every other
module of the package is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tagfield.errors import TagfieldError
from tagfield.runtime.privacy import switch_telemetry_off

if TYPE_CHECKING:
    from tagfield.api import Collection, Model, Suggestion, load_model, open_project, read_image
    from tagfield.browsing.folder_tree import Folder
    from tagfield.browsing.occasions import Occasion

    __version__: str

__all__ = [
    "Collection",
    "Folder",
    "Model",
    "Occasion",
    "Suggestion",
    "TagfieldError",
    "load_model",
    "open_project",
    "read_image",
]

switch_telemetry_off()


def __getattr__(name: str) -> Any:
    """Loads the interface on first use, so that importing one module does not load them all."""
    if name == "__version__":
        return import_module("importlib.metadata").version("tagfield")
    if name == "estimators":
        return import_module("tagfield.estimators")
    if name not in __all__:
        raise AttributeError(f"module 'tagfield' has no attribute {name!r}")
    return getattr(import_module("tagfield.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
