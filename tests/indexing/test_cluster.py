"""Indexing on a real Dask scheduler and worker processes, started on the loopback interface."""

import os
import socket

import numpy as np
import pytest

from tagfield.errors import TagfieldError
from tagfield.features import cluster as cluster_module
from tagfield.indexing import index
from tagfield.project import Project
from tests.media import panning, save_scene, save_video
from tests.weights import save_dinov2

distributed = pytest.importorskip("distributed", reason="needs the dask extra")


LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}


@pytest.fixture
def folder(tmp_path):
    for seed in range(20):
        save_scene(tmp_path / "pictures" / f"{seed}.jpg", seed)
    save_video(tmp_path / "pictures" / "clip.mp4", panning(1, 1) + panning(2, 1))
    (tmp_path / "pictures" / "empty.jpg").touch()
    return tmp_path / "pictures"


def indexed(folder, name, kind, *progress, **options):
    """Everything that a new project stores about each picture."""
    with Project(folder, folder.parent / name) as project:
        assert index(project, kind, *progress, **options).described == 22
        cache = project.cache
        return {
            p.path: (p[2:], cache.vector(kind, p.content), cache.thumbnail(p.content))
            for p in project.pictures
        }


def test_a_codebook_reaches_the_workers(folder):
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp", **LOOPBACK) as own:
        spread = indexed(folder, "spread", "classic", scheduler=own.scheduler_address)
    np.testing.assert_equal(spread, indexed(folder, "local", "classic"))


def test_the_result_equals_a_local_run_also_when_a_worker_is_killed(folder, tmp_path):
    def kill_one(stage, done, total):
        if "cluster" in stage and done >= 3 and len(living) == 2:
            os.kill(living.pop(), 9)

    weights = save_dinov2(tmp_path / "weights")
    local = indexed(folder, "local", "dinov2", weights=weights)
    with (
        # By default, a result that was lost with its worker is given up only after half a minute.
        pytest.importorskip("dask.config").set({"distributed.comm.timeouts.connect": "3s"}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
    ):
        living = [nanny.pid for nanny in cluster.workers.values()]
        address = cluster.scheduler_address
        spread = indexed(folder, "spread", "dinov2", kill_one, weights=weights, scheduler=address)
    assert len(living) == 1
    np.testing.assert_equal(spread, local)


def test_a_scheduler_that_does_not_answer_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    save_scene(tmp_path / "a.jpg", 0)
    with socket.socket() as silent, Project(tmp_path) as project:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(TagfieldError, match=f"Cannot reach a Dask scheduler at {address}"):
            index(project, "classic", scheduler=address)
