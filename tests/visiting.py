"""The real `acquis ui`, started for a test."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(root):
    """Yield the printed address. On leaving, Ctrl-C must stop the program cleanly."""
    command = [sys.executable, "-m", "acquis", "ui", "--no-browser", "--json", "--brain", root]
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
