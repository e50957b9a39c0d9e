"""Small folders of pictures, and what a project holds as plain values."""

import zlib

import numpy as np
from PIL import Image

from tagfield.editing import keywords
from tagfield.editing.tagging import hold_out, tag
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.indexing import scan
from tagfield.project import Project
from tagfield.store.records import RuleKind, Source, State

NAMES = ("beach.jpg", "trips/café 01.jpg", "IMG_0003.JPG")


def make_pictures(folder, names=NAMES):
    for name in names:
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        rng = np.random.default_rng(zlib.crc32(name.encode()))
        picture = Image.fromarray(rng.integers(0, 256, (16, 24, 3), np.uint8))
        picture.save(path, Image.registered_extensions().get(path.suffix.lower(), "TIFF"))
    return folder


def scanned(folder, names=NAMES):
    project = Project(make_pictures(folder, names))
    scan(project)
    return project


def import_text(project, text, name="labels.csv", **hints):
    path = project.directory / name
    path.write_text(text, encoding="utf-8")
    plan = plan_file(project, path, **hints)
    apply_import(project, plan)
    return plan


def confirmed(project):
    """The keywords of each picture that has any."""
    found = {}
    for picture in project.pictures:
        for keyword, decision in project.catalog.decisions_on(picture.id).items():
            if decision.state == State.CONFIRMED:
                found.setdefault(picture.path, set()).add(project.vocabulary.path(keyword))
    return found


def everything(project):
    """All that a person has decided, without any ids."""
    catalog, vocabulary = project.catalog, project.vocabulary
    path, name = vocabulary.path, lambda picture: project.pictures[picture].path
    return {
        "keywords": {path(k.id): (*k[3:], vocabulary.aliases(k.id)) for k in vocabulary},
        "decisions": {
            (name(p), path(k)): catalog.decision(p, k)[:2] for p, k in catalog.keys("decisions")
        },
        "done": {
            name(p): {path(k) for k in catalog.covered(p) if k in vocabulary} for p in catalog.done
        },
        "spots": {(name(p), path(k)): catalog.spot(p, k) for p, k in catalog.keys("spots")},
        "signatures": {
            (name(p), path(k)): catalog.decision(p, k).signature
            for p, k in catalog.keys("decisions")
        }
        | {name(p): catalog.done_by(p) for p in catalog.done},
        "withdrawn": {(name(p), k and path(k), *rest) for p, k, *rest in catalog.keys("withdrawn")},
        "disagreements": {
            (name(p), k if isinstance(k, str) else path(k), *rest)
            for p, k, *rest in catalog.disagreements()
        },
        "splits": {name(p): split for p, split in catalog.splits.items()},
        "held_out": set(map(name, catalog.held_out)),
        "dates": {name(p): catalog.get("dates", (p,)) for (p,) in catalog.keys("dates")},
        "checked": {(name(p), path(k)) for p, k in catalog.checked()},
        "rules": {(kind, path(a), path(b)) for kind, a, b in catalog.rules()},
        "distinct": {frozenset(map(path, pair)) for pair in catalog.distinct_pairs()},
        "searches": catalog.searches(),
    }


def populate(project):
    """Some of everything that a project can hold, on the pictures of `NAMES`."""
    beach, cafe, third = (project.picture(name).id for name in NAMES)
    import_text(project, 'file,keywords\nbeach.jpg,"sea, Animals|Birds|heron"\n')
    sky, texas, cat = tag(
        project, [cafe], confirm=["sky", "Paris, Texas"], reject=["cat"], done=True
    )
    keywords.update(project, sky, description="up", hotkey="S", aliases=["heavens"])
    keywords.update(project, texas, suggestible=False)
    keywords.add_rule(project, RuleKind.EXCLUDES, sky, cat)
    hold_out(project, [third])
    with project.edit("Accept, check and save a search") as edit:
        edit.decide(third, sky, State.CONFIRMED, Source.BULK)
        edit.decide(third, edit.new_keyword("heron", None), State.CONFIRMED, Source.HAND)
        edit.put("dates", (third,), ("1962-07",))
        edit.put("checked", (cafe, sky), ())
        edit.tell_apart(sky, texas)
        edit.put("searches", ("Skies",), ("sky -cat",))
    tag(project, [beach], confirm=["undone"])
    project.journal.undo()
