"""Why a keyword is suspect, in words."""

import numpy as np

from tagfield.learning.neighbours import neighbours_in_words, picture_edges
from tagfield.models.graph import Cooccurrence
from tagfield.models.predictor import Predictor
from tagfield.project import Project

_LEAST_LIFT = 1.0
"""The log-odds from which the neighbouring pictures are given as the reason."""


class Reasons:
    """They are those of `model`'s moment, however much later they are asked for."""

    def __init__(self, project: Project, model: Predictor, together: Cooccurrence) -> None:
        self._project, self._model, self._together = project, model, together
        self._labels, vocabulary = model.evidence.labels, project.vocabulary
        with project.database.lock:
            self._names = [
                vocabulary.label(keyword) if keyword in vocabulary else "a removed keyword"
                for keyword in model.keywords.tolist()
            ]

    def of(self, picture: int, keyword: int, confirmed: bool, probability: float) -> str:
        together, column = self._together, self._labels.column(keyword)
        percent = "under 1%" if probability < 0.01 else f"{min(probability, 0.99):.0%}"
        reason = f"Its chance is {percent}."
        edges = picture_edges(self._model, picture, keyword)
        lift = sum(edge.value for edge in edges)
        if (-lift if confirmed else lift) >= _LEAST_LIFT:
            telling = [edge for edge in edges if edge.on != confirmed]
            (side,) = neighbours_in_words(self._project, picture, telling)
            return f"{reason} It is {side.words}."
        others = [c for c in self._labels.present[[picture]].indices.tolist() if c != column]
        if not others:
            return reason
        met = together.pairs[[column]].toarray()[0, others]
        if not confirmed and (shares := met / together.counts[others]).max() >= 0.3:
            other = self._names[others[shares.argmax()]]
            return f"{reason} Of the pictures with “{other}”, {shares.max():.0%} have it."
        if confirmed and (met == 1).any():
            strangers = np.array(others)[met == 1]
            other = self._names[strangers[together.counts[strangers].argmax()]]
            return f"{reason} No other picture has it together with “{other}”."
        return reason
