"""A whole job leaves no telemetry store and opens no connection, whatever the environment says."""

import os
import subprocess
import sys

from tests.media import save_scene
from tests.weights import save_siglip2

NO_CONNECTIONS = """
import os, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os._exit(99)
sys.addaudithook(refuse)
"""
JOB = """
import pathlib, tagfield
from tagfield.indexing import index
from tagfield.project import Project

with Project(pathlib.Path("pictures")) as project:
    index(project, "siglip2", apart=True)
with tagfield.open_project("pictures") as pictures:
    pictures.add_keywords("fox")
    assert pictures.suggest("0.jpg")
    pictures.export("csv", "keywords.csv")
"""
TELEMETRY_ON = {
    "ORT_DISABLE_TELEMETRY": "0",
    "HF_HUB_DISABLE_TELEMETRY": "0",
    "HF_XET_TELEMETRY_ENABLED": "1",
}


def run(script, folder, **variables):
    """In an environment with an empty home, and with no sign of CI, which silences some."""
    (home := folder / "home").mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    environment = {
        **kept,
        **TELEMETRY_ON,
        **dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR"), str(home)),
        "TAGFIELD_HOME": os.environ["TAGFIELD_HOME"],
        "PYTHONPATH": os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")]),
        **variables,
    }
    subprocess.run([sys.executable, "-c", script], cwd=folder, env=environment, check=True)
    return home


def test_a_whole_job_leaves_the_home_empty(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NO_CONNECTIONS)
    for seed in range(2):
        save_scene(tmp_path / "pictures" / f"{seed}.jpg", seed)
    home = run(JOB, tmp_path, TAGFIELD_WEIGHTS=str(save_siglip2(tmp_path / "weights")))
    assert list(home.rglob("*")) == []


def test_what_a_dask_worker_imports_switches_it_off_too(tmp_path):
    script = """
import os, tagfield.features.cluster, huggingface_hub.constants as hub
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1" and hub.HF_HUB_DISABLE_TELEMETRY
assert os.environ["HF_XET_TELEMETRY_ENABLED"] == "0"
"""
    run(script, tmp_path)
