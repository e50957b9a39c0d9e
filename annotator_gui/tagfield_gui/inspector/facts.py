"""When, where and with what the picture was taken, and what its author says of it."""

from PySide6.QtWidgets import QWidget

from tagfield.browsing import facts_in_words
from tagfield.search import quote
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import ElidedLabel, icon_button, tooltip
from tagfield_gui.widgets.date_dialog import DateDialog
from tagfield_gui.widgets.layouts import horizontal, vertical


class FactLines(QWidget):
    """A line shows only if it has something to say."""

    def __init__(self, opened: OpenProject) -> None:
        super().__init__()
        self._opened = opened
        self.when, self.words = ElidedLabel("muted"), ElidedLabel()
        self.equipment = ElidedLabel("muted")
        self.place = icon_button("map-marker-outline", "Pictures taken nearby", self._find_nearby)
        self.date = icon_button("calendar-edit-outline", "Set or shift the date…", self._edit_date)
        first = horizontal(spacing=0)
        first.addWidget(self.when, 1)
        for control in (self.place, self.date):
            control.setFixedSize(26, 22)
            first.addWidget(control)
        column = vertical(self, spacing=1)
        column.addWidget(self.words)
        column.addLayout(first)
        column.addWidget(self.equipment)
        opened.focus.selection_changed.connect(self._follow)
        opened.pictures_changed.connect(self._follow)
        opened.decisions_changed.connect(self._follow)

    def _follow(self) -> None:
        project, selection = self._opened.project, self._opened.focus.selection
        is_one = len(selection) == 1
        facts = facts_in_words(project, project.pictures[selection[0]]) if is_one else {}

        def joined(*names: str) -> str:
            return "  ·  ".join(dict.fromkeys(facts[name] for name in names if name in facts))

        facts.setdefault("Taken", "No date" if is_one else "Set or shift their dates")
        self.when.setText(joined("Taken", "Rating"))
        self.words.setText(joined("Title", "Caption"))
        self.equipment.setText(joined("Camera", "Lens", "Place"))
        for line in (self.words, self.equipment):
            line.setVisible(bool(line.text()))
        self.place.setVisible("Place" in facts)
        self.place.setToolTip(tooltip(f"Pictures taken near {facts.get('Place')}"))

    def _find_nearby(self) -> None:
        picture = self._opened.project.pictures[self._opened.focus.selection[0]]
        self._opened.show_search(f"near:{quote(picture.path)}", order="")

    def _edit_date(self) -> None:
        DateDialog(self._opened, self).open()
