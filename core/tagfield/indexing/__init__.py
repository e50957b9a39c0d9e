"""Bringing a project up to date with its folders: which pictures there are, and their features."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.features.kinds import DEFAULT_KIND, OWN, Own, chosen_kind
from tagfield.indexing.describing import describe_pictures
from tagfield.indexing.further_folders import (
    StrangePlace,
    add_folder,
    move_folder,
    offered_name,
    remove_folder,
)
from tagfield.indexing.outside_edits import notice_outside_edits
from tagfield.indexing.own_features import latest_own, supply
from tagfield.indexing.questions import Question, answer, open_questions
from tagfield.indexing.scanning import Changes, scan
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.store.records import Status

__all__ = [
    "IndexReport",
    "Question",
    "StrangePlace",
    "add_folder",
    "answer",
    "describe_pictures",
    "index",
    "move_folder",
    "offered_name",
    "remove_folder",
    "scan",
]


@dataclass(frozen=True)
class IndexReport:
    features: str
    device: str
    """Where the features were computed; empty if there were none to compute."""
    pictures: int
    """Present and readable, after this run."""
    described: int
    """The pictures whose features this run computed."""
    regions_added: int
    """Those that kept their features, and were read for their regions alone."""
    changes: Changes
    problems: dict[str, str]
    """The cause for each file or folder that could not be read."""
    questions: list[Question]
    """The files that may or may not be the picture whose name they took."""
    outside_edits: int
    """The keywords that other programs have changed. Each waits as a disagreement."""
    without_features: int = 0
    """The pictures that the person's own features have no row for."""

    def summary(self) -> str:
        """One line, such as "120 pictures with dinov2 features (3 new, 1 unreadable)"."""
        counts = self.changes.counts() | {
            "given regions": self.regions_added,
            "without features": self.without_features,
            "unreadable": len(self.problems),
            "in doubt": len(self.questions),
            "disputed by another program": self.outside_edits,
        }
        parts = [f"{count:,} {name}" for name, count in counts.items() if count]
        parts += [f"{root or 'the first folder'} is offline" for root in self.changes.offline]
        details = ", ".join(parts)
        noun = "picture" if self.pictures == 1 else "pictures"
        return f"{self.pictures:,} {noun} with {self.features} features ({details or 'no changes'})"


def index(
    project: Project,
    features: str | None = None,
    progress: Progress = silent,
    *,
    first: Callable[[], Iterable[int]] = tuple,
    weights: Path | None = None,
    stack: bool | None = None,
    scheduler: str | None = None,
    apart: bool = False,
) -> IndexReport:
    """Find new, changed, moved and vanished pictures, and compute the features that are lacking.

    The pictures are in the project as soon as the folder has been walked. Features follow in
    batches, and a run that is cancelled or killed goes on from there the next time. `first` is
    asked again and again for the ids of pictures that should not wait, such as those on screen.

    The project remembers `features`, `weights` and `stack`; the first two only once they have
    proved to work, so a failed download (`DownloadFailed`) leaves it with the features it had.
    `scheduler` is the address of a Dask cluster to use in place of this machine's cores.
    With `apart`, those cores work in a second process, as a window needs.
    """
    name = features or project.settings.features or DEFAULT_KIND
    kind = chosen_kind(latest_own(project) if name == OWN else name)
    if weights and not weights.is_dir():
        raise TagfieldError(f"There is no weights folder {weights}.")
    if stack is not None:
        project.configure(stack=stack)
    changes = scan(project, progress, apart)

    def remember() -> None:
        chosen = {"features": kind.name} | ({"weights": str(weights.resolve())} if weights else {})
        if any(getattr(project.settings, name) != value for name, value in chosen.items()):
            project.configure(**chosen)

    work = describe_pictures(
        project,
        OWN if isinstance(kind, Own) else kind.name,
        progress,
        first=first,
        weights=weights,
        scheduler=scheduler,
        apart=apart,
        ready=remember,
    )
    lacking = supply(project, kind) if isinstance(kind, Own) else 0
    outside_edits = notice_outside_edits(project, progress)
    unreadable = {p.path: p.problem for p in project.pictures.having(Status.UNREADABLE)}
    present = len(project.present().ids)
    problems = dict(sorted((changes.problems | unreadable).items()))
    return IndexReport(
        kind.name,
        work.device,
        present,
        work.described,
        work.regions_added,
        changes,
        problems,
        open_questions(project),
        outside_edits,
        lacking,
    )
