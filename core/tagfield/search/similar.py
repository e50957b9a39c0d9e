"""How much each picture is like another picture, or like a description."""

import numpy as np

from tagfield.arrays import Floats
from tagfield.errors import TagfieldError
from tagfield.learning.evidence import gather_evidence, project_vectors
from tagfield.learning.texts import embed, reads_text
from tagfield.models.kernels import mean_distances
from tagfield.models.likeness import relative_distances
from tagfield.project import Project
from tagfield.runtime.parallel import blocks


def likeness_to_picture(project: Project, picture: int) -> Floats:
    """By picture id: 1 for the same pixels, falling towards 0, which means no features."""
    evidence = gather_evidence(project)
    if picture not in evidence.rows:
        raise TagfieldError(f"{project.pictures[picture].path} has not been read yet.")
    pictures = len(evidence.contents) - evidence.labels.inherited
    scales, likeness = mean_distances(evidence), np.zeros(pictures, np.float32)
    for rows in blocks(evidence.rows):
        distances = relative_distances(evidence.space, scales, np.array([picture]), rows)
        likeness[rows] = np.exp(-distances[0])
    return likeness


def likeness_to_text(project: Project, text: str) -> Floats:
    """By picture id: one plus the cosine to `text`, or 0 for no features."""
    if not reads_text(project):
        raise TagfieldError("Searching by description needs the siglip2 features.")
    vectors, wanted = project_vectors(project), embed(project, [text])[0]
    likeness = np.zeros(len(vectors.ready), np.float32)
    for rows in blocks(np.flatnonzero(vectors.ready)):
        likeness[rows] = 1 + vectors.space.block(vectors.space.names[0], rows) @ wanted
    return likeness
