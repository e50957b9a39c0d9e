"""Reading a keyword file, whose content tells its format, or a folder of them."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tagfield.errors import TagfieldError
from tagfield.formats.lookalikes import refusal
from tagfield.formats.records import KeywordFile, joined
from tagfield.formats.registry import IMPORT_FORMATS, SUFFIXES
from tagfield.formats.source import Format, InputFile
from tagfield.formats.table_layout import Hints
from tagfield.splits import split_of_annotations


class Recognised(NamedTuple):
    title: str
    listing: KeywordFile


def read_keyword_file(path: Path, hints: Hints, format: str | None = None) -> Recognised:
    """`format` settles what the file is."""
    stated = IMPORT_FORMATS.get(format.lower()) if format else None
    if format and not stated:
        choices = ", ".join(sorted(IMPORT_FORMATS))
        raise TagfieldError(f"There is no format “{format}” to import. Choose from {choices}.")
    try:
        source = InputFile(path, hints)
        kind = stated or _format_of(source)
        if source.is_folder and not (kind and kind.recognises(source)):
            return _read_folder(source, stated)
        if kind is None:
            raise TagfieldError(refusal(source))
        return Recognised(kind.title, _read(source, kind))
    except OSError as error:
        raise TagfieldError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
    except TagfieldError as error:
        raise TagfieldError(f"Cannot import {path.name or path}. {error}") from error


def _format_of(source: InputFile) -> Format | None:
    return next((each for each in IMPORT_FORMATS.values() if each.recognises(source)), None)


def _read(source: InputFile, kind: Format, inside: str | None = None) -> KeywordFile:
    """`inside` is the file's own folder, within a folder that is imported."""
    assert kind.read
    try:
        listing = kind.read(source)
    except (AttributeError, LookupError, TypeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise TagfieldError(f"It is not laid out as {kind.title} is: {cause}.") from error
    if source.is_folder or any(entry.details for entry in listing.entries[:1]):
        return listing
    return _anchored(listing, source, inside)


def _anchored(listing: KeywordFile, source: InputFile, inside: str | None) -> KeywordFile:
    """Names may start from the file's own folder, as those in `train/metadata.jsonl` do."""
    start = source.hints.name_of(source.path.absolute()) or f"{inside or ''}/".lstrip("/")
    start = start.removesuffix(source.path.name)
    if not start:
        return listing
    plain = [entry.name for entry in listing.entries]
    readings = [plain, [start + name for name in plain]]
    if inside is not None or source.path.stem.lower() in ("metadata", "_classes"):
        readings.reverse()
    named = zip(listing.entries, source.hints.likeliest(readings), strict=True)
    return replace(listing, entries=[entry._replace(name=name) for entry, name in named])


def _read_folder(folder: InputFile, stated: Format | None) -> Recognised:
    """All its files that give pictures keywords. Each one's place or name tells its split."""
    found: defaultdict[str, list[KeywordFile]] = defaultdict(list)
    left_out, examples = [], {}
    for path in (path for path in folder.files if path.suffix.lower() in SUFFIXES):
        source, name = InputFile(path, folder.hints), path.relative_to(folder.path).as_posix()
        try:
            kind = _format_of(source)
            if kind is None or (stated and stated.title != kind.title):
                raise TagfieldError(f"It is not {stated.title}." if stated else refusal(source))
            listing = _read(source, kind, name.rpartition("/")[0])
            if not listing.entries:
                raise TagfieldError("It names no picture.")
            if listing.entries[0].details:
                raise TagfieldError("A lossless export is imported on its own.")
        except TagfieldError as error:
            left_out.append(f"{name} was left out. {error}")
            continue
        split = split_of_annotations(name) or ""
        entries = [entry._replace(split=entry.split or split) for entry in listing.entries]
        found[kind.title].append(replace(listing, entries=entries))
        examples[kind.name] = name
    if len(found) > 1:
        kinds = ", ".join(f"{kind} ({name})" for kind, name in examples.items())
        raise TagfieldError(f"It has files of several formats: {kinds}. Choose with --format.")
    if not found:
        advice = "It has no annotation files. For keywords beside pictures, import the sidecars."
        raise TagfieldError(" ".join([advice, *left_out[:1]]))
    ((title, listings),) = found.items()
    return Recognised(title, joined(listings, left_out))
