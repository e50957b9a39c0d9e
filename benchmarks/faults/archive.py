"""A small archive for the kills to fall on, and what must hold of it afterwards."""

import json
import random
import shutil
from pathlib import Path
from xml.etree import ElementTree

from PIL import ExifTags, Image

from tagfield.editing.backups import list_backups
from tagfield.editing.keywords import keywords_on
from tagfield.editing.tagging import tag
from tagfield.exchange.exporting import export
from tagfield.formats import xmp
from tagfield.formats.embedded import read_embedded
from tagfield.formats.revision import Held
from tagfield.indexing import index
from tagfield.learning.suggesting import suggest
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield.runtime.atomic import replacing
from tagfield.store.records import DisagreementKind, State

NAMES = [f"{number}.{kind}" for number in range(5) for kind in ("jpg", "png", "tif", "webp")]
WORDS = [f"word {number}" for number in range(4)]
PICTURES, COLLEAGUE, EXPORT = "pictures", "colleague", "export.json"
"""Where they lie in the archive's directory."""

_FOREIGN, _RATING = "from another program", "{http://ns.adobe.com/xap/1.0/}Rating"
_SIDECAR = f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"
  xmlns:xmp="http://ns.adobe.com/xap/1.0/" rdf:about="" xmp:Rating="4">
<dc:subject><rdf:Bag><rdf:li>{_FOREIGN}</rdf:li></rdf:Bag></dc:subject>
</rdf:Description></rdf:RDF></x:xmpmeta>"""
_WITH_SIDECAR = NAMES[:10]

Decisions = dict[tuple[str, str], int]
"""The state of each (picture, keyword). In a step, unknown is a decision that it takes away."""


def make_archive(directory: Path, rng: random.Random) -> None:
    """Pictures, some with another program's sidecar; their project; a colleague's copy of that."""
    (folder := directory / PICTURES).mkdir(parents=True)
    for name in NAMES:
        draw(folder / name, rng)
    for name in _WITH_SIDECAR:
        (folder / f"{name}.xmp").write_text(_SIDECAR)
    with Project(folder) as project:
        index(project, "classic")
        for picture in project.pictures:
            tag(project, [picture.id], confirm=rng.sample(WORDS, 2), done=True)
        train(project)
    shutil.copytree(project.directory, directory / COLLEAGUE)


def draw(path: Path, rng: random.Random) -> None:
    exif = Image.Exif()
    exif[ExifTags.Base.Model] = "A camera"
    with replacing(path) as draft:
        Image.frombytes("RGB", (8, 8), rng.randbytes(192)).resize((64, 64)).save(draft, exif=exif)


def decisions_of(project: Project) -> Decisions:
    return {
        (picture.path, project.vocabulary.path(keyword)): decision.state
        for picture in project.pictures
        for keyword, decision in project.catalog.decisions_on(picture.id).items()
    }


def after(known: Decisions, step: Decisions) -> Decisions:
    return {pair: state for pair, state in (known | step).items() if state != State.UNKNOWN}


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise AssertionError(otherwise)


def check_project(project: Project, known: Decisions, begun: list[Decisions]) -> Decisions:
    """A step that was under way may be there or not, but never in part."""
    stored = decisions_of(project)
    for step in begun:
        if after(stored, step) == stored:
            known = after(known, step)
    require(stored == known, f"Lost or invented: {sorted(stored.items() ^ known.items())[:5]}")
    outside = [d for d in project.catalog.disagreements() if d.kind == DisagreementKind.OUTSIDE]
    require(not outside, f"An export of ours was taken for another program's edit: {outside[:1]}")
    check_database(project)
    return stored


def check_database(project: Project) -> None:
    require(not project.notices, f"The database was damaged: {project.notices}")
    for backup in list_backups(project.directory):
        require(backup.decisions is not None, f"The backup {backup.path.name} is damaged.")


def check_files(directory: Path, original: Path) -> None:
    """Read by Pillow and the standard library, and not by what wrote them."""
    for name in NAMES:
        now, then = (each / PICTURES / name for each in (directory, original))
        require(_seen(now) == _seen(then), f"{name} was damaged.")
        sidecar = now.with_name(f"{name}.xmp")
        if name in _WITH_SIDECAR or sidecar.exists():
            nodes = list(ElementTree.parse(sidecar).iter())
            theirs = any(n.get(_RATING) == "4" for n in nodes), _FOREIGN in (n.text for n in nodes)
            require(all(theirs) or name not in _WITH_SIDECAR, f"{sidecar.name} was damaged.")
    if (directory / EXPORT).exists():
        json.loads((directory / EXPORT).read_bytes())


def check_work_goes_on(project: Project) -> None:
    """No kill has left anything that misleads the next index, export, training or undo."""
    require(not index(project).problems, "A picture has become unreadable.")
    _check_exports(project)
    tag(project, [project.picture(NAMES[0]).id], confirm=["afterwards"])
    train(project)
    require(len(list(suggest(project))) >= len(NAMES) - 1, "A picture cannot be scored.")
    while project.journal.undo():
        pass
    require(not decisions_of(project), "The history lacks a step.")
    _check_exports(project)


def _check_exports(project: Project) -> None:
    for format in ("embedded", "xmp"):
        require(not export(project, format).failures, "An export failed.")
    for name in NAMES:
        ours, file = set(keywords_on(project, project.picture(name).id)), project.file(name)
        theirs, sidecar = {_FOREIGN} if name in _WITH_SIDECAR else set(), Path(f"{file}.xmp")
        beside = (sidecar.exists() and xmp.read_keywords(sidecar.read_bytes())) or Held()
        require(set(read_embedded(file).keywords) == ours, f"{name} has wrong keywords.")
        require(set(beside.keywords) == ours | theirs, f"{sidecar.name} has wrong keywords.")


def _seen(path: Path) -> tuple[bytes, object]:
    with Image.open(path) as picture:
        return picture.tobytes(), picture.getexif().get(ExifTags.Base.Model)
