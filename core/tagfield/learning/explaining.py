"""Why a keyword has its score on a picture. The parts are the computation, so they add up."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.errors import TagfieldError
from tagfield.learning.evidence import attend
from tagfield.learning.inference import predictor
from tagfield.learning.neighbours import picture_edges
from tagfield.models.accounting import account_for
from tagfield.models.context.channels import MENTION
from tagfield.models.context.context import LAPSE, SPREAD, PictureEdge
from tagfield.models.field import Potentials
from tagfield.models.icm import icm_sweeps
from tagfield.models.predictor import Predictor
from tagfield.models.surroundings import LINES
from tagfield.project import Project

PART_TITLES = {
    "svm": "your examples",
    "regions": "a part of it",
    "plsa": "its topics",
    "text": "the word itself",
    "choice": "against its rivals",
    "prior": "how common it is",
    "mention": "its caption or name",
    "spread": "how it is spread",
    "lapse": "far off in time",
    "time": "near in time",
    "place": "near in place",
    "folder": "same folder",
    "sequence": "numbered nearby",
    "ngd": "seen together",
    "rule": "your rule",
    "hierarchy": "parent and child",
}
"""Plain words for the named parts of a site or an edge."""

_EXAMPLES_SHOWN = 6


@dataclass(frozen=True)
class EdgeTerm:
    site: int
    neighbour: int
    on: bool
    """The neighbour's state."""
    decided: bool
    """Whether a person set that state; otherwise it was inferred."""
    parts: dict[str, float]

    @property
    def value(self) -> float:
        return sum(self.parts.values())

    @property
    def imposed(self) -> str:
        """The title of its part that was not learned, if it has one."""
        return next((PART_TITLES[part] for part in ("rule", "hierarchy") if part in self.parts), "")


@dataclass(frozen=True)
class Explanation:
    picture: int
    keyword: int
    label: int
    """+1 or -1: the person's decision, or else the sign of the score."""
    decided: bool
    probability: float
    suggested: bool
    cutoff: float | None
    """The probability from which the keyword is suggested on its own account, if it has one."""
    site: dict[str, float]
    edges: list[EdgeTerm]
    """Largest first."""
    neighbours: list[PictureEdge]
    """The edges to the same keyword on other pictures, largest first."""
    supporting: list[tuple[int, float]]
    """The training pictures that pushed most for the keyword, with how hard."""
    opposing: list[tuple[int, float]]
    reliance: dict[str, float]
    """Each kind of feature's share in the keyword's metric; empty where there is only one."""
    stale: bool
    stand_ins: Sequence[int] = ()
    """Those of `opposing` that nobody has said "no" to. They stand in for pictures without it."""

    @property
    def site_score(self) -> float:
        return sum(self.site.values())

    @property
    def keyword_score(self) -> float:
        return sum(edge.value for edge in self.edges)

    @property
    def neighbour_score(self) -> float:
        return sum(edge.value for edge in self.neighbours)

    @property
    def edge_score(self) -> float:
        return self.keyword_score + self.neighbour_score

    @property
    def score(self) -> float:
        return self.site_score + self.edge_score

    @property
    def energy(self) -> dict[str, float]:
        """Xiang 2010, eq. 23."""
        return {"site": -self.label * self.site_score, "edge": -self.label * self.edge_score}


@dataclass(frozen=True)
class Sweep:
    """The whole field on one picture at one step of inference. Arrays follow `keywords`."""

    keywords: Ints
    known: Ints
    on: Bools
    site_score: Floats
    score: Floats
    probability: Floats
    edges: list[EdgeTerm]


def explain(project: Project, picture: int, keyword: int) -> Explanation:
    attend(project, [keyword])
    model = _predictor_for(project, picture)
    rows, labels = np.array([picture]), model.evidence.labels
    if keyword not in labels.decided:
        raise TagfieldError("That keyword has been removed.")
    known, at, cutoffs = labels.known(rows), labels.column(keyword), model.policy.cutoffs
    potentials, on, ruling = account_for(model, picture)
    score = potentials.score(on[None], labels.keywords)
    examples, pushes = model.field.influences(model.evidence, picture, keyword)
    ranked = [(int(examples[i]), float(pushes[i])) for i in np.argsort(-pushes)]
    ranked = [each for each in ranked if each[0] < len(labels.scope) - labels.inherited]
    if not known[0, at]:  # It may stand in for a negative, but it is none of the person's examples.
        ranked = [each for each in ranked if each[0] != picture]
    opposing = [each for each in reversed(ranked) if each[1] < 0][:_EXAMPLES_SHOWN]
    return Explanation(
        picture,
        keyword,
        label=int(known[0, at]) or (1 if score[0, at] >= 0 else -1),
        decided=bool(known[0, at]),
        probability=float(ruling.probability[0, at]),
        suggested=bool(ruling.suggested[0, at]),
        cutoff=None if cutoffs is None else float(cutoffs[at]),
        site=_site_parts(potentials, at),
        edges=_edge_terms(potentials, on, known[0], keyword),
        neighbours=picture_edges(model, picture, keyword),
        supporting=[each for each in ranked if each[1] > 0][:_EXAMPLES_SHOWN],
        stand_ins=[other for other, _ in opposing if not _is_answered(project, other, keyword)],
        opposing=opposing,
        reliance=model.field.reliance(model.evidence, keyword),
        stale=bool(model.field.stale(model.evidence, [keyword])),
    )


