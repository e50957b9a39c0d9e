"""Beside the map while a keyword is chosen: its best pictures, its quality and its neighbours."""

from PySide6.QtCore import Signal

from tagfield.graph import pictures_with
from tagfield.wording import counted
from tagfield_gui.graph.atlas import Atlas
from tagfield_gui.graph.cards import BestPictures, Card, CardRow, Rows, side_by_side, title
from tagfield_gui.graph.inks import community_inks
from tagfield_gui.open_project import OpenProject
from tagfield_gui.tasks import Task
from tagfield_gui.widgets.controls import button, icon_button, label
from tagfield_gui.widgets.keyword_field import KeywordField
from tagfield_gui.widgets.wording import short

_MOST_NEIGHBOURS = 9


class NodeCard(Card):
    closed = Signal()
    focus_toggled = Signal()

    def __init__(self, opened: OpenProject) -> None:
        super().__init__("The chosen keyword")
        self._opened, self._keyword = opened, 0
        self._measuring: Task | None = None
        self._listing = opened.latest(self, lambda found: opened.show_pictures(*found))
        self.heading, self.count = title(), label("", "muted")
        close = icon_button("close", "Back to the overview (Esc)", self.closed.emit)
        self.best = BestPictures(opened, lines=2)
        self.focus_button = button("Focus", self.focus_toggled.emit)
        self.focus_button.setCheckable(True)
        self.focus_button.setToolTip("Show only this keyword and its neighbours (Enter)")
        self.show_all = icon_button("image-multiple-outline", "Show its pictures", self._list)
        self.review = icon_button("checkbox-multiple-marked-outline", "Review it", self._review)
        self.verdict, self.figures = label("", "heading", wrap=True), label("", "muted", wrap=True)
        self.measure = button("Measure again", self._measure)
        self.neighbours = Rows("Neighbours", "Neighbour", "Both", "Share")
        self.lonely = label("It has not met another keyword yet.", "muted", wrap=True)
        self.relate = KeywordField(opened, "Relate it to…", creates=False)
        self.add(side_by_side(self.heading, close), self.count, self.best)
        self.add(side_by_side(self.focus_button, self.show_all, self.review), 4)
        self.add(self.verdict, self.figures, self.measure, self.neighbours)
        self.add(self.lonely, 2, self.relate)

    def show_node(self, atlas: Atlas, node: int, focused: bool) -> None:
        graph = atlas.graph
        self._keyword, count = int(graph.keywords[node]), int(graph.counts[node])
        self.heading.setText(short(graph.names[node], 60))
        self.count.setText(f"Confirmed on {counted(count, 'picture')}")
        self.best.show_keywords(self._keyword)
        self.focus_button.setChecked(focused)
        self.show_all.setEnabled(count > 0)
        others, rows = graph.neighbours(node)[:_MOST_NEIGHBOURS], []
        inks = community_inks(atlas.layout.communities[others]).tolist()
        for other, ink in zip(others.tolist(), inks, strict=True):
            pair, name = graph.pair(node, other), graph.names[other]
            hint = f"{pair.shares[0]:.0%} of its pictures also have “{name}”"
            rows.append(
                CardRow((node, other), (name, f"{pair.both:,}", f"{pair.shares[0]:.0%}"), ink, hint)
            )
        self.neighbours.fill(rows)
        self.lonely.setVisible(not rows)
        project = self._opened.project
        if (
            count
            and project.settings.features
            and not (self._opened.quality.latest or self._measuring)
        ):
            self._measure()
        self._show_quality()

    def _show_quality(self) -> None:
        project = self._opened.project
        report, running = (
            self._opened.quality.latest,
            self._measuring and not self._measuring.ending,
        )
        quality = report.keywords.get(self._keyword) if report else None
        stale = report is None or report.is_stale(project)
        self.measure.setVisible(stale and not running and bool(project.settings.features))
        self.measure.setText("Measure again" if report else "Measure")
        if quality is None:
            self.verdict.setText("Quality")
            self.figures.setText("Measuring…" if running else "Not measured yet.")
            return
        self.verdict.setText(quality.advice.headline)
        lines = [quality.in_words()]
        if stale:
            lines.append("Measuring again…" if running else "Measured before your last changes.")
        self.figures.setText(" ".join(lines))

    def _measure(self) -> None:
        self._measuring = self._opened.start("Measuring quality", self._opened.quality.measure)
        self._measuring.ended.connect(self._show_quality)
        self._show_quality()

    def _list(self) -> None:
        keyword, heading = self._keyword, f"With “{self.heading.text()}”"
        self._listing.ask(lambda project: (pictures_with(project, keyword), heading))

    def _review(self) -> None:
        self._opened.focus.set_keyword(self._keyword)
        self._opened.show_view("review", "keyword")
