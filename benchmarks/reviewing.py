"""The part of `benchmarks.scale` that `--review` adds: the work on a whole scored collection."""

import resource
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from tagfield.editing.splitting import split_at_random
from tagfield.evaluation.quality import measure_quality
from tagfield.features.compact import CompactSpace, compacted
from tagfield.graph.concepts import concept_graph
from tagfield.learning.evidence import project_vectors
from tagfield.learning.inference import predictor
from tagfield.models.joining import JoinedSpace
from tagfield.models.kernels import mean_distances_among
from tagfield.models.near_duplicates import near_duplicate_groups
from tagfield.progress import silent
from tagfield.project import Project
from tagfield.review.accepting import plan_acceptance
from tagfield.review.queue import review_queue
from tagfield.review.sheets import keyword_candidates, most_promising_keyword
from tagfield.review.suspects import find_suspects
from tagfield.search.duplicates import near_duplicates
from tagfield.search.finding import search

PLANTED = 1000
APART = 0.05
"""Of the mean distance: close to the limit for a near-duplicate, where a pair is soonest missed."""


def measure_review(folder: Path, directory: Path | None = None) -> dict[str, str]:
    with Project(folder, directory) as project:
        pictures, keyword = search(project, ""), int(predictor(project).keywords[0])
        like = f"like:{project.pictures[pictures[0]].path}"
        project.scores.recall()
        search(project, like)  # The first reads the vectors from disk.
        works: dict[str, Callable[[], object]] = {
            "A search by likeness": lambda: search(project, like),
            "Grouping into occasions": project.occasions,
            "The review queue": lambda: review_queue(project),
            "A keyword's sheet": lambda: keyword_candidates(project, keyword),
            "The most promising keyword": lambda: most_promising_keyword(project),
            "Planning to accept above 90%": lambda: plan_acceptance(project, 0.9),
            "The concept graph": lambda: concept_graph(project),
            "Near-duplicates": lambda: near_duplicates(project),
            "Quality": lambda: measure_quality(project),
            "Suspects, 8 with reasons": lambda: [s.reason for s in find_suspects(project, 8)],
            "A seeded split": lambda: split_at_random(project, pictures.tolist()),
        }
        figures = {}
        for name, work in works.items():
            started = time.perf_counter()
            work()
            figures[f"{name}, s"] = f"{time.perf_counter() - started:.2f}"
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        figures["Peak memory in review, MB"] = f"{peak:.0f}"
        figures["Planted near-duplicates found"] = f"{planted_found(project):.1%}"
    return figures


def planted_found(project: Project) -> float:
    """The share of copies, each moved `APART` in a random direction, that join their original."""
    vectors, rng = project_vectors(project), np.random.default_rng(0)
    space, rows, count = vectors.space, np.flatnonzero(vectors.ready), len(vectors.ready)
    scales, originals = mean_distances_among(space, rows), rng.choice(rows, PLANTED, replace=False)
    # Towards another picture: noise in every direction would hardly move it among the pivots.
    own, other = (space.block(space.names[0], r) for r in (originals, rng.choice(rows, PLANTED)))
    away = other - own * (own * other).sum(axis=1, keepdims=True)
    away /= np.linalg.norm(away, axis=1, keepdims=True).clip(min=1e-6)
    cosine = 1 - APART * scales[0]
    copies = CompactSpace(compacted(cosine * own + np.sqrt(1 - cosine**2) * away), space.names[0])
    both, planted = JoinedSpace(space, count, copies), count + np.arange(PLANTED)
    group = -1 - np.arange(count + PLANTED)
    for at, each in enumerate(
        near_duplicate_groups(both, scales, np.append(rows, planted), silent)
    ):
        group[each] = at
    return float(np.mean(group[originals] == group[planted]))