def as_record(project: Project, why: Explanation) -> dict[str, Any]:
    """The explanation with names for ids, as the command line and the public API give it."""
    path = project.vocabulary.path

    def pushes(examples: list[tuple[int, float]]) -> list[dict[str, Any]]:
        return [{"image": project.pictures[p].path, "value": value} for p, value in examples]

    edges: list[dict[str, Any]] = [
        {
            "keyword": path(edge.neighbour),
            "state": "on" if edge.on else "off",
            "value": edge.value,
            "decided": edge.decided,
            "parts": edge.parts,
        }
        for edge in why.edges
    ]
    edges += [
        {
            "keyword": path(why.keyword),
            "state": "on" if edge.on else "off",
            "value": edge.value,
            "decided": True,
            "parts": edge.parts,
            "image": project.pictures[edge.picture].path,
        }
        for edge in why.neighbours
    ]
    edges.sort(key=lambda edge: -abs(edge["value"]))
    return {
        "image": project.pictures[why.picture].path,
        "keyword": path(why.keyword),
        "score": why.score,
        "probability": why.probability,
        "label": why.label,
        "site": why.site,
        "edges": edges,
        "energy": why.energy,
        "for": pushes(why.supporting),
        "against": pushes(why.opposing),
        "stand_ins": [project.pictures[picture].path for picture in why.stand_ins],
        "relies_on": why.reliance,
        "stale": why.stale,
    }


def trace(
    project: Project, picture: int, flips: Mapping[int, bool] | None = None, untagged: bool = False
) -> list[Sweep]:
    """Inference on a picture from its decisions to its answer, had `flips` been decided too.

    With `untagged`, the picture's own decisions are ignored. Nothing is stored.
    """
    model = _predictor_for(project, picture)
    labels = model.evidence.labels.blank() if untagged else model.evidence.labels
    labels = labels.supposing(picture, flips or {})
    model = model.under(labels)
    rows, keywords = np.array([picture]), labels.keywords
    learned, (known,) = model.potentials(rows), labels.known(rows)
    whole, answer, ruling = account_for(model, picture)
    states = icm_sweeps(learned, model.fixed(rows))
    if (states[-1] != answer).any():  # The model does not infer by ICM.
        states = np.stack([states[0], answer])
    own = replace(learned, sites={n: part for n, part in learned.sites.items() if n not in LINES})
    (site_score,) = own.site_score

    def sweep(potentials: Potentials, on: Bools) -> Sweep:
        score, edges = potentials.score(on[None], keywords), _edge_terms(potentials, on, known)
        (probability,) = model.field.probability(score, keywords)
        return Sweep(keywords, known, on, site_score, score[0], probability, edges)

    last, moved = sweep(whole, answer), (ruling.cause[0] >= 0) & (known == 0)
    on = np.where(moved, last.score >= 0, answer)
    earlier = [sweep(learned, each) for each in states[:-1]]
    return [*earlier, replace(last, on=on, probability=ruling.probability[0])]


def _predictor_for(project: Project, picture: int) -> Predictor:
    model = predictor(project)
    if picture not in model.evidence.rows:
        record = project.pictures[picture]
        raise TagfieldError(f"{record.path} has no features: {record.problem or 'not read yet'}.")
    return model


def _site_parts(potentials: Potentials, column: int) -> dict[str, float]:
    """Without the edges to other pictures, which inference takes as part of the site."""
    parts = {name: float(values[0, column]) for name, values in potentials.sites.items()}
    silent = [name for name in (MENTION, SPREAD, LAPSE) if parts.get(name) == 0]
    return {name: value for name, value in parts.items() if name not in (*LINES, *silent)}


def _edge_terms(
    potentials: Potentials, on: Bools, known: Ints, site: int | None = None
) -> list[EdgeTerm]:
    """The first picture's edges into `site`, or into every site, with their kinds joined."""
    keywords = potentials.keywords
    parts: defaultdict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    for name, edges in potentials.edges.items():
        columns = keywords.searchsorted(edges.neighbour)
        values = np.where(on[columns], edges.on[0], edges.off[0])
        shown = values != 0 if site is None else (values != 0) & (edges.site == site)
        for edge in np.flatnonzero(shown).tolist():
            pair = parts[int(edges.site[edge]), int(columns[edge])]
            pair[name] = pair.get(name, 0) + float(values[edge])
    terms = [
        EdgeTerm(owner, int(keywords[column]), bool(on[column]), bool(known[column]), values)
        for (owner, column), values in parts.items()
    ]
    return sorted(terms, key=lambda term: -abs(term.value))


def _is_answered(project: Project, picture: int, keyword: int) -> bool:
    return keyword in project.catalog.states(picture) or keyword in project.catalog.covered(picture)
