"""What the parts of a project may ask of it."""

from pathlib import Path
from typing import Protocol

from tagfield.store.catalog import Catalog
from tagfield.store.features import FeatureCache
from tagfield.store.pictures import Pictures
from tagfield.store.settings import Settings


class Stored(Protocol):
    pictures: Pictures
    settings: Settings
    cache: FeatureCache
    directory: Path
    cache_directory: Path

    @property
    def catalog(self) -> Catalog: ...
