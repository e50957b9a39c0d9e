"""Drawing a keyword in the tree, and renaming it there."""

from PySide6.QtCore import (
    QAbstractItemModel,
    QPointF,
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import QFont, QKeySequence, QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from tagfield.editing import rename
from tagfield.store.records import Keyword
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tagfield_gui.widgets.keys import cap_width, paint_cap
from tagfield_gui.widgets.listing import Index
from tagfield_gui.widgets.painting import paint_icon

KEYWORD_ROLE = Qt.ItemDataRole.UserRole


class KeywordRows(QStyledItemDelegate):
    """Counts and marks are looked up while painting, so that a correction touches no item."""

    def __init__(self, opened: OpenProject, tree: QWidget) -> None:
        super().__init__(tree)
        self._opened = opened
        self.counts: dict[int, int] = {}
        self.drop_target: int | None = None
        self.reviewed: int | None = None
        """The keyword under review. The selection is another matter: it stands for the search."""

    def describe(self, keyword: int) -> str:
        """In words, everything that the row shows by marks."""
        vocabulary = self._opened.project.vocabulary
        record, aliases = vocabulary[keyword], ", ".join(vocabulary.aliases(keyword))
        lines = (
            f"{vocabulary.path(keyword)}: confirmed on {self.counts.get(keyword, 0):,}",
            "Under review" if keyword == self.reviewed else "",
            record.description,
            aliases and f"Also called {aliases}",
            record.hotkey and f"Hotkey {_shown(record.hotkey)}",
            *(words for _, words in self._properties(record)),
            "Stale: has decisions that are not learned yet" if self._is_stale(keyword) else "",
        )
        return "\n".join(line for line in lines if line)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        keyword, vocabulary = index.data(KEYWORD_ROLE), self._opened.project.vocabulary
        if keyword not in vocabulary:
            return
        style, colour = option.widget.style(), theme().colour
        style.drawPrimitive(
            QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, option.widget
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        box = option.rect.adjusted(4, 0, -6, 0)
        box.setRight(self._paint_marks(painter, box, vocabulary[keyword]))
        _paint_name(painter, box, index.data(), keyword == self.reviewed)
        keyed = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
        if keyword == self.drop_target or option.state & keyed == keyed:
            painter.setPen(colour("accent"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
        painter.restore()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        keyword, name = index.data(KEYWORD_ROLE), editor.text()
        if name != index.data():
            self._opened.edit(lambda project: rename(project, keyword, name))

    def _paint_marks(self, painter: QPainter, box: QRect, keyword: Keyword) -> int:
        """From the right edge inwards. Returns where the name must end."""
        count, middle = f"{self.counts.get(keyword.id, 0):,}", box.top() + box.height() / 2
        painter.setPen(theme().colour("muted"))
        painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, count)
        right = box.right() - painter.fontMetrics().horizontalAdvance(count) - 6
        if self._is_stale(keyword.id):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme().colour("warning"))
            painter.drawEllipse(QPointF(right - 3, middle), 3, 3)
            right -= 12
        for icon, _ in self._properties(keyword):
            paint_icon(painter, QRect(right - 14, round(middle) - 7, 14, 14), icon, "muted")
            right -= 18
        if key := _shown(keyword.hotkey):
            right -= cap_width(painter.font(), key)
            paint_cap(painter, right, middle, key)
            right -= 6
        return right

    def _properties(self, keyword: Keyword) -> list[tuple[str, str]]:
        """An icon and words for each."""
        vocabulary = self._opened.project.vocabulary
        is_silent = not (keyword.category or vocabulary.is_suggestible(keyword.id))
        marks = (
            (keyword.category, "folder-outline", "A category: it only files other keywords"),
            (is_silent, "lightbulb-off-outline", "Never suggested"),
            (vocabulary.is_private(keyword.id), "eye-off-outline", "Private: no picture gets it"),
            (keyword.one_of, "radiobox-marked", "One of: a picture has at most one of these"),
        )
        return [(icon, words) for applies, icon, words in marks if applies]

    def _is_stale(self, keyword: int) -> bool:
        return keyword in self._opened.learning.stale


def _paint_name(painter: QPainter, box: QRect, name: str, is_reviewed: bool) -> None:
    painter.setPen(theme().colour("accent_text" if is_reviewed else "text"))
    if is_reviewed:
        painter.fillRect(
            box.left() - 4, box.top() + 4, 3, box.height() - 8, theme().colour("accent")
        )
        font = painter.font()
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        box = box.adjusted(4, 0, 0, 0)
    name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, name)


def _shown(hotkey: str) -> str:
    return QKeySequence(hotkey).toString(QKeySequence.SequenceFormat.NativeText)
