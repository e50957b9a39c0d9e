"""What rules and the hierarchy did to a picture's probabilities, as terms of its scores."""

from dataclasses import replace

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.deciding import CERTAIN, Ruling, decide
from tagfield.models.field import Edges, Field, Potentials
from tagfield.models.predictor import Predictor


def account_for(model: Predictor, row: int) -> tuple[Potentials, Bools, Ruling]:
    """One picture's potentials, its inferred states (keywords,), and what is shown for it.

    A probability that `decide` moved gains an edge, from the keyword that moved it, which takes
    its score to the one that gives that probability. So the parts still add up.
    """
    rows, keywords, labels = np.array([row]), model.keywords, model.evidence.labels
    potentials = model.potentials(rows)
    inferred = model.field.infer(potentials, model.fixed(rows))
    ruling = decide(inferred.probability, inferred.on, labels.known(rows), model.policy)
    differs = ruling.probability[0] != inferred.probability[0].astype(np.float32)
    moved = np.flatnonzero((ruling.cause[0] >= 0) & differs)
    sites, causes = keywords[moved], keywords[ruling.cause[0, moved]]
    kinds = dict(potentials.edges)
    if len(moved):
        wanted = _scores_giving(model.field, ruling.probability[:, moved], sites)
        shift = (wanted - inferred.score[:, moved]).astype(np.float32)
        pairs = zip(sites.tolist(), causes.tolist(), strict=True)
        related = np.array([cause in labels.relatives.get(site, ()) for site, cause in pairs])
        edges = Edges(sites, causes, shift, shift)
        kinds |= {"hierarchy": edges.where(related), "rule": edges.where(~related)}
    return replace(potentials, edges=kinds), inferred.on[0], ruling


def _scores_giving(field: Field, probability: Floats, keywords: Ints) -> Floats:
    """In every model a keyword's log-odds are a straight line in its score."""
    ends = np.repeat(np.array([[0.0], [1.0]]), len(keywords), axis=1)
    at_zero, at_one = scipy.special.logit(field.probability(ends, keywords))
    log_odds = scipy.special.logit(probability.astype(np.float64)).clip(-CERTAIN, CERTAIN)
    scores: Floats = (log_odds - at_zero) / (at_one - at_zero)
    return scores
