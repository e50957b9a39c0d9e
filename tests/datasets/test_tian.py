from pathlib import Path

import numpy as np

from tagfield.features.distances import FeatureSpace
from tagfield.progress import silent
from tagfield_datasets.collection import LabelledCollection
from tagfield_datasets.papers import tian
from tagfield_datasets.papers.bench import Bench
from tests.scenes import scenes


def bench_of(truth, labels):
    """Features that show `truth`, with the last 60 pictures to test on."""
    rng, count = np.random.default_rng(0), len(truth)

    def space(kind):
        size = sum(block.size for block in kind.blocks)
        marks = rng.random((truth.shape[1], size)) < 0.02
        vectors = (truth.astype("f") @ marks + 1e-3).astype("f")
        return FeatureSpace(vectors / vectors.sum(axis=1, keepdims=True), kind.blocks)

    pictures, keywords = (tuple(map(str, range(size))) for size in truth.shape)
    is_test = np.arange(count) >= count - 60
    bench = Bench(LabelledCollection(Path(), pictures, keywords, labels, is_test), silent)
    bench.space = space
    return bench


def test_the_tables_put_both_kinds_of_words_beside_the_published_figures():
    _, truth = scenes(260, keywords=14)
    annotation, retrieval, _, curve, gains = tian.tables(bench_of(truth, truth), seed=0)
    assert annotation.rows["MBRM"][0].measured is None
    for words in ("region words", "exemplar words"):
        plain, field = (retrieval.rows[f"{method}, {words}"][0] for method in ("PLSA", "PLSA-CRF"))
        assert field.measured > 0.8
        assert field.published == 0.31
        assert gains.rows[f"With {words}"][-1].measured == field.measured - plain.measured
    recalls = [row[-1].measured for row in curve.rows.values()]
    assert len(recalls) == 9
    assert recalls == sorted(recalls)
    assert recalls[3] == annotation.rows["PLSA-CRF, exemplar words"][3].measured


def test_test_labels_only_score():
    _, truth = scenes(160, keywords=8)
    flipped = np.concatenate([truth[:-60], ~truth[-60:]])
    honest, other = (tian._rankings(bench_of(truth, labels), 0) for labels in (truth, flipped))
    for name, ranking in honest.items():
        np.testing.assert_array_equal(ranking.score, other[name].score)
