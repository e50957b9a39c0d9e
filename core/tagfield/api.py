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
    """A keyword's full path, its probability on a picture, and whether that is enough to offer it.

    >>> pictures.suggest("new.png", top=1)
    [Suggestion(keyword=..., probability=..., suggested=...)]
    """

    keyword: str
    probability: float
    suggested: bool


@checked
def open_project(
    folder: PathName, project: PathName | None = None, *, author: str = ""
) -> "Collection":
    """Open a folder of pictures.

    Args:
        folder: The pictures, in any folders below it.
        project: The directory for decisions and caches, `folder/.tagfield` by default.
        author: The name that decisions carry; by default the one `tagfield-cli author` shows.

    >>> with tagfield.open_project("more") as others:
    ...     others.search()
    []
    """
    name = checked_name(author)
    opened = Project(_path(folder), None if project is None else _path(project))
    opened.journal.author = name
    return Collection(opened)


@checked
def read_image(path: PathName, max_side: int) -> Pixels:
    """Upright 8-bit sRGB pixels (height, width, 3), reduced to fit `max_side` but never enlarged.

    `clip.mp4#t=12.5` names a moment in a video. Raises `TagfieldError` with the cause.

    Args:
        path: The file.
        max_side: The longer side at most, in pixels.

    >>> tagfield.read_image("photos/heron.png", 16).shape
    (16, 16, 3)
    """
    _require_at_least(1, max_side=max_side)
    return decode.read_image(path, int(max_side))


@checked
def load_model(path: PathName, *, weights: PathName | None = None) -> "Model":
    """Open a file that `Collection.export_model` wrote. It needs no project.

    Args:
        path: The model file.
        weights: A folder with the backbone's weights, in place of the download.

    >>> "sea" in tagfield.load_model("birds.tagfield").keywords
    True
    """
    return Model(PortableModel(_path(path), None if weights is None else _path(weights)))


