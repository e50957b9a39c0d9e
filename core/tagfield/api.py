"""The Python interface. Pictures and keywords go by name, and results are plain values."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date as Date
from datetime import timedelta
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

import numpy as np

from tagfield import indexing, times
from tagfield.arrays import Floats, Pixels
from tagfield.browsing.authors import decision_records, step_records
from tagfield.browsing.facts import facts_record
from tagfield.browsing.folder_tree import Folder, list_folders
from tagfield.browsing.occasions import Occasion, list_occasions
from tagfield.checking import checked, checked_methods
from tagfield.editing import dating, keywords, pointing, splitting, tagging
from tagfield.errors import TagfieldError
from tagfield.evaluation.leakage import leaks
from tagfield.evaluation.records import evaluation_records
from tagfield.exchange import disagreements, exporting, feature_tables, importing, model_files
from tagfield.exchange.boxes import with_boxes
from tagfield.imaging import decode
from tagfield.indexing import questions
from tagfield.learning import explaining, locating, suggesting, training
from tagfield.learning.portable import PortableModel
from tagfield.project import Project
from tagfield.regions import Spot
from tagfield.runtime.author import checked_name
from tagfield.search.finding import search
from tagfield.splits import required_split

PathName = str | PathLike[str]


@dataclass(frozen=True)
class Suggestion:
    keyword: str
    probability: float
    suggested: bool


@checked
def open_project(
    folder: PathName, project: PathName | None = None, *, author: str = ""
) -> "Collection":
    """Open a folder of pictures. Its project lives in `folder/.tagfield`, or in `project`.

    Decisions carry the name `author`, or else the one that `tagfield-cli author` shows.
    """
    name = checked_name(author)
    opened = Project(_path(folder), None if project is None else _path(project))
    opened.journal.author = name
    return Collection(opened)


@checked
def read_image(path: PathName, max_side: int) -> Pixels:
    """Upright 8-bit sRGB pixels (height, width, 3), reduced to fit `max_side` but never enlarged.

    `clip.mp4#t=12.5` names a moment in a video. Raises `TagfieldError` with the cause.
    """
    _require_at_least(1, max_side=max_side)
    return decode.read_image(path, int(max_side))


@checked
def load_model(path: PathName, *, weights: PathName | None = None) -> "Model":
    """Open a file that `Collection.export_model` wrote. It needs no project."""
    return Model(PortableModel(_path(path), None if weights is None else _path(weights)))


@checked_methods
class Model:
    """A trained model, from `load_model`. `keywords` has the full path of each of its keywords."""

    def __init__(self, model: PortableModel) -> None:
        self._model = model
        self.keywords = list(model.paths.values())

    def suggest(
        self,
        picture_path: PathName,
        top: int | None = None,
        *,
        features: Sequence[float] | None = None,
    ) -> list[Suggestion]:
        """A picture's keywords, the most probable first."""
        _require_at_least(0, top=top)
        vector = None if features is None else np.array(features, float)
        return [
            Suggestion(self._model.paths[keyword], probability, suggested)
            for keyword, probability, suggested in self._model.suggest(
                _path(picture_path), top, vector
            )
        ]


