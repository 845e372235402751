"""`acquis ui`, as a program."""

import socket
import subprocess
import sys
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

from support import acquis, vote
from visiting import serving


def test_the_printed_address_serves_at_once_with_a_new_token_each_time(root, brain):
    vote(brain, "v")
    with serving(root) as first, serving(root) as second:
        assert b"About jitter" in build_opener(ProxyHandler({})).open(second).read()
        assert urlsplit(first).hostname == "127.0.0.1"
        assert urlsplit(first).query != urlsplit(second).query


def test_the_browser_is_given_the_printed_address(root, tmp_path, monkeypatch):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "opened $1"\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    command = [sys.executable, "-m", "acquis", "ui", "--brain", root]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as ui:
        try:
            printed, opened = ui.stdout.readline(), ui.stdout.readline()
        finally:
            ui.terminate()
    assert opened == f"opened {printed}"


def test_a_busy_port_is_explained(root):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = acquis("ui", "--port", port, "--no-browser", "--brain", root, expect=1)
    assert f"port {port} is in use" in done.stderr


def test_a_missing_brain_is_told_on_the_terminal(tmp_path):
    done = acquis("ui", "--no-browser", "--brain", tmp_path / "typo", expect=2)
    assert ("acquis init" in done.stderr, done.stdout) == (True, "")


def test_a_form_cut_short_leaves_no_traceback(root):
    with serving(root) as url:
        address = urlsplit(url)
        with socket.create_connection((address.hostname, address.port)) as tab:
            tab.sendall(
                f"POST /review?{address.query} HTTP/1.1\r\nHost: {address.netloc}\r\n"
                "Content-Type: application/x-www-form-urlencoded\r\n"
                "Content-Length: 99\r\n\r\naction=".encode()
            )
        assert build_opener(ProxyHandler({})).open(url).status == 200
