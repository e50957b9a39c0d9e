"""A project's decisions as the plain records that formats write."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from tagfield.errors import TagfieldError
from tagfield.exchange.terms import kept_statements
from tagfield.formats.records import (
    Details,
    Entry,
    KeywordFile,
    Prediction,
    Term,
    Verdict,
    Waiting,
    Withdrawal,
)
from tagfield.imaging.decode import decode
from tagfield.learning.suggesting import suggest
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.store.columns import Chosen
from tagfield.store.records import Decision, Source, State


def confirmed_keywords(
    project: Project,
    pictures: Chosen,
    bulk: bool,
    suggestions: bool,
    progress: Progress,
    withheld: Collection[int] = (),
) -> Iterator[Entry]:
    """An entry for each picture, in order. Parents that a child implies are left out."""
    catalog, paths = project.catalog, project.vocabulary.paths()
    ancestors = {keyword: catalog.vocabulary.ancestors(keyword) for keyword in paths}
    suggested = _suggestions(project, pictures, withheld, progress) if suggestions else {}
    for picture in pictures:
        decisions = _decisions(project, picture.id, bulk)
        confirmed = [k for k, decision in decisions.items() if decision.state == State.CONFIRMED]
        confirmed = [keyword for keyword in confirmed if keyword not in withheld]
        implied = {parent for keyword in confirmed for parent in ancestors[keyword]}
        keywords = tuple(paths[keyword] for keyword in confirmed if keyword not in implied)
        labelled = bool(keywords) or picture.id in catalog.done
        size = (picture.width, picture.height)
        guesses, split = suggested.get(picture.id, ()), catalog.splits.get(picture.id, "")
        yield Entry(picture.path, keywords, guesses, labelled, size, split=str(split))


def with_rejections(
    project: Project, pictures: Chosen, entries: Iterable[Entry]
) -> Iterator[Entry]:
    """Each picture's entry with all that it is known not to have, by a done mark too."""
    catalog, paths = project.catalog, project.vocabulary.paths()
    for picture, entry in zip(pictures, entries, strict=True):
        states = dict.fromkeys(catalog.covered(picture.id), State.REJECTED)
        states |= catalog.states(picture.id)
        no = tuple(
            paths[k] for k, state in states.items() if state == State.REJECTED and k in paths
        )
        yield entry._replace(rejected=no, labelled=entry.labelled or bool(no))


def with_sizes(project: Project, entries: Sequence[Entry], progress: Progress) -> list[Entry]:
    """A picture that has not been indexed is read for its size. One that cannot be keeps 0."""
    sized = list(entries)
    for number, entry in enumerate(entries):
        if not entry.size[0]:
            progress("Measuring pictures", number, len(entries))
            with suppress(TagfieldError):
                picture = decode(project.file(entry.name), 32)
                sized[number] = entry._replace(size=(picture.width, picture.height))
    return sized


def terms(project: Project) -> list[Term]:
    vocabulary = project.vocabulary
    return [
        Term(
            vocabulary.path(each.id),
            each.description,
            tuple(vocabulary.aliases(each.id)),
            each.hotkey,
            each.suggestible,
            each.uri,
            each.category,
            each.private,
            each.one_of,
            each.suggestible_below,
        )
        for each in vocabulary
    ]


def vocabulary_alone(project: Project) -> KeywordFile:
    catalog = project.catalog
    return KeywordFile(
        terms=terms(project), locked=catalog.is_locked, statements=kept_statements(catalog)
    )


def everything(project: Project, pictures: Chosen, bulk: bool) -> KeywordFile:
    """All that the lossless format holds."""
    catalog, paths = project.catalog, project.vocabulary.paths()
    scopes = {n: frozenset(paths[k] for k in s if k in paths) for n, s in catalog.scopes.items()}
    checked: dict[int, list[str]] = {}
    for picture_id, keyword in sorted(catalog.checked()):
        checked.setdefault(picture_id, []).append(paths[keyword])
    withdrawn, waiting = _other_answers(project, paths)
    entries = []
    for picture in pictures:
        decisions = _decisions(project, picture.id, bulk)
        verdicts = tuple(
            Verdict(paths[keyword], state == State.CONFIRMED, source.value, author, time)
            for keyword, (state, source, author, time) in decisions.items()
        )
        details = Details(
            picture.content,
            verdicts,
            scopes[catalog.done[picture.id]] if picture.id in catalog.done else None,
            picture.id in catalog.held_out,
            tuple(checked.get(picture.id, ())),
            date=(catalog.get("dates", (picture.id,)) or ("",))[0],
            done_by=catalog.done_by(picture.id) or ("", 0),
            withdrawn=tuple(sorted(withdrawn.get(picture.id, ()))),
            waiting=tuple(sorted(waiting.get(picture.id, ()))),
        )
        is_marked = details.done_for is not None or details.held_out or details.checked
        split = str(catalog.splits.get(picture.id, ""))
        if verdicts or is_marked or split or details.date or details.withdrawn or details.waiting:
            pointed = ((paths[k], catalog.spot(picture.id, k)) for k in decisions)
            spots = tuple((keyword, spot) for keyword, spot in pointed if spot)
            entries.append(Entry(picture.path, details=details, spots=spots, split=split))
    rules = [(paths[rule.keyword], rule.kind.value, paths[rule.other]) for rule in catalog.rules()]
    distinct = [(paths[first], paths[second]) for first, second in catalog.distinct_pairs()]
    whole = vocabulary_alone(project)
    return replace(
        whole,
        entries=entries,
        rules=rules,
        searches=catalog.searches(),
        distinct=distinct,
        folders=_folders(project, pictures),
    )


def _other_answers(
    project: Project, paths: Mapping[int, str]
) -> tuple[dict[int, list[Withdrawal]], dict[int, list[Waiting]]]:
    """Both by picture."""
    withdrawn, waiting = defaultdict(list), defaultdict(list)
    for picture, keyword, *rest in project.catalog.keys("withdrawn"):
        withdrawn[picture].append(Withdrawal(paths.get(keyword, ""), *rest))
    for picture, subject, kind, origin, against, theirs in project.catalog.disagreements():
        path = subject if isinstance(subject, str) else paths[subject]
        waiting[picture].append(Waiting(path, kind, origin, against, *theirs))
    return withdrawn, waiting


def _folders(project: Project, pictures: Chosen) -> dict[str, str]:
    """A selection says nothing of the folders that it has no picture from."""
    others = project.pictures.roots() - {picture.root for picture in pictures}
    return {
        root: str(place) for root, place in project.folders.further.items() if root not in others
    }


def _decisions(project: Project, picture: int, bulk: bool) -> dict[int, Decision]:
    decisions = sorted(project.catalog.decisions_on(picture).items())
    return {k: decision for k, decision in decisions if bulk or decision.source != Source.BULK}


def _suggestions(
    project: Project, pictures: Chosen, withheld: Collection[int], progress: Progress
) -> dict[int, tuple[Prediction, ...]]:
    paths, ids = project.vocabulary.paths(), pictures.ids.tolist()
    return {
        picture: tuple(
            Prediction(paths[k], round(p, 4))
            for k, p, marked in ranked
            if marked and k not in withheld
        )
        for picture, ranked in suggest(project, ids, 0, progress, all_suggested=True)
    }
