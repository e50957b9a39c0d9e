from itertools import pairwise

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from tagfield.models.plsa import Plsa, fit_visual_words, learn_topics, mixture_step, topic_step
from tagfield.models.visual_words import exemplar_words, kernel_words


def planted(seed, pictures=400, topics=4, words=24, length=40):
    rng = np.random.default_rng(seed)
    mixtures = rng.dirichlet(np.full(topics, 0.15), pictures)
    given_topic = rng.dirichlet(np.full(words, 0.15), topics).T
    return (
        csr_array(rng.multinomial(length, mixtures @ given_topic.T), dtype="f"),
        mixtures,
        given_topic,
    )


def log_likelihood(counts, mixtures, words):
    return (counts.toarray() * np.log(mixtures.astype(float) @ words.T)).sum()


def assert_rises(values):
    assert all(later >= earlier - 1e-6 * abs(earlier) for earlier, later in pairwise(values))
    assert values[-1] > values[0] + 1


def test_steps_are_the_papers_equations():
    counts, *_ = planted(0, pictures=9)
    rng = np.random.default_rng(1)
    mixtures = rng.dirichlet(np.ones(3), 9).astype("f")
    words = rng.dirichlet(np.ones(24), 3).T.astype("f")
    posterior = mixtures[:, None] * words
    posterior /= posterior.sum(axis=2, keepdims=True)
    expected = counts.toarray()[:, :, None] * posterior
    equation_5 = expected.sum(axis=0) / expected.sum(axis=(0, 1))
    equation_6 = expected.sum(axis=1) / counts.sum(axis=1)[:, None]
    np.testing.assert_allclose(topic_step(counts, mixtures, words), equation_5, atol=1e-6)
    np.testing.assert_allclose(mixture_step(counts, mixtures, words), equation_6, atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_the_likelihood_never_falls(seed):
    counts, *_ = planted(seed)
    assert_rises([log_likelihood(counts, *learn_topics(counts, 6, n, seed)) for n in range(25)])
    mixtures, words = learn_topics(counts, 6, 25, seed)
    fitted = (fit_visual_words(counts, mixtures, n) for n in range(12))
    assert_rises([log_likelihood(counts, mixtures, each) for each in fitted])
    folded = (Plsa(words, words).fold_in(counts, n) for n in range(1, 12))
    assert_rises([log_likelihood(counts, each, words) for each in folded])


@pytest.mark.parametrize("seed", range(3))
def test_planted_topics_come_back(seed):
    counts, _, truth = planted(seed)
    runs = [learn_topics(counts, 4, 150, start) for start in range(3)]
    _, found = max(runs, key=lambda run: log_likelihood(counts, *run))
    variation = np.abs(truth[:, :, None] - found[:, None]).sum(axis=0) / 2
    assert variation[linear_sum_assignment(variation)].max() < 0.08


def test_folding_in_finds_the_topics_of_new_pictures_from_visual_words():
    visual, mixtures, _ = planted(3, words=60, length=200)
    words = fit_visual_words(visual[:300], mixtures[:300].astype("f"), 30)
    folded = Plsa(np.eye(4), words).fold_in(visual[300:], 50)
    assert np.abs(folded - mixtures[300:]).mean() < 0.03


def test_a_picture_without_words_gets_a_proper_mixture():
    words = np.full((3, 2), 1 / 3, "f")
    np.testing.assert_allclose(Plsa(words, words).fold_in(csr_array((1, 3), dtype="f"), 2), 0.5)


@pytest.mark.parametrize("count", [5, 70])
def test_words_from_a_kernel_are_those_from_its_distances(count):
    rng = np.random.default_rng(0)
    kernel, pictures = rng.random((90, 12), np.float32), np.array([7, 2, 3])
    exemplars = rng.permutation(90)[:count]
    expected = exemplar_words(-kernel[np.ix_(exemplars, pictures)].T).toarray()
    assert kernel_words(kernel, exemplars, pictures).toarray() == pytest.approx(expected, abs=1e-6)


def test_exemplar_words_are_the_nearest_whatever_the_unit():
    distances = np.array([[3.0, 1.0, 9.0, 2.0], [5.0, 5.0, 5.0, 8.0]])
    falling = np.exp([-2, 0, -np.inf, -1])
    for scale in (1, 1000):
        counts = exemplar_words(scale * distances, nearest=3, sharpness=2).toarray()
        np.testing.assert_allclose(counts, [falling / falling.sum(), [1 / 3] * 3 + [0]], 1e-5)
