"""Asking where to save the graph, and saving it."""

from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFileDialog

from tagfield.errors import cannot_write
from tagfield.exchange import destination
from tagfield.graph import GraphEdges, write_graphml
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield_gui.graph.atlas import Atlas
from tagfield_gui.graph.images import write_image
from tagfield_gui.graph.inks import community_inks
from tagfield_gui.graph.scene import Key
from tagfield_gui.graph.surface import Surface
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.wording import short

FORMATS = {"png": "PNG image", "svg": "SVG drawing", "graphml": "GraphML"}
_MOST_COMMUNITIES = 16


def export_graph(
    opened: OpenProject, surface: Surface, atlas: Atlas, links: GraphEdges, suffix: str
) -> None:
    """An image holds what is in view; GraphML holds every keyword, with `links`."""
    # Not into the pictures' folder, where an image would be indexed.
    proposed = str(Path.home() / f"concept-graph.{suffix}")
    kind = f"{FORMATS[suffix]} (*.{suffix})"
    name, _ = QFileDialog.getSaveFileName(surface, "Export the graph", proposed, kind)
    if not name:
        return
    path = Path(name if name.lower().endswith(f".{suffix}") else f"{name}.{suffix}")
    view, chosen = surface.view, surface.chosen
    keys = view.scene.keys + (_community_keys(atlas) if view.scene.whole else [])

    def write(project: Project, progress: Progress) -> None:
        destination(project, path, image=suffix == "png")
        try:
            if suffix == "graphml":
                write_graphml(path, atlas.graph, atlas.layout, links)
            else:
                write_image(path, view, chosen, keys)
        except OSError as error:
            raise cannot_write(path, error) from error

    opened.start("Exporting the graph", write, lambda _: opened.notify(f"Saved {path}"))


def _community_keys(atlas: Atlas) -> list[Key]:
    numbers = list(atlas.communities)[:_MOST_COMMUNITIES]
    inks = zip(numbers, community_inks(np.array(numbers)).tolist(), strict=True)
    return [Key("dot", ink, short(atlas.community_name(number), 40)) for number, ink in inks]
