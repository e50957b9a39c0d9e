"""The text match, with a stand-in for the text tower that knows the zoo's first four keywords."""

import zlib

import numpy as np
import pytest

from tagfield.editing import keywords
from tagfield.editing.tagging import tag
from tagfield.evaluation.metrics import mean_average_precision
from tagfield.features.backbones import text
from tagfield.learning.explaining import explain
from tagfield.learning.suggesting import suggest
from tagfield.learning.training import stale_keywords, train
from tagfield.search.finding import search
from tests.zoo import NAMES, make_zoo


@pytest.fixture
def zoo(tmp_path, monkeypatch):
    zoo = make_zoo(tmp_path, done=0, kind="siglip2")
    vectors = zoo.vectors[:, :768]

    def embed(prompt):
        for column, name in enumerate(NAMES[:4]):
            if name in prompt:
                clarity = 0.5 if name == "jet" else 0.25  # Only a clear match is suggested.
                return clarity * (vectors[zoo.truth[:, column]].mean(axis=0) - vectors.mean(axis=0))
        return np.random.default_rng(zlib.crc32(prompt.encode())).normal(0, 0.01, 768)

    monkeypatch.setattr(text, "embed_texts", lambda prompts, *_: np.array([*map(embed, prompts)]))
    yield zoo
    zoo.project.close()


def quality(zoo, keyword, column):
    chances = {p: c for p, ranked in suggest(zoo.project) for k, c, _ in ranked if k == keyword}
    truth = zoo.truth[np.array(list(chances)) - 1, column]
    return mean_average_precision(truth[:, None], np.array(list(chances.values()))[:, None])


def test_a_typed_keyword_is_suggested_without_examples(zoo):
    train(zoo.project)
    jet, unicorn = keywords.add_keywords(zoo.project, ["jet", "unicorn"])
    assert quality(zoo, jet, 2) > 0.8
    marked = [k for _, ranked in suggest(zoo.project) for k, _, suggested in ranked if suggested]
    assert jet in marked
    assert unicorn not in marked
    assert explain(zoo.project, zoo.having("jet")[0], jet).site["text"] > 0


def test_a_description_says_what_a_name_does_not(zoo):
    (code,) = keywords.add_keywords(zoo.project, ["F-16: a jet"])
    assert quality(zoo, code, 2) > 0.8


def test_the_text_fades_where_it_proves_wrong(zoo):
    project = zoo.project
    (keyword,) = keywords.add_keywords(project, ["tiger"])
    real_tiger = zoo.having("tiger")[0]
    before = explain(project, real_tiger, keyword).site["text"]
    boats_called_tiger = sorted(set(zoo.having("boat")) - set(zoo.having("tiger")))
    tag(project, boats_called_tiger[:6], confirm=[keyword])
    train(project)
    assert abs(explain(project, real_tiger, keyword).site["text"]) < before / 5
    assert quality(zoo, keyword, 4) > 0.5

    keywords.rename(project, keyword, "dinghy")
    assert stale_keywords(project) == [keyword]


def test_search_by_description(zoo):
    found = search(zoo.project, 'about:"a tiger asleep"')
    assert zoo.truth[found[:10] - 1, 0].all()
