"""With features that read text, a thesaurus's terms are read in the background."""

import threading

import numpy as np
import pytest

from tagfield.editing.keywords import add_keywords
from tagfield.features.backbones import text
from tagfield.learning.evidence import gather_evidence
from tagfield.learning.unused_terms import TermReader
from tagfield.memory import labels
from tests.zoo import make_zoo

TERMS = [f"term{number:02}" for number in range(20)]


class Training:
    def __init__(self):
        self.at_rest, self.taken_up = False, threading.Event()

    def wait(self, seconds):
        return self.at_rest

    def changed(self, keywords):
        self.taken_up.set()


@pytest.fixture
def thesaurus(tmp_path, monkeypatch):
    """A project, its unused terms, the terms read so far, and a count of each as it is read."""
    read, each_read = [], threading.Semaphore(0)

    def encode(prompt):
        if "term" in prompt:
            read.append(prompt.split()[-1].rstrip("."))
            each_read.release()
        return np.ones(768)

    monkeypatch.setenv("TAGFIELD_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(labels, "MOST_UNUSED", 10)
    monkeypatch.setattr(text, "_encoders", {})
    monkeypatch.setattr(text, "_Encoder", lambda *_: encode)
    with make_zoo(tmp_path, kind="siglip2").project as project:
        yield project, add_keywords(project, TERMS), read, each_read


def test_those_in_view_are_read_first_and_the_rest_once_training_rests(thesaurus):
    project, terms, read, each_read = thesaurus
    gather_evidence(project)
    assert read == []
    reader = TermReader(project, training := Training())
    reader.watch(terms[7:9])
    assert training.taken_up.wait(30)
    assert read == TERMS[7:9]
    training.at_rest = True
    reader.watch(terms[7:9])
    assert all(each_read.acquire(timeout=30) for _ in TERMS)
    reader.close()
    assert sorted(read) == TERMS
    assert gather_evidence(project).texts.keys() & set(terms) == set(terms[7:9])
