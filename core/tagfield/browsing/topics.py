"""A picture's PLSA topics, each with its words."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.learning.inference import predictor
from tagfield.models.fused.model import Fused
from tagfield.models.plsa_crf.model import PlsaCrf
from tagfield.project import Project

MOST_TOPICS = 6
MOST_WORDS = 5
_LEAST_SHARE = 0.01
_LEAST_WORD = 0.08


@dataclass(frozen=True)
class Topic:
    share: float
    """P(z|d): how much of the picture it explains."""
    words: list[tuple[int, float]]
    """Keyword ids with P(w|z), the most probable first."""


def picture_topics(project: Project, picture: int) -> list[Topic]:
    """The largest first. Empty if the model has no topics, or the picture no features yet."""
    model, rows = predictor(project), np.array([picture])
    field, evidence = model.field, model.evidence
    if picture not in evidence.rows:
        return []
    if isinstance(field, PlsaCrf):
        keywords, plsa = field.topics.keywords, field.topics.plsa
        mixture = field.mixtures(evidence, rows)[0]
    elif isinstance(field, Fused) and (learned := field.parts.topics):
        keywords, plsa = learned.keywords, learned.plsa
        mixture = learned.mixtures(field.batch(evidence, rows))[0]
    else:
        return []
    existing = np.isin(keywords, model.keywords)
    topics = _joined(mixture, plsa.keywords[existing], keywords[existing])
    topics.sort(key=lambda topic: -topic.share)
    return [topic for topic in topics[:MOST_TOPICS] if topic.share >= _LEAST_SHARE]


def _joined(mixture: Floats, words: Floats, keywords: Ints) -> list[Topic]:
    """Topics with the same leading words would read as one topic said twice, so they are joined."""
    alike = defaultdict(list)
    for topic in np.flatnonzero(mixture > _LEAST_SHARE / len(mixture)).tolist():
        leading = np.argsort(-words[:, topic])[:MOST_WORDS]
        if columns := frozenset(leading[words[leading, topic] >= _LEAST_WORD].tolist()):
            alike[columns].append(topic)

    def join(columns: list[int], topics: list[int]) -> Topic:
        share = float(mixture[topics].sum())
        chances = words[np.ix_(columns, topics)] @ mixture[topics] / share
        pairs = zip(keywords[columns].tolist(), chances.tolist(), strict=True)
        return Topic(share, sorted(pairs, key=lambda pair: -pair[1]))

    return [join(sorted(columns), topics) for columns, topics in alike.items()]
