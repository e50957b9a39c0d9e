"""Downloads, from a stand-in for the hub on the loopback interface."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from tagfield.errors import Cancelled
from tagfield.features.backbones.weights import DINOV2, DownloadFailed, Weights
from tagfield.progress import silent

CONTENT = bytes(range(250)) * 100_000


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        self.send_response(self.server.status)
        self.send_header("X-Repo-Commit", DINOV2.revision)
        self.send_header("ETag", '"0123abcd"')
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self):
        if "/resolve/" not in self.path:
            self.send_error(404)
            return
        self.do_HEAD()
        self.wfile.write(CONTENT[:-1000])
        self.server.may_finish.wait(20)
        self.wfile.write(CONTENT[-1000:])

    def log_message(self, *message):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.status, server.requests, server.may_finish = 200, [], threading.Event()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", constants.DEFAULT_ETAG_TIMEOUT)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.may_finish.set()
        server.shutdown()


def fetch(progress=silent):
    return Weights(DINOV2, None).fetch("model.safetensors", progress)


def test_the_pinned_revision_is_fetched_once_with_progress(hub):
    reports = []

    def watch(stage, done, total):
        reports.append((stage, total))
        if done:
            hub.may_finish.set()

    assert fetch(watch).read_bytes() == CONTENT
    assert ("Downloading DINOv2 (MB)", 25) in reports
    assert all(DINOV2.revision in path for path in hub.requests)
    hub.requests.clear()
    assert fetch().is_file()
    assert hub.requests == []


def test_a_stalled_download_can_be_cancelled_and_tried_again(hub):
    def cancel(stage, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        fetch(cancel)
    hub.may_finish.set()
    assert fetch().read_bytes() == CONTENT


def test_a_refused_download_says_so_in_one_line_and_offers_classic(hub):
    hub.status = 403
    with pytest.raises(
        DownloadFailed, match=r"^Could not download DINOv2 .*403.* classic"
    ) as failure:
        fetch()
    assert "\n" not in str(failure.value)
