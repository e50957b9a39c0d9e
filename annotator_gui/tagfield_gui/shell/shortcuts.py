"""The sheet of keys: those that no menu shows, then those of the menus."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialogButtonBox, QMainWindow, QMenu, QTreeWidgetItem

from tagfield_gui.widgets.dialog import Dialog
from tagfield_gui.widgets.listing import TwoColumns

Shortcuts = dict[str, list[tuple[str, str]]]

_OUTSIDE_MENUS: Shortcuts = {
    "Gallery and picture": [
        ("1 to 9", "Confirm that suggestion, or take it back"),
        ("Shift+1 to 9", "Reject that suggestion, or take it back"),
        ("Any letter", "Start typing a keyword, unless the letter is a keyword's hotkey"),
        ("Arrows", "Go to another picture; with Shift in the gallery, select several"),
        ("Ctrl+Down and Up", "Under headings: select the next and the previous occasion"),
        ("Ctrl+A", "Select all; Esc selects none"),
        ("Enter or Space", "Show the picture large, and go back"),
        ("+ and -", "Zoom the picture, or size the thumbnails; 0 fits the picture"),
    ],
    "Typing a keyword": [
        ("Enter", "Confirm the highlighted keyword"),
        ("Shift+Enter", "Confirm the text exactly as typed"),
        ("Esc", "Back to the pictures"),
    ],
    "List of keywords in the inspector": [
        ("Up and Down", "Choose the keyword to explain"),
        ("Space", "Confirm it, or take that back"),
        ("Del", "Reject it, or take that back"),
        ("Left and Right", "Go to another picture"),
    ],
    "Review by picture": [
        ("1 to 0", "Tick or untick that keyword"),
        ("Enter", "Store the picture as done, and go on"),
        ("Any letter, or +", "Type a keyword to add"),
        ("=", "The same keywords as the previous picture"),
        ("Right and Left", "Skip, and go back"),
    ],
    "Review by occasion": [
        ("1 to 0", "Give that keyword to all pictures; again, to none"),
        ("Up and Down", "Choose the keyword that the pictures answer for"),
        ("Left, Right and Space", "Go to a picture, and flip it; * looks closer"),
        ("Any letter, or +", "Type a keyword to add to all"),
        ("=", "The same keywords as the previous occasion"),
        ("Enter", "Store the occasion, and go on"),
        ("PgDn and PgUp", "Skip, and go back"),
    ],
    "Review sheets": [
        ("Space", "Flip the picture under the cursor; so does the key written on it"),
        ("0", "No to all; again, yes to all"),
        (".", "Yes up to here, no after"),
        ("?", "Unsure: leave it undecided"),
        ("M", "Zoom each picture to where the keyword was seen"),
        ("L and P", "Look closer; open the picture"),
        ("Enter", "Store the sheet, and go on"),
        ("PgDn", "The next keyword or group"),
    ],
    "Graph": [
        ("Arrows", "Choose the next keyword in that direction"),
        ("Shift+Arrows", "Move the chosen keyword"),
        ("Ctrl+Arrows", "Pan"),
        ("+ - 0", "Zoom in, zoom out, fit all"),
        ("Enter", "Focus on its neighbourhood; on a picture, flip it"),
        (", .", "Earlier and later sweep"),
        ("Esc", "Back"),
    ],
    "Quality": [
        ("Arrows", "Show the pictures behind a figure"),
        ("Enter", "Open them in the gallery"),
        ("Space", "Sort by this column"),
        ("Esc", "Back to all keywords"),
    ],
}


def shortcut_sheet(window: QMainWindow) -> Shortcuts:
    sheet = dict(_OUTSIDE_MENUS)
    for title in window.menuBar().actions():
        menu = title.menu()
        assert isinstance(menu, QMenu)
        if keyed := [each for each in menu.actions() if not each.shortcut().isEmpty()]:
            sheet[f"{title.iconText()} menu"] = [
                (each.shortcut().toString(QKeySequence.SequenceFormat.NativeText), each.iconText())
                for each in keyed
            ]
    return sheet


class ShortcutsDialog(Dialog):
    def __init__(self, window: QMainWindow) -> None:
        super().__init__("Keyboard shortcuts", window, QDialogButtonBox.StandardButton.Close)
        self.sheet = TwoColumns("Keyboard shortcuts", 170)
        self.sheet.setUniformRowHeights(False)  # A heading would set them all too low.
        bold = self.font()
        bold.setBold(True)
        for place, keys in shortcut_sheet(window).items():
            heading = QTreeWidgetItem(self.sheet, [place])
            heading.setFont(0, bold)
            heading.setFirstColumnSpanned(True)
            heading.addChildren([QTreeWidgetItem(list(row)) for row in keys])
        self.sheet.expandAll()
        self.body.addWidget(self.sheet)
        self.resize(700, 600)
