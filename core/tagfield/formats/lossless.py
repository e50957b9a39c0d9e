"""Tagfield's own format: every decision with its author, and the vocabulary with its rules."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from tagfield import times
from tagfield.errors import TagfieldError
from tagfield.formats import triples
from tagfield.formats.records import Details, Entry, KeywordFile, Term, Verdict, Waiting, Withdrawal
from tagfield.formats.source import Format
from tagfield.formats.text import write_json
from tagfield.regions import Spot
from tagfield.splits import Split
from tagfield.wording import time_text

TITLE = "Tagfield"
MARKER = "tagfield"
VERSION = 2
_STATES = {"confirmed": True, "rejected": False}
_ANSWERS = {"confirmed": 1, "rejected": -1, "absent": 0}
_ANSWER_NAMES = {state: name for name, state in _ANSWERS.items()}
_KINDS = ("opposite", "done", "annotations", "outside")
_SOURCES = ("hand", "imported", "bulk")
_FLAGS = ("suggestible", "category", "private", "one_of", "suggestible_below")
_RULES = ("implies", "excludes", "muted")


def read_lossless(document: Mapping[str, Any]) -> KeywordFile:
    if document["version"] > VERSION:
        raise TagfieldError("It was written by a newer Tagfield. Update Tagfield to read it.")
    scopes = [frozenset(map(str, scope)) for scope in document["scopes"]]
    return KeywordFile(
        [_entry(picture, scopes) for picture in document["pictures"]],
        [_term(each) for each in document["keywords"]],
        [
            (str(r["keyword"]), _one_of(r["rule"], _RULES), str(r["other"]))
            for r in document["rules"]
        ],
        {name: str(query) for name, query in document["searches"].items()},
        folders={name: str(place) for name, place in document.get("folders", {}).items()},
        distinct=[(str(a), str(b)) for a, b in document.get("not_synonyms", ())],
        is_hand_over=document["version"] > 1,
        locked=bool(document.get("locked")),
        statements=triples.from_json(document.get("statements", {})),
    )


def write_lossless(path: Path, listing: KeywordFile) -> None:
    scopes: dict[frozenset[str], int] = {}
    pictures = [_picture(e, e.details, scopes) for e in listing.entries if e.details]
    document = {
        "format": MARKER,
        "version": VERSION,
        "keywords": [term._asdict() for term in listing.terms],
        "locked": listing.locked,
        "statements": listing.statements,
        "rules": [{"keyword": a, "rule": kind, "other": b} for a, kind, b in listing.rules],
        "not_synonyms": list(listing.distinct),
        "searches": dict(listing.searches),
        "scopes": [sorted(scope) for scope in scopes],
        **({"folders": dict(listing.folders)} if listing.folders else {}),
        "pictures": pictures,
    }
    write_json(path, document)


def _one_of(value: Any, allowed: Sequence[str]) -> str:
    if value not in allowed:
        raise TagfieldError(f"It has “{value}” where one of {', '.join(allowed)} belongs.")
    return str(value)


def _term(record: Mapping[str, Any]) -> Term:
    keyword, description, hotkey = (str(record[k]) for k in ("keyword", "description", "hotkey"))
    aliases = tuple(map(str, record["aliases"]))
    flags = {name: bool(record[name]) for name in _FLAGS if name in record}
    return Term(keyword, description, aliases, hotkey, uri=str(record.get("uri", "")), **flags)


def _entry(picture: Mapping[str, Any], scopes: Sequence[frozenset[str]]) -> Entry:
    verdicts = tuple(
        Verdict(
            str(each["keyword"]),
            _STATES[each["state"]],
            _one_of(each["source"], _SOURCES),
            *_signature(each),
        )
        for each in picture["decisions"]
    )
    details = Details(
        str(picture["content"]),
        verdicts,
        None if picture["done"] is None else scopes[picture["done"]],
        bool(picture["held_out"]),
        tuple(map(str, picture["checked"])),
        date=times.required(str(picture["date"])) if picture.get("date") else "",
        done_by=_signature(picture.get("done_by") or {}),
        withdrawn=tuple(
            Withdrawal(str(each["keyword"] or ""), _ANSWERS[each["state"]], *_signature(each))
            for each in picture.get("withdrawn", ())
        ),
        waiting=tuple(map(_waiting, picture.get("disagreements", ()))),
    )
    spots = tuple((str(k), Spot.checked(*box)) for k, box in picture.get("spots", {}).items())
    split = _one_of(picture["split"], list(Split)) if picture.get("split") else ""
    return Entry(str(picture["file_name"]), details=details, spots=spots, split=split)


def _waiting(record: Mapping[str, Any]) -> Waiting:
    return Waiting(
        str(record["keyword"]),
        _one_of(record["kind"], _KINDS),
        str(record["origin"]),
        str(record["against"]),
        _ANSWERS[record["state"]],
        _one_of(record["source"], _SOURCES),
        *_signature(record),
    )


def _signature(record: Mapping[str, Any]) -> tuple[str, int]:
    time = record.get("time")
    try:
        seconds = datetime.fromisoformat(time).timestamp() if time else 0
    except ValueError as error:
        raise TagfieldError(f"It has “{time}” where a time belongs.") from error
    return str(record.get("author") or ""), max(0, int(seconds))


def _signed(author: str, time: int) -> dict[str, str | None]:
    return {"author": author or None, "time": time_text(time)}


def _answer(each: Withdrawal | Waiting) -> dict[str, Any]:
    named = {"keyword": each.keyword or None, "state": _ANSWER_NAMES[each.state]}
    return each._asdict() | named | _signed(each.author, each.time)


def _picture(entry: Entry, details: Details, scopes: dict[frozenset[str], int]) -> dict[str, Any]:
    scope = details.done_for
    return {
        "file_name": entry.name,
        "content": details.content,
        "decisions": [
            {"keyword": keyword, "state": "confirmed" if yes else "rejected", "source": source}
            | _signed(author, time)
            for keyword, yes, source, author, time in details.verdicts
        ],
        "done": None if scope is None else scopes.setdefault(scope, len(scopes)),
        "done_by": None if scope is None else _signed(*details.done_by),
        "withdrawn": list(map(_answer, details.withdrawn)),
        "disagreements": list(map(_answer, details.waiting)),
        "held_out": details.held_out,
        "split": entry.split or None,
        "checked": details.checked,
        "date": details.date or None,
        "spots": dict(entry.spots),
    }


FORMATS = (
    Format(
        MARKER,
        TITLE,
        (".json",),
        lambda source: source.has_key("format", str) and source.json["format"] == MARKER,
        lambda source: read_lossless(source.json),
        write_lossless,
        "Tagfield: everything, without loss",
        "Also holds rejections, removals, authors, done marks and the vocabulary. "
        "For handing work to a colleague, and back.",
    ),
)
