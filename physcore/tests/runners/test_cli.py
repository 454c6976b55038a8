"""The `physcore` command."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import physcore as pc
from physcore.cli import main
from physcore.formats.scene import scenes

from ..everything import FOLDER, listed
from ..kit import G

DROP = """
world = { frames = 10, fps = 20 }
[[bodies]]
name = "ball.001"
shape = { type = "sphere", radius = 0.5 }
position = [0, 0, 9]
"""


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("drop.toml").write_text(DROP)

    def run(line, status=0):
        assert main([word.replace("KEPT", str(FOLDER)) for word in line.split()]) == status
        return capsys.readouterr()

    return run


def test_run_prints_the_report_and_writes_each_output(command):
    out = command("run drop.toml -o a.glb -o a.recording -o a.html --snapshot a.snapshot --every 2").out
    assert "1 body, 10 frames, still moving at 0.50 s\n1 problem, marked !\n! Frame 10: Fell out" in out
    assert listed(Path()) == ["a.glb", "a.html", "a.recording", "a.snapshot", "drop.toml"]
    assert np.array_equal(pc.Recording.load("a.recording").positions, pc.load("drop.toml").simulate().positions)
    result = json.loads(command("run a.snapshot --frames 5 --fps 10 --json").out)
    assert result["bodies"][0]["position"] == pytest.approx([0, 0, 9 - G / 2], abs=0.03)
    assert (result["time"], result["report"]["steps"]) == (pytest.approx(1), 30)


@pytest.mark.filterwarnings("default::physcore.PhyscoreWarning")
def test_run_takes_settings_from_a_file(command):
    Path("slow.toml").write_text("max_speed = 1")
    out, err = command("run drop.toml --settings slow.toml --json")
    assert json.loads(out)["bodies"][0]["position"][2] > 8.5
    assert err.startswith("warning: At 0.117 s, body 'ball.001' passed the speed limit")


def test_json_has_no_nan(command):
    result = json.loads(command("run KEPT/scene-1.toml --frames 1 --json").out, parse_constant=pytest.fail)
    assert result["bodies"][16]["position"] == [None] * 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run dorp.toml", "did you mean 'drop.toml'"),
        ("run drop.toml --frames -1", "frames is -1"),
        ("run drop.toml -o no/a.glb", "there is no folder no"),
        ("run drop.toml -o a.gltf", ".recording or .glb or .html"),
        ("run drop.toml --snapshot drop.toml", "would overwrite"),
        ("view drop.toml -o a.png", "is not a page"),
        ("sweep drop.toml", "nothing to vary"),
        ("sweep drop.toml --set bodies.ball.001.mas=1,2", "did you mean 'mass'"),
        ("sweep drop.toml --set bodies.bal.mass=1,2", "did you mean 'ball.001'"),
        ("sweep drop.toml --set world.gravity=[0,0", "not valid TOML"),
    ],
)
def test_a_mistake_is_one_line_and_writes_nothing(line, message, command):
    out, err = command(line, status=1)
    assert (out, err.count("\n"), message in err) == ("", 1, True), err
    assert (listed(Path()), Path("drop.toml").read_text()) == (["drop.toml"], DROP)


def test_check_goes_through_every_file(command):
    Path("bad.toml").write_text(DROP.replace("radius", "radios"))
    names = ("scene-1.toml", "settings-1.toml", "snapshot-1.snapshot", "recording-1.recording")
    results = json.loads(command(f"check --json bad.toml {' '.join('KEPT/' + name for name in names)}", 1).out)["files"]
    assert "line 5" in results[0]["error"]
    assert [result.get("kind") for result in results] == [None, "scene", "settings", "snapshot", "recording"]
    assert command("check drop.toml").out == "drop.toml: a valid scene file with 1 body, and it round-trips\n"


def test_check_notices_what_saving_loses(command, monkeypatch):
    save = scenes.save
    monkeypatch.setattr("physcore.formats.scene.scenes.save", lambda world, path: save(pc.World(), path))
    assert "changes when it is saved" in command("check drop.toml", 1).err


def test_a_name_cannot_steer_the_terminal(command):
    Path("odd.toml").write_text(DROP.replace("ball.001", r"\u001b[2J") + DROP.split("}\n", 1)[1])
    out = command("run odd.toml").out
    assert r"\x1b[2J" in out
    assert "\x1b" not in out


def test_view_shows_a_scene_as_it_does_its_recording(command):
    command("view drop.toml")
    of_scene = Path("drop.html").read_text("utf-8")
    command("run drop.toml -o drop.recording")
    assert command("view drop.recording").out == "Wrote drop.html\n"
    assert Path("drop.html").read_text("utf-8") == of_scene


def test_the_demo_knocks_its_wall_down_and_keeps_edits(command):
    command("demo -o new")
    assert listed(Path("new")) == ["demo.html", "demo.toml"]
    heights = pc.load("new/demo.toml").simulate().positions[:, -1, 2]
    assert (heights[15], heights[-1]) == (pytest.approx(2.75, abs=0.01), pytest.approx(0.5, abs=0.3))
    Path("new/demo.toml").write_text(DROP)
    assert "1 body, 10 frames" in command("demo -o new").out


def test_sweep_varies_a_scene(command):
    line = "sweep drop.toml --set bodies.ball.001.gravity_scale=0,2 --set world.gravity.2=-1,oops -o runs --json"
    runs = json.loads(command(line, status=1).out)["runs"]
    assert [run["ok"] for run in runs] == [True, False, True, False]
    assert [run["value"]["bodies"][0]["position"][2] for run in runs[::2]] == pytest.approx([9, 8.75], abs=0.01)
    assert "gravity_scale=2-2=-1" in runs[2]["value"]["file"]
    assert pc.Recording.load(runs[2]["value"]["file"]).positions[-1, 0, 2] == pytest.approx(8.75, abs=0.01)


def test_sweep_calls_a_function_that_imports_its_neighbour(command, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("neighbour.py").write_text("def twice(x): return 2 * x")
    Path("job.py").write_text(
        "from neighbour import twice\ndef job(seed, word): return print(0) or twice(word) + str(seed)"
    )
    lines = command("sweep job.py:job --seeds 2 --set word=a,b --workers 0").out.splitlines()
    assert [line.split()[-1] for line in lines] == ["result", '"aa0"', '"aa1"', '"bb0"', '"bb1"']
    assert (
        json.loads(command("sweep job.py:job --seeds 1 --set word=c --workers 1 --json").out)["runs"][0]["value"]
        == "cc0"
    )


def test_a_run_that_is_too_long_for_a_page_is_thinned(command, monkeypatch):
    monkeypatch.setattr("physcore.formats.export.page.MAX_POSES", 6)
    assert "one frame in 2" in command("run drop.toml -o a.html").err
    assert '"rows":[0,2,4,6,8,10]' in Path("a.html").read_text("utf-8")


def test_warm_up_says_where_the_kernels_are(command):
    assert Path(command("warm-up").out.strip().split(", in ")[1]).is_file()


@pytest.mark.skipif(os.name != "posix", reason="needs a terminal and signals")
def test_a_run_shows_a_bar_and_goes_on_after_an_interrupt(command):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    line = "run drop.toml --frames 4000 --fps 600 -o a.recording"
    arguments = [sys.executable, "-m", "physcore", *line.split(), "--checkpoint-interval", "0"]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job would pass on ignoring it
    with subprocess.Popen(arguments, stderr=theirs) as process, open(ours, "rb", 0) as terminal:  # noqa: PTH123
        os.close(theirs)
        seen = b""
        while not re.search(rb" [1-9]\d*/4000", seen):
            seen += terminal.read(1000)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert "unfinished run" in command(line).err
    assert np.array_equal(
        pc.Recording.load("a.recording").positions, pc.load("drop.toml").simulate(4000, 600).positions
    )
