"""The panel's buttons, Esc, Undo and the live preview, in a real window."""

import shutil
import subprocess
import sys
from pathlib import Path

import bpy
import pytest


@pytest.mark.skipif(not bpy.app.binary_path, reason="the bpy wheel has no window; this needs Blender's own program")
@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("xvfb-run"), reason="there is no Xvfb for a window")
def test_in_a_window(tmp_path):
    screen = ("xvfb-run", "-a", "-s", "-screen 0 1280x800x24")
    options = (
        "--factory-startup -noaudio --python-use-system-env --enable-event-simulate --window-geometry 0 0 1280 800"
    )
    script = Path(__file__).with_name("in_window.py")
    command = [*screen, bpy.app.binary_path, *options.split(), "--python", script, "--", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, check=False)
    output = done.stdout + done.stderr
    assert "all passed" in output, output
    assert "Traceback" not in output, output
