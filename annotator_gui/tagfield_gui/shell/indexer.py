"""Keeping the project up with its folder, from the first choice of features to each rescan."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tagfield.browsing import UNTAGGED
from tagfield.errors import TagfieldError
from tagfield.features.backbones.weights import DownloadFailed
from tagfield.indexing import IndexReport, index, scan
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.wording import counted
from tagfield_datasets.sample import prepare_sample
from tagfield_gui.open_project import OpenProject
from tagfield_gui.shell.banner import Banner
from tagfield_gui.shell.doubts import DoubtsDialog
from tagfield_gui.shell.features import FeaturesDialog
from tagfield_gui.shell.waiting import DisagreementNotice
from tagfield_gui.tasks import Ending, Task
from tagfield_gui.transfer.actions import offer_own_keywords

_FIRST_STEP = (
    "A third of the sample has no keywords yet. Select one of those pictures, and press a "
    "suggestion's number to confirm it, or Shift and the number to reject it."
)


class Indexer(QObject):
    finished = Signal()

    def __init__(self, opened: OpenProject, banner: Banner, window: QWidget) -> None:
        super().__init__(window)
        self._opened, self._banner, self._window = opened, banner, window
        self._task: Task | None = None
        self._is_sample = False
        self._notice = DisagreementNotice(opened, banner)
        self.device = ""
        """Where features were last computed."""
        self.unlisted: dict[str, str] = {}
        """The cause for each folder that the last scan could not look into."""

    def begin(self, is_sample: bool) -> None:
        self._opened.drives.came.connect(self.rescan)
        self._is_sample = is_sample
        self.rescan()

    def rescan(self) -> None:
        opened = self._opened
        if opened.project.settings.features:
            self.read()
        elif self._is_sample:
            prepare = partial(prepare_sample, first=lambda: opened.on_screen, apart=True)
            self._track(opened.start("Preparing the sample", prepare, self._introduce_sample))
        else:
            self._track(opened.start("Finding pictures", scan, lambda _: self._welcome()))

    def choose_features(self) -> FeaturesDialog:
        dialog = FeaturesDialog(self._opened, self._window)
        dialog.chosen.connect(self._banner.hide)
        dialog.chosen.connect(self.read)
        dialog.rejected.connect(self._remind)
        dialog.open()
        return dialog

    def read(self, features: str | None = None, weights: str = "") -> None:
        """Index the folder, in place of any run that is under way."""
        opened = self._opened

        def work(project: Project, progress: Progress) -> IndexReport:
            if features and not weights and project.settings.weights:
                project.configure(weights="")
            folder = Path(weights).expanduser() if weights else None
            return index(
                project,
                features,
                progress,
                first=lambda: opened.on_screen,
                weights=folder,
                apart=True,
            )

        self._track(opened.start("Checking the folder", work, self._report, self._refuse))

    def _track(self, task: Task) -> None:
        if self._task:
            self._task.cancel()
        self._task = task
        task.ended.connect(self._ended)

    def _ended(self) -> None:
        if self._task and self._task.ending == Ending.CANCELLED:
            self._banner.say(
                "Reading was stopped. Pictures that have not been read get no suggestions.",
                "Go on reading",
                self.rescan,
            )
        self.finished.emit()

    def _welcome(self) -> None:
        if len(self._opened.project.pictures):
            dialog = self.choose_features()
            dialog.finished.connect(lambda: offer_own_keywords(self._opened, self._window))

    def _remind(self) -> None:
        if not self._opened.project.settings.features:
            self._banner.say(
                "You can keyword by hand. For suggestions, the pictures have to be read first.",
                "Choose how…",
                self.choose_features,
            )

    def _introduce_sample(self, notice: str) -> None:
        message = f"{notice} {_FIRST_STEP}".strip()
        self._banner.say(message, "Show them", lambda: self._opened.show_search(UNTAGGED))

    def _report(self, report: IndexReport) -> None:
        self.device, self.unlisted = report.device or self.device, report.changes.problems
        self._opened.notify(report.summary())
        if report.questions:
            self._banner.say(
                f"{counted(len(report.questions), 'file')} took the name of a picture with "
                "keywords, and may be an edit of it. The keywords are kept until you say.",
                "Compare…",
                lambda: DoubtsDialog(self._opened, report.questions, self._window).open(),
            )
        self.finished.emit()

    def _refuse(self, error: TagfieldError) -> None:
        if isinstance(error, DownloadFailed):
            self._banner.say(str(error), "Use the classic features", lambda: self.read("classic"))
        else:
            self._banner.say(str(error), "Try again", self.rescan)
