"""The current picture, large, with zoom."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from tagfield.editing import forget_spot
from tagfield_gui.gallery.pointing import PointingCanvas
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import ElidedLabel, button, icon_button, label
from tagfield_gui.widgets.empty import EmptyState
from tagfield_gui.widgets.layouts import horizontal, vertical
from tagfield_gui.widgets.light import light_caption, pointed_spot

_ZOOM_STEP = 1.5
_LAMP = "Show where the keyword is (Ctrl+Shift+L)"
_STEPS = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_PageUp: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_PageDown: 1,
}
_LEAVING = (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class PictureView(QWidget):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened, self._focus = opened, opened.focus
        self.setProperty("role", "canvas")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Picture view")
        self.canvas, self.empty = PointingCanvas(opened), EmptyState("image-outline")
        self.empty.say(
            "There is no picture to show",
            "Pick one in the gallery.",
            "Show all pictures",
            lambda: opened.show_search(""),
        )
        self.place, self._zoom = ElidedLabel("muted", is_path=True), label("", "muted")
        self.caption = label("", "muted", wrap=True)
        self.forget = button("Forget it", self._forget, "link")
        self.lamp = icon_button("lightbulb-on-outline", _LAMP, self.switch_light)
        self.lamp.setCheckable(True)
        self._lay_out()
        for signal in (opened.spotlight.changed, opened.decisions_changed, self.canvas.aim_changed):
            signal.connect(self._describe_light)
        self._describe_light()
        self.canvas.zoom_changed.connect(self._show_zoom)
        self._focus.selection_changed.connect(self._follow)
        self._focus.list_changed.connect(self._follow)

    def zoom(self, steps: int) -> None:
        self.canvas.zoom_by(_ZOOM_STEP**steps)

    def switch_light(self) -> None:
        self._opened.spotlight.switch(not self._opened.spotlight.is_on)

    def aim(self) -> None:
        """Begin to point with the keyboard."""
        self._opened.show_view("picture")
        if not self._opened.spotlight.is_on:
            self.switch_light()
        self.setFocus()
        self.canvas.aim()
        if not self.canvas.is_aiming:
            self._opened.notify("First choose the keyword to point at, in the inspector.")

    def showEvent(self, event: QShowEvent) -> None:
        if self._focus.current is None:
            self._focus.step(0)
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.canvas.take_key(event):
            return
        if key in _STEPS:
            self._focus.step(_STEPS[key])
        elif key in _LEAVING:
            self._opened.show_view("gallery")
        elif key == Qt.Key.Key_0:
            self.canvas.fit()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        bar = horizontal(spacing=4, margins=(10, 6, 10, 0))
        step = self._focus.step
        bar.addWidget(icon_button("chevron-left", "Previous picture (←)", lambda: step(-1)))
        bar.addWidget(icon_button("chevron-right", "Next picture (→)", lambda: step(1)))
        bar.addWidget(self.place, 1)
        bar.addWidget(self._zoom)
        bar.addWidget(self.lamp)
        bar.addWidget(icon_button("magnify-minus-outline", "Zoom out (-)", lambda: self.zoom(-1)))
        bar.addWidget(icon_button("magnify-plus-outline", "Zoom in (+)", lambda: self.zoom(1)))
        bar.addWidget(icon_button("fit-to-screen-outline", "Fit (0)", self.canvas.fit))
        self._pages = QStackedLayout()
        column = vertical(self, spacing=0)
        column.addLayout(bar)
        column.addLayout(self._pages, 1)
        below = horizontal(spacing=4, margins=(14, 0, 10, 4))
        below.addWidget(self.caption, 1)
        below.addWidget(self.forget)
        self.caption.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        column.addLayout(below)
        self._pages.addWidget(self.canvas)
        self._pages.addWidget(self.empty)

    def _follow(self) -> None:
        if not self.isVisible():
            return
        picture, pictures = self._focus.current, self._focus.pictures
        self.canvas.set_picture(picture)
        self._pages.setCurrentWidget(self.empty if picture is None else self.canvas)
        if picture is None:
            self.place.setText("")
            return
        path, row = self._opened.project.pictures[picture].path, self._focus.row(picture)
        self.place.setText(path if row is None else f"{row + 1:,} of {len(pictures):,}  ·  {path}")
        nearby = [] if row is None else pictures[max(row - 1, 0) : row + 3].tolist()
        self._opened.thumbnails.preload(reversed(nearby))
        self._opened.watch([picture, *nearby])

    def _describe_light(self) -> None:
        spotlight = self._opened.spotlight
        is_pointed = spotlight.is_on and pointed_spot(self._opened) is not None
        if self.canvas.is_aiming:
            advice = "Arrows move the ring, Enter points, Esc gives up."
        else:
            advice = "The mark is yours." if is_pointed else "Click or drag to point at it."
        caption = light_caption(self._opened)
        self.caption.setText(
            f"{caption} {advice}".strip() if caption or self.canvas.is_aiming else ""
        )
        self.forget.setVisible(is_pointed)
        self.lamp.setChecked(spotlight.is_on)

    def _forget(self) -> None:
        picture, keyword = self._opened.spotlight.picture, self._opened.spotlight.keyword
        if picture and keyword:
            self._opened.edit(lambda project: forget_spot(project, picture, keyword))
        self.setFocus()

    def _show_zoom(self) -> None:
        self._zoom.setText("" if self.canvas.zoom == 1 else f"{self.canvas.zoom:.1f}×")
