"""Working through suspects. Each starts as having its keyword; the person flips the others."""

from functools import partial

from PySide6.QtWidgets import QComboBox

from tagfield.review import Suspect, SuspectKind, find_suspects, is_open, settle_suspects
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.review.finding import FindingPage
from tagfield_gui.review.tiles import NO, UNSURE, YES, Tile
from tagfield_gui.widgets.layouts import is_low

_COLUMNS, _ROWS = 4, 2
_MOST = 1000
_KINDS: dict[str, SuspectKind | None] = {
    "Wrong and missing": None,
    "Only wrong": "wrong",
    "Only missing": "missing",
}

Round = list[tuple[Suspect, Tile]]


class Suspects(FindingPage[Suspect]):
    def __init__(self, opened: OpenProject) -> None:
        super().__init__(opened, "tag-search-outline", "Suspects")
        self.round: Round = []
        self._skipped: set[Suspect] = set()
        self._explaining = opened.latest(self, self._present)
        self.kind = QComboBox()
        self.kind.setAccessibleName("Which suspects")
        self.kind.addItems(list(_KINDS))
        self.kind.activated.connect(self.search)
        self.add_tools(self.kind, self.again)
        self.offer_zoom()
        self.trail.undone.connect(self._bring_back)
        self.trail.redone.connect(self.advance)

    def search(self) -> None:
        self._skipped.clear()
        kind = _KINDS[self.kind.currentText()]
        self._explaining.forget()
        self.look_for(
            "Looking for suspects",
            lambda p, told: find_suspects(p, _MOST, kind, told, partial(self.report, told)),
        )

    def advance(self) -> None:
        vocabulary, left = self.opened.project.vocabulary, self._open()
        if left:
            first = _varied(left)[: _COLUMNS * self._rows()]
            named = [(each, vocabulary.label(each.keyword)) for each in first]
            self._explaining.ask(lambda _: [(each, _tile(each, name)) for each, name in named])
            return
        self._explaining.forget()
        self.head("Suspects", "Keywords that are probably wrong, or probably missing.")
        if not self.is_complete:
            self.explain_wait()
        elif self.found:
            advice = "The model has learned from your fixes, and may now notice others."
            self.explain("No suspects left", advice, "Look again", self.search)
        else:
            advice = (
                "Suspects are found by comparing each picture's keywords with what the others "
                "teach. Keyword more pictures, mark them done, and look again."
            )
            self.explain("Nothing looks suspect", advice, "Look again", self.search)

    def recount(self) -> None:
        is_all = self.is_complete and len(self.found or ()) < _MOST
        order = "Worst first" if self.is_complete else "The worst found so far"
        self.head(
            ("" if is_all else "At least ") + counted(len(self._open()), "suspect"),
            f"{order}. Click the pictures that do not show their keyword, then Enter.",
        )

    def tally(self) -> None:
        fixed, right = self._sorted()
        self.primary.setText(f"Fix {len(fixed)}, keep {len(right)}")

    def submit(self) -> None:
        fixed, right = self._sorted()
        self._skipped.update(each for each, tile in self.round if tile.answer == UNSURE)
        self.lock()
        self.trail.store(
            self.round, partial(settle_suspects, fixed=fixed, right=right), self.advance
        )

    def _rows(self) -> int:
        return 1 if is_low(self) else _ROWS

    def _open(self) -> list[Suspect]:
        project, checked = self.opened.project, self.opened.project.catalog.checked()
        wanted = (each for each in self.found or () if each not in self._skipped)
        return [each for each in wanted if is_open(project, each, checked)]

    def _sorted(self) -> tuple[list[Suspect], list[Suspect]]:
        """Those to fix, and those that are right as they stand."""
        answered = [(s, tile.answer == YES) for s, tile in self.round if tile.answer != UNSURE]
        return (
            [each for each, has_it in answered if has_it == (each.kind == "missing")],
            [each for each, has_it in answered if has_it == (each.kind == "wrong")],
        )

    def _present(self, shown: Round) -> None:
        self.round = shown
        self.recount()
        self.lay([tile for _, tile in shown], _COLUMNS, self._rows())

    def _bring_back(self, shown: Round) -> None:
        self._explaining.forget()
        self._skipped.difference_update(each for each, _ in shown)
        self._present(shown)


def _varied(suspects: list[Suspect]) -> list[Suspect]:
    """The worst of each picture before any picture comes twice."""
    worst = {each.picture: each for each in reversed(suspects)}
    return sorted(suspects, key=lambda each: each is not worst[each.picture])


def _tile(suspect: Suspect, name: str) -> Tile:
    if suspect.kind == "wrong":
        captions = {YES: "Checked, it is right", NO: f"Reject “{name}”", UNSURE: "Skip"}
    else:
        captions = {YES: f"Add “{name}”", NO: "Checked, it is not there", UNSURE: "Skip"}
    heading = f"{suspect.kind.capitalize()}: {name}?"
    return Tile(
        suspect.picture,
        YES,
        captions,
        heading=heading,
        note=suspect.reason,
        keyword=suspect.keyword,
    )
