"""Fetching a model, with the hub's own client and a hub on this machine."""

import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

FETCH = """
from acquis.layout import Layout
from acquis.recall.model_files import locate
print(locate(Layout("."), "example/model", download=True).weights)
"""


@pytest.fixture
def fetch(tmp_path):
    pytest.importorskip("huggingface_hub")
    statuses = {}

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(status := statuses.get(self.path.partition("/main/")[2], 404))
            if status == 404:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", f'"{len(self.path)}"')
            self.send_header("Content-Length", "2")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"{}")

    def fetch(files):
        statuses.update(files)
        env = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        command = [sys.executable, "-c", FETCH]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        return (done.stdout or done.stderr).splitlines()[-1]

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        yield fetch
        hub.shutdown()


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"tokenizer.json": 200, "model.onnx": 200}, "/model.onnx"),
        ({"tokenizer.json": 200}, "example/model has no ONNX file"),
        ({"model.onnx": 200}, "example/model has no tokenizer.json"),
        ({"tokenizer.json": 200, "onnx/model_quantized.onnx": 403}, "could not be fetched (403"),
    ],
)
def test_a_failed_download_is_told_from_a_missing_file(fetch, files, said):
    assert said in fetch(files)
