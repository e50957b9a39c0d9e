"""Review by picture: toggle its suggestions by number, and Enter stores them and moves on."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from tagfield.editing import copy_keywords, tag, typed_keywords
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.checklist import Checklist
from tagfield_gui.review.draft import Draft
from tagfield_gui.review.page import Page
from tagfield_gui.review.route import Route
from tagfield_gui.widgets.canvas import PictureCanvas
from tagfield_gui.widgets.controls import icon_button, label, typed_text
from tagfield_gui.widgets.keyword_field import KeywordField
from tagfield_gui.widgets.layouts import with_side_column

_KEYS = (
    ("1–0", "toggle"),
    ("A–Z", "type to add"),
    ("=", "same as previous"),
    ("→", "skip"),
    ("←", "back"),
)
_COLUMN = 300


class ByPicture(Page):
    def __init__(self, opened: OpenProject) -> None:
        work = QWidget()
        super().__init__(opened, "image-check-outline", work, _KEYS)
        self._drafts: dict[int, Draft] = {}
        self.route = Route(opened, self)
        self.source = QComboBox()
        self.source.setAccessibleName("Which pictures to review")
        self.source.addItems(["Review queue", "Current search"])
        self.canvas, self.checklist = PictureCanvas(opened), Checklist(opened)
        self.field = KeywordField(opened, "Type to add a keyword…", several=True)
        self.hint = label("", "muted", wrap=True)
        self.back = icon_button("chevron-left", "Back (Left)", partial(self.route.step, -1))
        self.skip = icon_button("chevron-right", "Skip (Right)", partial(self.route.step, 1))
        self.same = icon_button("content-duplicate", "Same as previous (=)", self._copy_previous)
        self._fill(work)
        self.source.activated.connect(lambda at: self._start(is_queue=at == 0))
        self.field.entered.connect(self._add)
        self.field.left.connect(self.checklist.setFocus)
        self.checklist.toggled.connect(self._refresh)
        self.route.moved.connect(self._present)
        self.route.failed.connect(self.explain_failure)
        self.trail.undone.connect(self.route.return_to)
        self.trail.redone.connect(partial(self.route.return_to, by=1))
        opened.focus.list_changed.connect(self._follow_search)
        opened.focus.selection_changed.connect(self._keep_selected)
        for signal in (opened.decisions_changed, opened.vocabulary_changed, opened.scores_changed):
            signal.connect(self._refresh)
        opened.pictures_changed.connect(self._refresh)

    @property
    def draft(self) -> Draft | None:
        if (picture := self.route.picture) is None:
            return None
        return self._drafts.setdefault(picture, Draft(self.opened.project, picture))

    def showEvent(self, event: QShowEvent) -> None:
        """The model may have learned much since a picture that was left untouched came up."""
        if (draft := self.draft) and all(line.choice is None for line in draft.lines):
            del self._drafts[draft.picture]
        self.route.resume()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, typed = event.key(), typed_text(event)
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not self.field.hasFocus():
            self.route.step(1 if key == Qt.Key.Key_Right else -1)
        elif typed == "=":
            self.same.click()
        elif self.is_working and (typed.isalpha() or typed == "+"):
            self.field.setFocus()
            if typed != "+":
                self.field.insert(typed)  # A key passed down could come back up, without end.
        else:
            super().keyPressEvent(event)

    def submit(self) -> None:
        draft = self.draft
        assert draft
        confirm, reject = draft.verdict()
        work = partial(tag, pictures=[draft.picture], confirm=confirm, reject=reject, done=True)
        self.trail.store(draft.picture, work)
        self.checklist.setFocus()
        self.route.step(1)

    def _fill(self, work: QWidget) -> None:
        with_side_column(work, self.canvas, (self.field, self.checklist, self.hint), _COLUMN)
        self.keyboard = self.checklist
        self.add_tools(self.same, self.back, self.skip, below=True)
        self.add_tools(self.source)
        self.setTabOrder(self.checklist, self.primary)

    def _start(self, is_queue: bool) -> None:
        self.source.setCurrentIndex(0 if is_queue else 1)
        self._drafts.clear()
        self.route.start(is_queue)

    def _present(self) -> None:
        if not self.isVisible():
            return
        route, opened = self.route, self.opened
        if route.picture is None:
            self._explain_end()
            return
        self.canvas.set_picture(route.picture)
        opened.thumbnails.preload(route.upcoming())
        opened.watch(route.upcoming())
        opened.focus.select([route.picture])
        self.checklist.setCurrentIndex(self.checklist.rootIndex())
        for each in (self.back, self.same):
            each.setEnabled(route.previous is not None)
        self.show_work()
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if (draft := self.draft) is None:
            self.route.extend()
            return
        project, route = self.opened.project, self.route
        draft.refresh()
        self.checklist.set_lines(draft.lines)
        if route.is_queue:
            place = f"{len(project.catalog.done):,} done. The queue brings those that teach most."
        else:
            place = f"{route.at + 1:,} of {len(route.pictures):,} in the search."
        done = " This one is done." if draft.picture in project.catalog.done else ""
        self.head(project.pictures[draft.picture].file_name, place + done)
        self._tally()

    def _tally(self) -> None:
        lines = self.checklist.lines
        self.primary.setText(f"Done with {counted(sum(x.is_on for x in lines), 'keyword')}")
        self.hint.setText(
            "Enter confirms what is ticked and marks the picture done, so the rest counts as no."
            if lines
            else "Nothing is suggested yet. Type what you see, and the next pictures learn from it."
        )

    def _explain_end(self) -> None:
        route = self.route
        self.head("By picture", "Finish one picture at a time.")
        if route.is_extending:
            self.explain("Choosing the next pictures…", "")
        elif not route.is_queue:
            heading = "That was the last picture" if route.pictures else "The search finds nothing"
            advice = "Search for something else, or go on with the pictures that teach most."
            self.explain(heading, advice, "Use the review queue", partial(self._start, True))
        elif any(picture not in self.opened.project.catalog.done for picture in route.pictures):
            advice = "Only the pictures that you skipped are left."
            self.explain(
                "The queue is empty", advice, "Go through them", partial(self._start, True)
            )
        else:
            advice = "Every picture that has been read is done, or is kept out of training."
            offer = "Review the current search"
            self.explain("The queue is empty", advice, offer, partial(self._start, False))

    def _add(self, text: str) -> None:
        self.checklist.setFocus()
        if draft := self.draft:
            tick = partial(self._tick, draft)
            self.opened.edit(
                lambda p: tag(p, [draft.picture], confirm=typed_keywords(p.vocabulary, text)), tick
            )

    def _copy_previous(self) -> None:
        if (draft := self.draft) and (source := self.route.previous):
            work = partial(copy_keywords, source=source, pictures=[draft.picture])
            self.opened.edit(work, partial(self._tick, draft))

    def _tick(self, draft: Draft, keywords: list[int]) -> None:
        """Also those that were confirmed already, and had been toggled off."""
        for line in draft.lines:
            if line.keyword in keywords and not line.is_on:
                line.choice = None
        self._refresh()

    def _follow_search(self, is_another: bool) -> None:
        asked = self.isVisible() and bool(self.opened.focus.query)
        if is_another and (asked or not self.route.is_queue):
            self._start(is_queue=False)

    def _keep_selected(self) -> None:
        if self.isVisible() and self.route.picture and not self.opened.focus.selection:
            self.opened.focus.select([self.route.picture])
