"""A made-up photographer's year: what each keyword goes by is known exactly."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from tagfield.features.kinds import KINDS
from tagfield.learning.inference import predictor
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield.store.records import Picture, Source, State
from tests.scenes import scenes

DAYS, EACH = 24, 10
"""Three days in a row every month, and ten pictures on each afternoon."""
DAY = np.arange(DAYS * EACH) // EACH
NAMES = ("bird", "utah", "iceland", "party", "sunset")


def moment(at):
    """The last three of a day are taken within minutes, and the others half an hour apart."""
    day, nth = divmod(int(at), EACH)
    minutes = 30 * nth if nth < 7 else 300 + nth
    return datetime(2024, 1 + day // 3, 5 + day % 3, 12) + timedelta(minutes=minutes)


def letters(at):
    """A name that is in no sequence."""
    return "".join(np.random.default_rng(at).choice(list("qwxzjk"), 12))


def dated(at):
    return {"path": f"{letters(at)}.jpg", "taken": moment(at).isoformat()}


@dataclass
class Trips:
    project: Project
    ids: np.ndarray
    truth: dict

    def keyword(self, name):
        return self.project.vocabulary.require(name)

    def finish(self, chosen):
        """Give some pictures their true keywords, and mark them done."""
        with self.project.edit("Import") as edit:
            keywords = {name: edit.keyword(name) for name in NAMES}
            for name, keyword in keywords.items():
                for picture in self.ids[chosen & self.truth[name]].tolist():
                    edit.decide(picture, keyword, State.CONFIRMED, Source.IMPORTED)
            edit.mark_done(self.ids[chosen].tolist(), keywords.values())
        train(self.project)

    def chances(self, name):
        model = predictor(self.project)
        column = model.evidence.labels.column(self.keyword(name))
        return model.predict(self.ids).probability[:, column]


def make_trips(folder, facts=dated):
    """Only "bird" can be seen. `facts` gives the fields of a picture from its place in the year."""
    vectors, seen = scenes(len(DAY), noise=1.0)
    vectors = np.pad(vectors, ((0, 0), (0, KINDS["dinov2"].blocks[0].size - vectors.shape[1])))
    folder.mkdir(exist_ok=True)
    project = Project(folder)
    pictures = project.pictures.save(
        Picture(0, content=f"c{at}", **facts(at)) for at in range(len(DAY))
    )
    project.cache.put_vectors("dinov2", zip((p.content for p in pictures), vectors, strict=True))
    project.configure(features="dinov2")
    late = np.arange(len(DAY)) % EACH >= 7
    truth = seen[:, 0], DAY // 3 == 2, DAY // 3 == 5, DAY % 7 == 1, late & (DAY % 2 == 0)
    ids = np.array([picture.id for picture in pictures])
    return Trips(project, ids, dict(zip(NAMES, truth, strict=True)))


def some(share, seed=0):
    return np.random.default_rng(seed).random(len(DAY)) < share
