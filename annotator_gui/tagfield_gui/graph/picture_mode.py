"""The graph of the selected picture: its sweeps, and keywords flipped without saving them."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from tagfield.errors import TagfieldError
from tagfield.graph import PictureField, field_of_picture
from tagfield.learning import PART_TITLES, Sweep
from tagfield_gui.graph.atlas import Atlas
from tagfield_gui.graph.canvas import GraphCanvas
from tagfield_gui.graph.map_scene import map_scene
from tagfield_gui.graph.picture_card import PictureCard
from tagfield_gui.graph.picture_scene import picture_scene, staged
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import ElidedLabel, icon_button
from tagfield_gui.widgets.layouts import horizontal
from tagfield_gui.widgets.neighbours import NeighbourStrips
from tagfield_gui.widgets.wording import short, signed


class PictureMode(QObject):
    def __init__(
        self, opened: OpenProject, canvas: GraphCanvas, atlas: Atlas, neighbours: NeighbourStrips
    ) -> None:
        super().__init__(canvas)
        self._neighbours = neighbours
        self._opened, self._canvas, self._atlas = opened, canvas, atlas
        self.field: PictureField | None = None
        self.flips: dict[int, bool] = {}
        self._wanted: list[int] = []
        self._chosen: tuple[int, ...] = ()
        """Keywords, like `_wanted`."""
        self._picture: int | None = None
        self._back = 0
        """How many sweeps before the last."""
        self._nodes: list[int] = []
        self._positions = atlas.layout.positions
        self._reframe = True
        self._question = opened.latest(self, self._answered, self._refused)
        self.card = PictureCard(opened)
        self.card.untagged.toggled.connect(self.ask)
        self.card.flipped.connect(lambda: self.activate(self._chosen_nodes[0]))
        self.card.restored.connect(self._restore)
        for rows in (self.card.scores, self.card.effects):
            rows.chosen.connect(canvas.picked)
        self.earlier = icon_button("skip-previous", "Earlier sweep (,)", lambda: self.step(-1))
        self.later = icon_button("skip-next", "Later sweep (.)", lambda: self.step(1))
        self.stage = ElidedLabel("muted")
        self.controls = QWidget()
        row = horizontal(self.controls, spacing=4)
        for control in (self.earlier, self.later, self.stage):
            row.addWidget(control, control is self.stage)

    def show(self, atlas: Atlas, reframe: bool = False) -> None:
        if reframe or atlas.graph.names != self._atlas.graph.names:
            self.field, self._nodes, self._reframe = None, [], True
        self._atlas = atlas
        self.ask()

    def leave(self) -> None:
        self._neighbours.hide()
        self._question.forget()

    def ask(self) -> None:
        picture = self._opened.focus.current
        if picture != self._picture:
            self._picture, self._reframe = picture, True
            self.flips, self._wanted, self._chosen, self._back = {}, [], (), 0
        if picture is None:
            self._question.forget()
            self._say("Select a picture in the gallery, or step to one here, to see its energies.")
            return
        if self.field is None:
            self._say("Working it out…")
        asked = dict(self.flips), list(self._wanted), self.card.untagged.isChecked()
        self._question.ask(lambda project: field_of_picture(project, picture, *asked))

    def step(self, by: int) -> None:
        if self.field:
            self._back = min(max(self._back - by, 0), len(self.field.sweeps) - 1)
            self._draw(self.field)

    def pick(self, nodes: tuple[int, ...]) -> None:
        """An edge stands for the keyword that it bears on."""
        self._chosen = tuple(self._atlas.graph.keywords[list(nodes[-1:])].tolist())
        self.step(0)

    def find(self, node: int) -> None:
        self.pick((node,))
        if node not in self._nodes:
            self._wanted += self._chosen
            self.ask()

    def activate(self, node: int) -> None:
        if self.field:
            keyword, last = int(self._atlas.graph.keywords[node]), self.field.sweeps[-1]
            if self.flips.pop(keyword, None) is None:
                self.flips[keyword] = not last.on[last.keywords.searchsorted(keyword)]
            self._chosen, self._back = (keyword,), 0
            self._wanted.append(keyword)
            self.ask()

    def escape(self) -> None:
        if self._chosen:
            self.pick(())
        else:
            self._restore()

    def drop(self, node: int) -> None:
        self._positions = self._canvas.scene.positions

    def describe(self, nodes: tuple[int, ...]) -> str:
        graph, names = self._atlas.graph, [self._atlas.graph.names[node] for node in nodes]
        if self.field is None:
            return " and ".join(names)
        sweep, keywords = self._sweep(self.field), graph.keywords[list(nodes)].tolist()
        if len(nodes) == 1:
            at = sweep.keywords.searchsorted(keywords[0])
            site, score = sweep.site_score[at], sweep.score[at]
            pictures = self.field.from_pictures(keywords[0])
            edges = signed(score - site)
            edges += f" (other pictures {signed(pictures)})" if pictures else ""
            return f"{names[0]}: site {signed(site)}, edges {edges} = {signed(score)}"
        edge = next(each for each in sweep.edges if [each.neighbour, each.site] == keywords)
        parts = ", ".join(f"{PART_TITLES.get(n, n)} {signed(v)}" for n, v in edge.parts.items())
        return f"{names[0]} being {'on' if edge.on else 'off'} gives {names[1]}: {parts}"

    @property
    def _chosen_nodes(self) -> tuple[int, ...]:
        nodes = (self._atlas.graph.nodes.get(keyword) for keyword in self._chosen)
        return tuple(node for node in nodes if node is not None and node in self._nodes)

    def _sweep(self, field: PictureField) -> Sweep:
        return field.sweeps[-1 - self._back]

    def _restore(self) -> None:
        self.flips = {}
        self.ask()

    def _answered(self, field: PictureField) -> None:
        known = self._atlas.graph.nodes
        nodes = [known[keyword] for keyword in field.keywords if keyword in known]
        if nodes and (self._reframe or set(nodes) != set(self._nodes)):
            standing = {} if self._reframe else {n: self._positions[n] for n in self._nodes}
            self._positions = staged(self._atlas, nodes, standing)
        self.field, self._nodes = field, nodes
        self.step(0)

    def _refused(self, error: TagfieldError) -> None:
        self._say(str(error))

    def _say(self, note: str) -> None:
        self.field, self._nodes = None, []
        self._neighbours.hide()
        self.card.show_note(self._picture, note)
        self.controls.setEnabled(False)
        self.stage.clear()
        self._canvas.present(map_scene(self._atlas, threshold=2), (), reframe=True)

    def _draw(self, field: PictureField) -> None:
        sweep, steps = self._sweep(field), len(field.sweeps) - 1
        chosen = self._chosen[0] if self._chosen_nodes else None
        scene = picture_scene(self._atlas, self._positions, self._nodes, sweep, self.flips, chosen)
        self._canvas.present(scene, self._chosen_nodes, self._reframe)
        self._reframe = False
        self.card.show_field(self._atlas, field, sweep, self.flips, chosen)
        self._show_neighbours(field, chosen)
        self.controls.setEnabled(True)
        self.earlier.setEnabled(self._back < steps)
        self.later.setEnabled(self._back > 0)
        self.stage.setText(_stage(steps - self._back, steps))

    def _show_neighbours(self, field: PictureField, chosen: int | None) -> None:
        """Of the chosen keyword, or else of the one that other pictures raise most."""
        graph = self._atlas.graph
        shown = [keyword for keyword in field.neighbours if keyword in graph.nodes]
        keyword = max(shown, key=field.from_pictures, default=None) if chosen is None else chosen
        if keyword in shown:
            name = short(graph.names[graph.nodes[keyword]])
            self._neighbours.show_neighbours(field.neighbours[keyword], name)
        else:
            self._neighbours.hide()


def _stage(sweep: int, sweeps: int) -> str:
    if sweep == 0:
        return "Start: decisions alone" if sweeps else "Settled from the start"
    return f"Sweep {sweep} of {sweeps}" + (", settled" if sweep == sweeps else "")
