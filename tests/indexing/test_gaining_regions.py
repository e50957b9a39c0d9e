"""A project from before regions has vectors in its cache, and no regions."""

import pytest

from tagfield.features.backbones.weights import DownloadFailed
from tagfield.features.kinds import Dinov2
from tagfield.indexing import index
from tagfield.learning import gather_evidence
from tagfield.project import Project
from tests.folders import NAMES, make_pictures
from tests.weights import save_dinov2


@pytest.fixture
def project(tmp_path):
    with Project(make_pictures(tmp_path / "pictures")) as project:
        index(project, "dinov2", weights=save_dinov2(tmp_path / "weights"))
    (project.cache_directory / "regions.sqlite").unlink()
    with Project(project.folder) as project:
        yield project


def test_the_next_index_adds_them_once(project):
    assert gather_evidence(project).regions is None
    assert [index(project).regions_added for _ in range(2)] == [len(NAMES), 0]
    evidence = gather_evidence(project)
    assert evidence.regions.ready[evidence.rows].all()


def test_without_the_network_it_goes_on_until_there_is_a_new_picture(project, monkeypatch, caplog):
    def offline(*_):
        raise DownloadFailed("No network.")

    monkeypatch.setattr(Dinov2, "load", offline)
    assert index(project).pictures == len(NAMES)
    assert "no regions yet" in caplog.text
    make_pictures(project.folder, ["new.jpg"])
    with pytest.raises(DownloadFailed):
        index(project)
