"""The program as its command starts it."""

import os
import subprocess
import sys

import pytest

CLOSE_IN_MID_RUN = """
import sys
from PySide6.QtCore import QTimer
from logitscope.cli import main
from logitscope.gui.shell.window import Window

def start(window, event):
    window.session.documents.change(limit=10**9)
    window.session.playback.play()
    QTimer.singleShot(int(sys.argv[1]), window.close)

Window.showEvent = start
sys.exit(main([]))
"""


@pytest.mark.parametrize("milliseconds", ["0", "500"])
def test_closed_at_once_or_in_mid_run_it_exits_cleanly(milliseconds, tmp_path):
    environment = os.environ | {"LOGITSCOPE_HOME": str(tmp_path)}
    command = [sys.executable, "-c", CLOSE_IN_MID_RUN, milliseconds]
    end = subprocess.run(command, env=environment, capture_output=True, timeout=120, check=False)
    assert end.returncode == 0 and b"Traceback" not in end.stderr
