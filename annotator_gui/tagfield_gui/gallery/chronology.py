"""The gallery in the order of time: its headings, its timeline, and the ways to move by them."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from tagfield.arrays import Floats
from tagfield.browsing import Occasions, local_time
from tagfield.project import Project
from tagfield_gui.gallery.grid import Grid
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import button
from tagfield_gui.widgets.layouts import vertical
from tagfield_gui.widgets.throttle import Throttle

if TYPE_CHECKING:
    from tagfield_gui.gallery.timeline import Timeline


class _Dates(NamedTuple):
    occasions: Occasions
    times: Floats
    """Of all dated pictures, in order."""


class Chronology(QWidget):
    """Holds the timeline, and shows while the gallery is sorted by date or by occasion."""

    def __init__(self, opened: OpenProject, grid: Grid) -> None:
        super().__init__()
        self._opened, self._focus, self._grid = opened, opened.focus, grid
        self.timeline: Timeline | None = None
        self.widen = button("All dates", self._widen, "link", "close")
        self._dates: _Dates | None = None
        self._clock: Floats = np.zeros(0)
        """The time of each row of the list."""
        self._wider: dict[str, str] = {}
        """For each query that a drag has made, the one that it narrows."""
        self._asking = opened.latest(self, self._adopt)
        self._placing = Throttle(self, 100, self._show_place)
        self._column = vertical(self, spacing=0)
        self.hide()
        self.widen.hide()
        self._focus.list_changed.connect(self._follow_list)
        self._focus.query_changed.connect(self._offer_widening)
        for signal in (opened.pictures_changed, opened.decisions_changed):
            signal.connect(self._asking.ask_again)
        grid.verticalScrollBar().valueChanged.connect(self._placing.request)

    def _follow_list(self) -> None:
        if self._focus.order in ("date", "occasion") and not self._focus.title:
            self._asking.ask(self._gather)
        else:
            self._asking.forget()
            self._dates = None
        self._show()

    def _gather(self, project: Project) -> _Dates:
        occasions, known = project.occasions(), self._dates
        if known and known.occasions is occasions:
            return known
        return _Dates(occasions, _in_order(occasions.clock))

    def _adopt(self, dates: _Dates) -> None:
        if dates is not self._dates:
            self._dates = dates
            self._show()

    def _show(self) -> None:
        dates, is_headed = self._dates, self._focus.order == "occasion"
        self._grid.show_headings(dates.occasions if dates and is_headed else None)
        self.setVisible(bool(dates and len(dates.times)))
        if dates and len(dates.times):
            self._clock = dates.occasions.clock.take(self._focus.pictures, mode="clip")
            self._made_timeline().show_times(dates.times, _in_order(self._clock))
            self._show_place()

    def _made_timeline(self) -> "Timeline":
        if self.timeline is None:  # Importing pyqtgraph would delay the window's first showing.
            from tagfield_gui.gallery.timeline import Timeline

            self.timeline = Timeline()
            self.timeline.jumped.connect(self._jump)
            self.timeline.narrowed.connect(self._narrow)
            self._column.addWidget(self.timeline)
        return self.timeline

    def _show_place(self) -> None:
        if self.timeline and self._dates:
            row = self._grid.rows_in_view().start
            self.timeline.show_place(self._clock[row] if row < len(self._clock) else np.nan)

    def _jump(self, clock: float) -> None:
        if not np.isnan(self._clock).all():
            nearest = int(np.nanargmin(np.abs(self._clock - clock)))
            first = self._focus.row(next(iter(self._grid.headings.beyond(nearest, 0)), None))
            self._grid.jump_to(nearest if first is None else first)

    def _narrow(self, start: float, end: float) -> None:
        days = "..".join(local_time(each).date().isoformat() for each in (start, end))
        wider = self._wider.get(self._focus.query, self._focus.query.strip())
        query = f"({wider}) date:{days}" if wider else f"date:{days}"
        self._wider[query] = wider
        self._focus.search(query)

    def _widen(self) -> None:
        self._focus.search(self._wider[self._focus.query])
        self._grid.setFocus()

    def _offer_widening(self) -> None:
        self.widen.setVisible(self._focus.query in self._wider)


def _in_order(clock: Floats) -> Floats:
    return np.sort(clock[~np.isnan(clock)], kind="stable")