@checked_methods
class Model:
    """A trained model, from `load_model`. `keywords` has the full path of each of its keywords.

    >>> sorted(tagfield.load_model("birds.tagfield").keywords)
    ['Birds', 'Birds|heron', 'sea']
    """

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
        """A picture's keywords, the most probable first.

        Args:
            picture_path: Any picture's file.
            top: How many at most. None gives all.
            features: The picture's vector, where the model is for features of your own.

        >>> model = tagfield.load_model("birds.tagfield")
        >>> len(model.suggest("photos/new.png", top=2))
        2
        """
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
    """An open project, from `open_project`. Every change is stored at once and can be undone.

    >>> pictures = tagfield.open_project("photos")
    >>> pictures.search()
    ['heron.png', 'new.png', 'sea.png']
    >>> pictures.close()
    """

    def __init__(self, project: Project) -> None:
        self._opened = project
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Back up and let go of the project. A `with` block does it too.

        >>> pictures.close()
        """
        self._is_closed = True
        self._opened.close()

    def index(self, features: str | None = None) -> dict[str, str]:
        """Find pictures and compute their features. Returns the cause for each unreadable file.

        Args:
            features: "siglip2", "dinov2", "classic" or "own". The project remembers it.

        >>> pictures.index("classic")
        {}
        """
        return indexing.index(self._project(), features).problems

    def folders(self) -> list[Folder]:
        """The first folder, whose name is empty, and the further ones.

        >>> [(folder.name, folder.pictures) for folder in pictures.folders()]
        [('', 3)]
        """
        return list_folders(self._project())

    def add_folder(self, folder: PathName, name: str | None = None) -> str:
        """Add a folder, whose pictures `index` will name `NAME:path/in/it.jpg`. Returns NAME.

        Args:
            folder: Where it is.
            name: NAME, by default made from the folder's own.

        >>> pictures.add_folder("more", "Drive")
        'Drive'
        """
        return indexing.add_folder(self._project(), _path(folder), name)

    def move_folder(self, name: str, path: PathName, *, anyway: bool = False) -> None:
        """Say where a further folder is now.

        Args:
            name, path: The folder's name, and its new place.
            anyway: Take the place even if none of its pictures is there.

        >>> name = pictures.add_folder("more")
        >>> pictures.move_folder(name, Path("more").rename("moved"))
        """
        indexing.move_folder(self._project(), name, _path(path), anyway=anyway)

    def remove_folder(self, name: str) -> None:
        """Take a further folder and its pictures out of the project. No file is deleted.

        Args:
            name: As `add_folder` returned it.

        >>> pictures.remove_folder(pictures.add_folder("more"))
        """
        indexing.remove_folder(self._project(), name)

    def file(self, image: PathName) -> Path:
        """Where a picture lies, in whichever folder. `read_image` takes it.

        Args:
            image: A picture's name, or its file's absolute path.

        >>> pictures.file("heron.png").is_file()
        True
        """
        return self._project().file(self._opened.picture(fspath(image)).path)

    def in_doubt(self) -> dict[str, str]:
        """For each file that may be an edit of the picture whose name it took, that picture.

        >>> pictures.in_doubt()
        {}
        """
        found = questions.open_questions(self._project())
        return {picture.path: former.path for picture, former in found}

    def relink(self, image: PathName, *, same: bool) -> None:
        """Say whether a file in doubt is its former picture, and so gets that one's keywords.

        Args:
            image: One of `in_doubt`.
            same: Whether the two are one picture.

        >>> for image in pictures.in_doubt():
        ...     pictures.relink(image, same=True)
        """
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
        """Read a keyword file or a thesaurus.

        Returns the reason for each name that matched no picture, and for each term that a locked
        vocabulary left out.

        Args:
            path: The file, a folder of annotation files, or YOLO's YAML.
            boxes: Take each keyword's largest box in a picture, as by `point`.
            language: Chooses among a thesaurus's names.
            mapping: The keyword for a term of the file.
            format, column: Settle what the file is, and which column holds the keywords.
            min_score: A model's guesses from this score are accepted in bulk, not left out.
            splits: Take the file's splits.

        >>> pictures.import_keywords("labels.csv", mapping={"shore": "sea"})
        {}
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

        Args:
            path: The keyword file.

        >>> pictures.lock_vocabulary()
        >>> list(pictures.unknown_terms("labels.csv"))
        ['shore']
        """
        plan = importing.plan_file(self._project(), _path(path))
        return {each.term: list(each.nearest) for each in plan.unknown}

    def lock_vocabulary(self, locked: bool = True) -> None:
        """While it is locked, neither tagging nor importing makes a keyword.

        Args:
            locked: False unlocks it.

        >>> pictures.lock_vocabulary()
        """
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
        """Change the properties that are given.

        Args:
            keyword: Its name, alias or full path.
            description: What it means, for people and for features that read text.
            aliases: Its other names, in place of those that it has.
            suggestible, suggestible_below: Whether it, and those under it, may be suggested.
            category: It is neither suggested nor written as a flat keyword.
            private: No sidecar, picture or model file gets it, or any under it.
            one_of: A picture has at most one child of it.

        >>> pictures.edit_keyword("Birds", one_of=True, aliases=["fowl"])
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
        """Add keywords to the vocabulary.

        Args:
            names: Each written as `heron`, `Animals|Birds|heron` or `jet: a military aircraft`.

        >>> pictures.add_keywords("Birds|gull", "jet: a military aircraft")
        """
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
        """Record decisions about a picture, as one step.

        Args:
            image: A picture's name, or its file's absolute path.
            add, reject, clear: The keywords to confirm, to reject, and to leave undecided.
            done: Whether the undecided keywords count as absent. None leaves the mark as it is.

        >>> pictures.tag("new.png", add="sea", reject=["heron"], done=True)
        """
        picture = self._project().picture(fspath(image)).id
        add, reject, clear = ([k] if isinstance(k, str) else k for k in (add, reject, clear))
        cleared = [self._opened.vocabulary.require(name) for name in clear]
        tagging.tag(self._opened, [picture], confirm=add, reject=reject, clear=cleared, done=done)

    def point(self, image: PathName, keyword: str, where: Sequence[float] | None) -> None:
        """Confirm a keyword, and say where it is.

        Args:
            image: A picture's name, or its file's absolute path.
            keyword: Its name, alias or full path.
            where: (x, y) or (left, top, right, bottom), as fractions of the upright picture. None
                forgets where, and changes nothing else.

        >>> pictures.point("heron.png", "heron", (0.8, 0.35))
        """
        project = self._project()
        picture = project.picture(fspath(image)).id
        if where is None:
            pointing.forget_spot(project, picture, project.vocabulary.require(keyword))
        else:
            pointing.point(project, picture, keyword, Spot.checked(*where))

    def keywords(self, image: PathName) -> list[str]:
        """A picture's confirmed keywords as full paths, without the parents that they imply.

        Args:
            image: A picture's name, or its file's absolute path.

        >>> pictures.keywords("heron.png")
        ['Birds|heron']
        """
        project = self._project()
        return keywords.keywords_on(project, project.picture(fspath(image)).id)

    def info(self, image: PathName) -> dict[str, Any]:
        """A picture's time, place, camera and caption, as `tagfield-cli info --json` has them.

        Args:
            image: A picture's name, or its file's absolute path.

        >>> pictures.info("heron.png")["image"]
        'heron.png'
        """
        project = self._project()
        return facts_record(project, project.picture(fspath(image)))

    def set_date(self, images: PathName | Iterable[PathName], date: str | Date | None) -> None:
        """Date pictures, in the project only.

        Args:
            images: One picture, or several.
            date: As exact as it is known. None goes back to the files' own.

        >>> pictures.set_date(["heron.png", "sea.png"], "1962-07")
        """
        text = date.isoformat() if isinstance(date, Date) else date
        dating.set_date(self._project(), self._ids(images), text)

    def shift_date(self, images: PathName | Iterable[PathName], by: str | timedelta) -> int:
        """Move dates, in the project only. Returns how many had one to move.

        Args:
            images: One picture, or several.
            by: How far.

        >>> pictures.set_date("sea.png", "2024-05-03T14:00")
        >>> pictures.shift_date(["sea.png", "new.png"], "-1y 2h")
        1
        """
        shift = times.parse_shift(by) if isinstance(by, str) else times.Shift(0, by.total_seconds())
        return dating.shift_date(self._project(), self._ids(images), shift)

    def set_split(self, images: PathName | Iterable[PathName], split: str | None) -> None:
        """Put pictures in a split. Validation and test pictures teach nothing.

        Args:
            images: One picture, or several.
            split: "train", "validation", "test", or None for no split.

        >>> pictures.set_split("sea.png", "test")
        >>> pictures.search("split:test")
        ['sea.png']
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
        """Deal pictures into splits, and return how many each then has.

        Each split gets its share of every keyword, and near-duplicates stay together.

        Args:
            shares: Of training, validation and test, or of the first and the last.
            seed: The same one deals alike.
            query: As in the search box. An empty one matches all.
            by_occasion: Keep occasions together too.

        >>> pictures.split((2, 1), by_occasion=False)["test"]
        1
        """
        project = self._project()
        pictures = search(project, query, rescore=True).tolist()
        splitting.split_at_random(project, pictures, shares, seed, by_occasion=by_occasion)
        return splitting.split_counts(project)

    def split_by_folders(self) -> dict[str, int]:
        """As `split`, going by folders such as `train/`, `val/` and `test/`.

        >>> Path("photos/test").mkdir()
        >>> _ = Path("photos/new.png").rename("photos/test/new.png"), pictures.index()
        >>> pictures.split_by_folders()["test"]
        1
        """
        project = self._project()
        splitting.split_by_folders(project, project.present().ids.tolist())
        return splitting.split_counts(project)

    def duplicates_across_splits(self) -> list[list[str]]:
        """The groups of near-duplicates that lie in more than one split.

        >>> pictures.duplicates_across_splits()
        []
        """
        project = self._project()
        return [[project.pictures[picture].path for picture in group] for group in leaks(project)]

    def evaluate(self, split: str | None = None, *, model: str | None = None) -> dict[str, Any]:
        """Score the "validation" or "test" pictures, or else cross-validate those in training.

        Returns the last row of `tagfield-cli evaluate --json`, with the others as `by_keyword` and
        its warnings as `notes`.

        Args:
            split: The one to score, or None to cross-validate.
            model: Another than the project's own.

        >>> pictures.set_split("sea.png", "test")
        >>> "by_keyword" in pictures.evaluate("test")
        True
        """
        rows, summary, _, notes = evaluation_records(self._project(), split, model)
        return summary | {"by_keyword": rows, "notes": notes}

    def history(self, image: PathName | None = None) -> list[dict[str, Any]]:
        """The steps taken, or a picture's decisions, as `tagfield-cli history --json` has them.

        Args:
            image: The picture, or None for the steps.

        >>> len(pictures.history("heron.png")) > 0
        True
        """
        project = self._project()
        if image is None:
            return step_records(project)
        return decision_records(project, project.picture(fspath(image)).id)

    def disagreements(self) -> list[dict[str, Any]]:
        """The other answers that wait, as `tagfield-cli disagreements --json` has them.

        >>> pictures.disagreements()
        []
        """
        found = disagreements.open_disagreements(self._project())
        return [disagreements.disagreement_record(self._opened, each) for each in found]

    def keep_mine(self, image: PathName | None = None, keyword: str | None = None) -> int:
        """Settle disagreements by keeping your answers. Returns how many.

        Args:
            image, keyword: Only those about this picture, or this keyword.

        >>> pictures.keep_mine(keyword="sea")
        0
        """
        return self._settle(image, keyword, theirs=False)

    def take_theirs(self, image: PathName | None = None, keyword: str | None = None) -> int:
        """Like `keep_mine`, but the other answers replace yours.

        Args:
            image, keyword: Only those about this picture, or this keyword.

        >>> pictures.take_theirs("heron.png")
        0
        """
        return self._settle(image, keyword, theirs=True)

    def undo(self) -> bool:
        """Undo the last step. False if there was none.

        >>> pictures.tag("new.png", add="sea")
        >>> pictures.undo(), pictures.keywords("new.png")
        (True, [])
        """
        return self._project().journal.undo() is not None

    def redo(self) -> bool:
        """Take again the step that was last undone. False if there was none.

        >>> pictures.undo(), pictures.redo()
        (True, True)
        """
        return self._project().journal.redo() is not None

    def train(self, model: str | None = None, *, everything: bool = False) -> list[str]:
        """Retrain what is stale, and return those keywords.

        Args:
            model: "fused", "mmcrf" or "plsa-crf". The project remembers it.
            everything: Fit all keywords, and what they share, again.

        >>> "sea" in pictures.train(everything=True)
        True
        """
        report = training.train(self._project(), model, everything)
        return [self._opened.vocabulary.path(keyword) for keyword in report.retrained]

    def use_context(self, on: bool = True) -> None:
        """Let `fused` go by time, place, folder, names and captions, or judge each picture alone.

        The project remembers it, like `tagfield-cli settings --set context=off`.

        Args:
            on: False judges each picture alone.

        >>> pictures.use_context(False)
        """
        self._project().configure(context=on)

    def suggest(self, image: PathName, top: int | None = None) -> list[Suggestion]:
        """A picture's undecided keywords, the most probable first.

        Args:
            image: A picture's name, or its file's absolute path.
            top: How many at most. None gives all.

        >>> sorted(each.keyword for each in pictures.suggest("new.png"))
        ['Birds', 'Birds|heron', 'sea']
        """
        _require_at_least(0, top=top)
        project = self._project()
        return [
            Suggestion(project.vocabulary.path(keyword), probability, suggested)
            for _, ranked in suggesting.suggest(project, [project.picture(fspath(image)).id], top)
            for keyword, probability, suggested in ranked
        ]

    def explain(self, image: PathName, keyword: str) -> dict[str, Any]:
        """The parts of a keyword's score, with the fields of `tagfield-cli explain --json`.

        Args:
            image: A picture's name, or its file's absolute path.
            keyword: Its name, alias or full path.

        >>> 0 < pictures.explain("new.png", "sea")["probability"] < 1
        True
        """
        project = self._project()
        picture, site = project.picture(fspath(image)).id, project.vocabulary.require(keyword)
        return explaining.as_record(project, explaining.explain(project, picture, site))

    def locate(self, image: PathName, keyword: str) -> Floats:
        """A map (rows, columns) over the upright picture, from 0 to 1 where the keyword is.

        It shows the best place even if the keyword is absent or goes by the whole picture. It is
        level where there is nothing to go by: with `classic` features, or before any example.

        Args:
            image: A picture's name, or its file's absolute path.
            keyword: Its name, alias or full path.

        >>> float(pictures.locate("heron.png", "heron").max())
        1.0
        """
        project = self._project()
        picture, site = project.picture(fspath(image)).id, project.vocabulary.require(keyword)
        return locating.locate(project, [picture], site)[0].map

    def search(self, query: str = "") -> list[str]:
        """The pictures that match a query.

        Args:
            query: As in the search box. An empty one matches all.

        >>> pictures.search("confirmed:Birds")
        ['heron.png']
        """
        project = self._project()
        return [project.pictures[p].path for p in search(project, query, rescore=True).tolist()]

    def occasions(self, query: str = "") -> list[Occasion]:
        """The pictures grouped by gaps in time and place, or else by folder; the earliest first.

        Args:
            query: Only the occasions that hold a picture that matches.

        >>> [len(occasion.images) for occasion in pictures.occasions()]
        [3]
        """
        project = self._project()
        return list(list_occasions(project, search(project, query, rescore=True)))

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
        """Write the keywords.

        Args:
            format: Such as "csv", "xmp" or "embedded"; `tagfield-cli export --help` lists them.
            path: The file or folder to write. Formats beside the pictures take none.
            images: Only these.
            update_date: With `embedded`, let each file's date change.
            or_sidecar: With `embedded`, give an XMP sidecar to a picture that writing would harm.
            aliases: They follow their keywords into sidecars and pictures.
            group: The "one of" of `class-folders`.

        >>> pictures.export("csv", "keywords.csv")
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

        Args:
            path: The file to write.

        >>> pictures.export_model("mine.tagfield")["examples"]
        2
        """
        report = model_files.export_model(self._project(), _path(path))
        return asdict(report) | {"notice": model_files.VECTORS_NOTICE}

    def use_model(self, path: PathName) -> dict[str, str]:
        """Start from another project's vocabulary and learning. It indexes, as `index` does.

        Args:
            path: A file from `export_model`. The project keeps a copy.

        >>> with tagfield.open_project("more") as others:
        ...     others.use_model("birds.tagfield"), len(others.suggest("gull.png"))
        ({}, 3)
        """
        return model_files.use_model(self._project(), _path(path))[1].problems

    def import_features(
        self, path: PathName, *, replace: bool = False, partial: bool = False
    ) -> dict[str, Any]:
        """Use a table of embeddings as the features, or add its rows to them.

        Returns the fields of `tagfield-cli features import --json`.

        Args:
            path: A `.npz` or Parquet file of names and vectors.
            replace: Drop the rows that were imported before.
            partial: Leave out the names that match no picture, in place of refusing the table.

        >>> np.savez("mine.npz", names=["heron.png", "sea.png"], vectors=np.eye(2, 64))
        >>> pictures.import_features("mine.npz")["without_features"]
        1
        """
        project, table = self._project(), _path(path)
        return asdict(
            feature_tables.import_features(project, table, replace=replace, partial=partial)
        )

    def export_features(self, path: PathName) -> int:
        """Write each picture's name and vector. Returns how many there were.

        Args:
            path: A `.npz` or `.parquet` file.

        >>> pictures.export_features("vectors.parquet")
        3
        """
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
