"""What is carried from one correction to the next is what a fresh gathering would give."""

import random
from dataclasses import replace

import numpy as np
import pytest

from tagfield.learning.evidence import gather_evidence
from tagfield.learning.inheriting import Inheritance
from tagfield.memory.labels import LabelGatherer
from tagfield.memory.memo import Memo
from tagfield.models import labels as labels_module
from tagfield.models.field import Evidence
from tagfield.models.fused.landmarks import Landmarks
from tagfield.models.fused.region_examples import RegionCandidates
from tagfield.models.fused.traits import LabelCounts
from tagfield.models.joining import JoinedSpace
from tagfield.models.labels import Labels
from tagfield.models.sampling import shuffled
from tagfield.regions import PictureRegions
from tagfield.store.records import Picture, Source, State
from tests.trips import make_trips

NAMES = [*"abcdef", "animal|cat", "animal|dog|pug", "animal|dog", "animal", "late|one", "late"]


def gesture(project, rng):
    pictures = rng.sample(range(1, 241), rng.choice([1, 1, 3, 60]))
    action = rng.choice(["decide"] * 6 + ["done", "done", "open", "hold", "group", "date", "undo"])
    if action == "undo":
        project.journal.undo()
        return
    with project.edit("Gesture") as edit:
        keyword = edit.keyword(rng.choice(NAMES))
        state, source = rng.choice([*State, State.CONFIRMED]), rng.choice(list(Source))
        for picture in pictures:
            match action:
                case "decide":
                    edit.decide(picture, keyword, state, source)
                case "done":
                    edit.mark_done([picture], project.vocabulary.ids())
                case "open":
                    edit.mark_not_done(picture)
                case "hold":
                    edit.put("held_out", (picture,), rng.choice([(), None]))
                case "date":
                    edit.put("dates", (picture,), (f"20{rng.randint(10, 30)}-01-01",))
        if action == "group":
            group = project.vocabulary[edit.keyword("animal")]
            edit.put_keyword(group._replace(one_of=not group.one_of))


def derived(evidence, landmarks):
    labels, voters, keywords = evidence.labels, evidence.voters, evidence.labels.keywords
    rows = np.arange(len(labels.scope))
    return {
        "decided": dict(labels.decided),
        "pictures": [labels.pool, labels.labelled, labels.done, labels.picture_stamps],
        "flags": [labels.trainable, labels.has_label, evidence.has_features],
        "sizes": [labels.size, labels.confirmations, labels.labelled_count],
        "known": [labels.known(rows), labels.taught(rows, keywords[1:])],
        "counts": LabelCounts.of(labels, keywords.tolist()),
        "stamps": voters.stamps,
        "rolls": [(voters.done(k), voters.loose(k, keywords)) for k in voters.surroundings.lines],
        "changes": [landmarks.changes(evidence, k) for k in keywords.tolist()],
        "regions": [RegionCandidates.of(evidence, k) for k in keywords.tolist()],
    }


def assert_as_defined(evidence, landmarks):
    """Against a dense matrix, and plain sets."""
    labels, contents = evidence.labels, evidence.contents
    rows, keywords = np.arange(len(labels.scope)), labels.keywords.tolist()
    known = -np.array([[k in labels.scopes[at] for k in keywords] for at in labels.scope], int)
    is_labelled = labels.scope > 0
    for column, keyword in enumerate(keywords):
        confirmed, rejected, accepted = labels.decided[keyword]
        known[confirmed, column] = known[accepted, column] = 1
        known[rejected, column] = -1
        is_labelled[confirmed] = is_labelled[rejected] = True
        yes, no = ({row for row in each if labels.trainable[row]} for each in (confirmed, rejected))
        was_yes, was_no = (
            set(np.flatnonzero(np.isin(contents, each.get(keyword, np.empty(0, np.uint64)))))
            for each in (landmarks.confirmed, landmarks.rejected)
        )
        assert set(landmarks.changes(evidence, keyword)) == (yes ^ was_yes) | (no - was_no)
    assert np.array_equal(labels.known(rows), known)
    some = np.arange(len(keywords))[::-3].repeat(3)
    assert np.array_equal(labels.known(rows[::-2], labels.keywords[some]), known[::-2, some])
    order = shuffled(rows[labels.trainable])
    others = order[~is_labelled[order]][: labels_module.POOL_UNLABELLED]
    assert np.array_equal(labels.pool, order[is_labelled[order] | np.isin(order, others)])


def twins_inherited(project, vectors):
    """A model file whose examples are some of the project's own pictures."""
    rows, present = np.arange(60), np.random.default_rng(0).random((60, 4)) < 0.3
    labels = Labels.from_matrix(present, rows % 2 == 0)
    theirs = Evidence(vectors.space, labels, rows, vectors.contents[rows + 1])
    return Inheritance([theirs], JoinedSpace(vectors.space, len(vectors.contents), vectors.space))


def afresh(project):
    kept = project.labels, project.evidence
    project.labels, project.evidence = LabelGatherer(), Memo()
    evidence = gather_evidence(project)
    project.labels, project.evidence = kept
    return evidence


@pytest.mark.parametrize(("seed", "inherits"), [(0, False), (1, False), (2, False), (3, True)])
def test_after_any_gestures_all_is_as_if_gathered_afresh(tmp_path, monkeypatch, seed, inherits):
    if inherits:
        monkeypatch.setattr(Inheritance, "of", twins_inherited)
    monkeypatch.setattr(labels_module, "POOL_UNLABELLED", 30)
    monkeypatch.setattr(labels_module, "_FEW_KEYWORDS", 2)
    monkeypatch.setattr(labels_module, "_MOST_CHANGED", 4)
    rng, regions = random.Random(seed), PictureRegions(np.arange(400) % 9 > 0, None)
    with make_trips(tmp_path).project as project:
        for step in range(45):
            gesture(project, rng)
            if step == 30:
                project.pictures.save([Picture(0, "later.jpg")])
            evidence = replace(gather_evidence(project), regions=regions)
            if step % 15 == 0:
                landmarks = Landmarks.choose(evidence, 1.0)
            if rng.random() < 0.3:  # Nothing need be asked for at every step.
                continue
            fresh = replace(afresh(project), regions=regions)
            np.testing.assert_equal(derived(evidence, landmarks), derived(fresh, landmarks))
            if not inherits:
                assert_as_defined(evidence, landmarks)


def test_a_correction_keeps_the_other_keywords_arrays(tmp_path):
    with make_trips(tmp_path).project as project:
        with project.edit("Tag") as edit:
            cat, pug, sky = map(edit.keyword, ["animal|cat", "animal|dog|pug", "sky"])
            for keyword in (cat, pug, sky):
                edit.decide(1, keyword, State.CONFIRMED, Source.HAND)
        before = gather_evidence(project).labels
        positives = {keyword: before.positives(keyword) for keyword in before.decided}
        with project.edit("Tag") as edit:
            edit.decide(2, cat, State.CONFIRMED, Source.HAND)
        after = gather_evidence(project).labels
        anew = {k for k, rows in positives.items() if after.positives(k) is not rows}
        assert anew == set(project.vocabulary.line(cat))
