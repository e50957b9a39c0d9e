"""Live training as the window sees it: the events of its threads, as signals on this one."""

from PySide6.QtCore import QObject, Qt, Signal, Slot

from tagfield.learning import LiveTraining, TermReader, events
from tagfield.project import Project
from tagfield_gui.tasks import TaskStage


class Learning(QObject):
    learned = Signal(object)
    """An `events.Learned`: sites were retrained."""
    rescored = Signal()
    stale_changed = Signal()
    stage_changed = Signal()
    failed = Signal(object)
    _happened = Signal(object)

    def __init__(self, project: Project, is_live: bool, parent: QObject) -> None:
        super().__init__(parent)
        self.is_live = is_live
        self.stale: frozenset[int] = frozenset()
        """The keywords with decisions that their site has not learned from."""
        self.stage: TaskStage | None = None
        """What takes long enough to be mentioned."""
        self._closed = False
        self._happened.connect(self._relay, Qt.ConnectionType.QueuedConnection)
        self.training = LiveTraining(project, self._happened.emit, is_live, begin=False)
        self.terms = TermReader(project, self.training)

    @property
    def busy(self) -> bool:
        return not self._closed and not self.training.wait(0)

    def set_live(self, is_live: bool) -> None:
        self.is_live = is_live
        self.training.set_live(is_live)
        self.stage_changed.emit()

    def close(self) -> None:
        self._closed = True
        self.terms.close()
        self.training.close()

    @Slot(object)
    def _relay(self, event: events.Event) -> None:
        if self._closed:
            return
        match event:
            case events.Learned():
                self.learned.emit(event)
            case events.Rescored():
                self.rescored.emit()
            case events.Stale(keywords) if keywords != self.stale:
                self.stale = keywords
                self.stale_changed.emit()
            case events.Working(name, done, total):
                self.stage = (self.stage or TaskStage("")).advanced(name, done, total)
                self.stage_changed.emit()
            case events.Idle():
                self.stage = None
                self.stage_changed.emit()
            case events.Failed(error):
                self.failed.emit(error)
