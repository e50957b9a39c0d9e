"""The order in which pictures come up for review: the review queue, or the current search."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from tagfield.errors import TagfieldError
from tagfield.review import review_queue
from tagfield_gui.open_project import OpenProject

_BATCH = 10
"""Few, so that the queue follows what has just been learned."""
_AHEAD = 3


class Route(QObject):
    moved = Signal()
    failed = Signal(object)

    def __init__(self, opened: OpenProject, parent: QObject) -> None:
        super().__init__(parent)
        self._opened = opened
        self.is_queue = True
        self.pictures: list[int] = []
        self.at = 0
        """One past the last picture at the end, and while the queue is being extended."""
        self.is_extending = False
        self._extending = opened.latest(self, self._extended, self._refused)

    @property
    def picture(self) -> int | None:
        return self.pictures[self.at] if self.at < len(self.pictures) else None

    @property
    def previous(self) -> int | None:
        return self.pictures[self.at - 1] if self.at else None

    def upcoming(self) -> list[int]:
        return self.pictures[self.at : self.at + 1 + _AHEAD]

    def start(self, is_queue: bool) -> None:
        """A search is taken up at its first picture that is not done."""
        focus, done = self._opened.focus, self._opened.project.catalog.done
        self._extending.forget()
        self.is_extending = False
        self.is_queue, self.pictures = is_queue, [] if is_queue else focus.pictures.tolist()
        self._go(next((at for at, each in enumerate(self.pictures) if each not in done), 0))

    def resume(self) -> None:
        """What the queue had in store was chosen before the person's work elsewhere."""
        if self.is_queue:
            del self.pictures[self.at + 1 :]
        self._go(self.at)

    def step(self, by: int) -> None:
        self._go(min(max(self.at + by, 0), len(self.pictures)))

    def return_to(self, picture: int, by: int = 0) -> None:
        if picture not in self.pictures:
            self.pictures.insert(self.at, picture)
        self._go(self.pictures.index(picture) + by)

    def extend(self) -> None:
        """Ask for more of the queue, if little of it is left."""
        if self.is_queue and len(self.pictures) - self.at <= _AHEAD + 1 and not self.is_extending:
            self._extending.ask(partial(review_queue, count=_BATCH, skip=set(self.pictures)))
            self.is_extending = True

    def _go(self, at: int) -> None:
        self.at = at
        self.extend()
        self.moved.emit()

    def _extended(self, pictures: list[int]) -> None:
        was_waiting, self.is_extending = self.picture is None, False
        self.pictures += [picture for picture in pictures if picture not in self.pictures]
        if was_waiting:
            self.moved.emit()

    def _refused(self, error: TagfieldError) -> None:
        self.is_extending = False
        self.failed.emit(error)