@checked_methods
class Collection:
    """An open project, from `open_project`. Every change is stored at once and can be undone."""

    def __init__(self, project: Project) -> None:
        self._opened = project
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._is_closed = True
        self._opened.close()

    def index(self, features: str | None = None) -> dict[str, str]:
        """Find pictures and compute their features. Returns the cause for each unreadable file."""
        return indexing.index(self._project(), features).problems

    def folders(self) -> list[Folder]:
        """The first folder, whose name is empty, and the further ones."""
        return list_folders(self._project())

    def add_folder(self, folder: PathName, name: str | None = None) -> str:
        """Add a folder, whose pictures `index` will name `NAME:path/in/it.jpg`. Returns NAME."""
        return indexing.add_folder(self._project(), _path(folder), name)

    def move_folder(self, name: str, path: PathName, *, anyway: bool = False) -> None:
        """Say where a further folder is now. Unless `anyway`, a picture of it must be there."""
        indexing.move_folder(self._project(), name, _path(path), anyway=anyway)

    def remove_folder(self, name: str) -> None:
        """Take a further folder and its pictures out of the project. No file is deleted."""
        indexing.remove_folder(self._project(), name)

    def file(self, image: PathName) -> Path:
        """Where a picture lies, in whichever folder. `read_image` takes it."""
        return self._project().file(self._opened.picture(fspath(image)).path)

    def in_doubt(self) -> dict[str, str]:
        """For each file that may be an edit of the picture whose name it took, that picture."""
        found = questions.open_questions(self._project())
        return {picture.path: former.path for picture, former in found}

    def relink(self, image: PathName, *, same: bool) -> None:
        """Say whether a file in doubt is its former picture, and so gets that one's keywords."""
        question = questions.question_about(self._project(), fspath(image))
        questions.answer(self._opened, [question], same=same)

    def import_keywords(
        self,
        path: PathName,
        *,
        boxes: bool = False,
        language: str | None = None,
        mapping: dict[str, str] | None = None,
        format: str | None = None,
        column: str | None = None,
        min_score: float | None = None,
        splits: bool = True,
    ) -> dict[str, str]:
        """Read a keyword file or a thesaurus. Returns the reason for each name that matched no
        picture, and for each term that a locked vocabulary left out.

        With `boxes`, each keyword's largest box in a picture is taken as by `point`. `language`
        chooses among a thesaurus's names, and `mapping` gives the keyword for a term of the file.

        `path` may be a folder of annotation files or YOLO's YAML. `format` settles what it is, and
        `column` which holds the keywords. A model's guesses are left out, but those that score at
        least `min_score` are accepted in bulk. Its splits are taken unless `splits` is false.
        """
        plan = importing.plan_file(
            self._project(),
            _path(path),
            column=column,
            language=language,
            format=format,
            min_score=min_score,
        )
        if mapping:
            plan = importing.map_terms(self._opened, plan, mapping)
        plan = plan if splits else replace(plan, splits={})
        importing.apply_import(self._opened, with_boxes(self._opened, plan) if boxes else plan)
        unknown = {each.term: "the locked vocabulary has no such keyword" for each in plan.unknown}
        return dict(plan.unmatched) | unknown

    def unknown_terms(self, path: PathName) -> dict[str, list[str]]:
        """A file's terms that the locked vocabulary lacks, each with the keywords nearest to it.

        Nothing is imported. Give `import_keywords` a `mapping` for those that should count.
        """
        plan = importing.plan_file(self._project(), _path(path))
        return {each.term: list(each.nearest) for each in plan.unknown}

    def lock_vocabulary(self, locked: bool = True) -> None:
        """While it is locked, neither tagging nor importing makes a keyword."""
        keywords.lock(self._project(), locked)

    def edit_keyword(
        self,
        keyword: str,
        *,
        description: str | None = None,
        aliases: str | Iterable[str] | None = None,
        suggestible: bool | None = None,
        suggestible_below: bool | None = None,
        category: bool | None = None,
        private: bool | None = None,
        one_of: bool | None = None,
    ) -> None:
        """Change the properties that are given; `aliases` replace those that it has.

        A `category` is neither suggested nor written as a flat keyword. No sidecar or picture gets
        a `private` keyword, or one under it. With `one_of`, a picture has at most one child of it.
        """
        project = self._project()
        keywords.update(
            project,
            project.vocabulary.require(keyword),
            description=description,
            aliases=[aliases] if isinstance(aliases, str) else aliases,
            suggestible=suggestible,
            suggestible_below=suggestible_below,
            category=category,
            private=private,
            one_of=one_of,
        )

    def add_keywords(self, *names: str) -> None:
        """Add keywords written as `heron`, `Animals|Birds|heron` or `jet: a military aircraft`."""
        keywords.add_keywords(self._project(), names)

    def tag(
        self,
        image: PathName,
        *,
        add: str | Iterable[str] = (),
        reject: str | Iterable[str] = (),
        clear: str | Iterable[str] = (),
        done: bool | None = None,
    ) -> None:
        """Confirm, reject and clear a picture's keywords. A `done` of None leaves its mark."""
        picture = self._project().picture(fspath(image)).id
        add, reject, clear = ([k] if isinstance(k, str) else k for k in (add, reject, clear))
        cleared = [self._opened.vocabulary.require(name) for name in clear]
        tagging.tag(self._opened, [picture], confirm=add, reject=reject, clear=cleared, done=done)

    def point(self, image: PathName, keyword: str, where: Sequence[float] | None) -> None:
        """Confirm a keyword, and say where it is. None forgets where, and changes nothing else.

        `where` is (x, y) or (left, top, right, bottom), as fractions of the upright picture:

            collection.point("pond.jpg", "heron", (0.8, 0.35))
        """
        project = self._project()
        picture = project.picture(fspath(image)).id
        if where is None:
            pointing.forget_spot(project, picture, project.vocabulary.require(keyword))
        else:
            pointing.point(project, picture, keyword, Spot.checked(*where))

    def keywords(self, image: PathName) -> list[str]:
        """A picture's confirmed keywords as full paths, without the parents that they imply."""
        project = self._project()
        return keywords.keywords_on(project, project.picture(fspath(image)).id)

    def info(self, image: PathName) -> dict[str, Any]:
        """A picture's time, place, camera and caption, as `tagfield-cli info --json` has them."""
        project = self._project()
        return facts_record(project, project.picture(fspath(image)))

    def set_date(self, images: PathName | Iterable[PathName], date: str | Date | None) -> None:
        """Date pictures in the project only, as `"1962-07"`. `None` goes back to the files' own."""
        text = date.isoformat() if isinstance(date, Date) else date
        dating.set_date(self._project(), self._ids(images), text)

    def shift_date(self, images: PathName | Iterable[PathName], by: str | timedelta) -> int:
        """Move dates in the project only, as `"-1y 2h"`. Returns how many had one to move."""
        shift = times.parse_shift(by) if isinstance(by, str) else times.Shift(0, by.total_seconds())
        return dating.shift_date(self._project(), self._ids(images), shift)

    def set_split(self, images: PathName | Iterable[PathName], split: str | None) -> None:
        """Put pictures in "train", "validation" or "test", or with None in no split.

        Validation and test pictures teach nothing. `search("split:test")` lists a split.
        """
        chosen = None if split is None else required_split(split)
        splitting.set_split(self._project(), self._ids(images), chosen)

    def split(
        self,
        shares: Sequence[float] = (80, 10, 10),
        *,
        seed: int = 0,
        query: str = "",
        by_occasion: bool = True,
    ) -> dict[str, int]:
        """Deal the pictures that match `query` into splits, and return how many each then has.

        `shares` are of training, validation and test, or of the first and the last. Each split gets
        its share of every keyword. Near-duplicates stay together, and `by_occasion` occasions too.
        """
        project = self._project()
        pictures = search(project, query, rescore=True).tolist()
        splitting.split_at_random(project, pictures, shares, seed, by_occasion=by_occasion)
        return splitting.split_counts(project)

    def split_by_folders(self) -> dict[str, int]:
        """As `split`, going by folders such as `train/`, `val/` and `test/`."""
        project = self._project()
        splitting.split_by_folders(project, project.present().ids.tolist())
        return splitting.split_counts(project)

    def duplicates_across_splits(self) -> list[list[str]]:
        """The groups of near-duplicates that lie in more than one split."""
        project = self._project()
        return [[project.pictures[picture].path for picture in group] for group in leaks(project)]

    def evaluate(self, split: str | None = None, *, model: str | None = None) -> dict[str, Any]:
        """Score the "validation" or "test" pictures, or else cross-validate those in training.

        Returns the last row of `tagfield-cli evaluate --json`, with the others as `by_keyword` and
        its warnings as `notes`.
        """
        rows, summary, _, notes = evaluation_records(self._project(), split, model)
        return summary | {"by_keyword": rows, "notes": notes}

    def history(self, image: PathName | None = None) -> list[dict[str, Any]]:
        """The steps taken, or a picture's decisions, as `tagfield-cli history --json` has them."""
        project = self._project()
        if image is None:
            return step_records(project)
        return decision_records(project, project.picture(fspath(image)).id)

    def disagreements(self) -> list[dict[str, Any]]:
        """The other answers that wait, as `tagfield-cli disagreements --json` has them."""
        found = disagreements.open_disagreements(self._project())
        return [disagreements.disagreement_record(self._opened, each) for each in found]

    def keep_mine(self, image: PathName | None = None, keyword: str | None = None) -> int:
        """Settle all disagreements, or those of a picture or a keyword. Returns how many."""
        return self._settle(image, keyword, theirs=False)

    def take_theirs(self, image: PathName | None = None, keyword: str | None = None) -> int:
        """Like `keep_mine`, but the other answers replace yours."""
        return self._settle(image, keyword, theirs=True)

    def undo(self) -> bool:
        """False if there was nothing to undo."""
        return self._project().journal.undo() is not None

    def redo(self) -> bool:
        return self._project().journal.redo() is not None

    def train(self, model: str | None = None, *, everything: bool = False) -> list[str]:
        """Retrain what is stale, and return those keywords. The project remembers `model`."""
        report = training.train(self._project(), model, everything)
        return [self._opened.vocabulary.path(keyword) for keyword in report.retrained]

    def use_context(self, on: bool = True) -> None:
        """Let `fused` go by time, place, folder, names and captions, or judge each picture alone.

        The project remembers it, like `tagfield-cli settings --set context=off`.
        """
        self._project().configure(context=on)

    def suggest(self, image: PathName, top: int | None = None) -> list[Suggestion]:
        """A picture's undecided keywords, the most probable first."""
        _require_at_least(0, top=top)
        project = self._project()
        return [
            Suggestion(project.vocabulary.path(keyword), probability, suggested)
            for _, ranked in suggesting.suggest(project, [project.picture(fspath(image)).id], top)
            for keyword, probability, suggested in ranked
        ]

    def explain(self, image: PathName, keyword: str) -> dict[str, Any]:
        """The parts of a keyword's score, with the fields of `tagfield-cli explain --json`."""
        project = self._project()
        picture, site = project.picture(fspath(image)).id, project.vocabulary.require(keyword)
        return explaining.as_record(project, explaining.explain(project, picture, site))

    def locate(self, image: PathName, keyword: str) -> Floats:
        """A map (rows, columns) over the upright picture, from 0 to 1 where the keyword is.

        It shows the best place even if the keyword is absent or goes by the whole picture. It is
        level where there is nothing to go by: with `classic` features, or before any example.
        """
        project = self._project()
        picture, site = project.picture(fspath(image)).id, project.vocabulary.require(keyword)
        return locating.locate(project, [picture], site)[0].map

    def search(self, query: str = "") -> list[str]:
        """The pictures that match a query; all of them for an empty one."""
        project = self._project()
        return [project.pictures[p].path for p in search(project, query, rescore=True).tolist()]

    def occasions(self, query: str = "") -> list[Occasion]:
        """The pictures grouped by gaps in time and place, or else by folder; the earliest first.

        With a query, only the occasions that hold a picture that matches.
        """
        project = self._project()
        return list_occasions(project, search(project, query, rescore=True))

    def export(
        self,
        format: str,
        path: PathName | None = None,
        *,
        images: PathName | Iterable[PathName] | None = None,
        update_date: bool = False,
        or_sidecar: bool = False,
        aliases: bool = False,
        group: str | None = None,
    ) -> None:
        """Write the keywords of `images`, or of all. Formats beside the pictures take no `path`.

        `embedded` keeps each file's date unless `update_date`. It leaves alone a picture that
        writing would harm, and with `or_sidecar` gives that an XMP sidecar. `aliases` follow
        their keywords into sidecars and pictures. `group` is the "one of" of `class-folders`.
        """
        report = exporting.export(
            self._project(),
            format,
            None if path is None else _path(path),
            pictures=None if images is None else self._ids(images),
            update_date=update_date,
            or_sidecar=or_sidecar,
            aliases=aliases,
            group=group,
        )
        if report.failures:
            raise TagfieldError(f"{report.summary()} {report.notes[-1]}")

    def export_model(self, path: PathName) -> dict[str, Any]:
        """Write the model as one file, and return the fields of `tagfield-cli model export --json`.

        The file holds vectors of training pictures, but no picture, path or private keyword.
        """
        report = model_files.export_model(self._project(), _path(path))
        return asdict(report) | {"notice": model_files.VECTORS_NOTICE}

    def use_model(self, path: PathName) -> dict[str, str]:
        """Start from another project's vocabulary and learning. It indexes, as `index` does."""
        return model_files.use_model(self._project(), _path(path))[1].problems

    def import_features(
        self, path: PathName, *, replace: bool = False, partial: bool = False
    ) -> dict[str, Any]:
        """Use a table of embeddings as the features, or add its rows to them.

        Returns the fields of `tagfield-cli features import --json`.
        """
        project, table = self._project(), _path(path)
        return asdict(
            feature_tables.import_features(project, table, replace=replace, partial=partial)
        )

    def export_features(self, path: PathName) -> int:
        """Write each picture's name and vector. Returns how many there were."""
        return feature_tables.export_features(self._project(), _path(path))

    def _settle(self, image: PathName | None, keyword: str | None, *, theirs: bool) -> int:
        images = [] if image is None else [fspath(image)]
        about = [] if keyword is None else [keyword]
        found = disagreements.open_disagreements(self._project(), images, about)
        if problems := disagreements.settle(self._opened, found, theirs=theirs):
            raise TagfieldError(f"Not settled: {len(problems):,} of {len(found):,}. {problems[0]}")
        return len(found)

    def _ids(self, images: PathName | Iterable[PathName]) -> list[int]:
        names = [images] if isinstance(images, str | PathLike) else images
        return [self._opened.picture(fspath(name)).id for name in names]

    def _project(self) -> Project:
        if self._is_closed:
            raise TagfieldError("This collection has been closed. Call `open_project` again.")
        self._opened.sync()
        return self._opened


def _path(name: PathName) -> Path:
    try:
        Path(name).expanduser().resolve()
    except RuntimeError as error:  # An unknown user's home, or a loop of links.
        raise TagfieldError(f"The path {name} leads nowhere. {error}") from error
    return Path(name).expanduser()


def _require_at_least(least: int, **numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < least:
            raise TagfieldError(f"`{name}` must be at least {least}, not {number}.")
