"""The real `acquis ui`, started for a test."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(root, *, as_a_user=False):
    """Yield the printed address. On leaving, Ctrl-C must stop the program cleanly."""
    command = [sys.executable, "-m", "acquis", "ui", "--no-browser", "--json", "--brain", root]
    if as_a_user and os.geteuid() == 0:  # for whom permissions would mean nothing
        command = ["setpriv", "--bounding-set=-dac_override", *command]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as ui:
        try:
            yield json.loads(ui.stdout.readline())["url"]
        finally:
            ui.send_signal(signal.SIGINT)
            try:
                more, complaints = ui.communicate(timeout=60)
            finally:
                ui.kill()
    assert (ui.returncode, more) == (0, "")
    assert "Traceback" not in complaints, complaints
