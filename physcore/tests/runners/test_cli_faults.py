"""The `physcore` command on a full disk, and over files that it must not replace."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import physcore as pc
from physcore.cli import main

from ..disks import contents, files_limited_to
from ..kit import CUBE


@pytest.fixture(autouse=True)
def scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    world = pc.World()
    world.frames = 20
    world.add_bodies(CUBE, positions=[(2 * i, 0, 0) for i in range(50)])
    pc.save(world, "a.toml")
    assert main(["run", "a.toml", "-o", "a.recording", "-o", "a.glb", "-o", "a.html", "--snapshot", "a.snapshot"]) == 0


def assert_fails_in_one_line(line, words, capsys):
    capsys.readouterr()
    assert main(line.split()) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), words in err) == ("", 1, True), err


@pytest.mark.parametrize(
    ("line", "size", "words"),
    [
        ("run a.toml -o a.recording --frames 99", 100_000, "cannot write a.recording: File too large"),
        ("run a.toml -o a.html", 100_000, "cannot write a.html: File too large"),
        ("run a.toml --snapshot a.snapshot", 0, "physcore: "),
        ("view a.recording -o a.glb", 1000, "cannot write a.glb: File too large"),
        ("check a.snapshot", 1000, "File too large"),
        ("demo", 10, "cannot write demo.toml: File too large"),
    ],
)
def test_a_failed_write_is_one_line(line, size, words, capsys):
    before = contents(Path())
    with files_limited_to(size):
        assert_fails_in_one_line(line, words, capsys)
    assert contents(Path()) in (before, before | {"a.recording.partial": False})


def test_a_sweep_names_the_recording_that_it_could_not_write(capsys):
    with files_limited_to(1000):
        assert main(["sweep", "a.toml", "--set", "world.fps=10", "-o", "runs", "--workers", "0"]) == 1
    assert "FileAccessError: cannot write" in capsys.readouterr().out
    assert contents(Path("runs")) == {}


@pytest.mark.parametrize(
    ("line", "redirection", "reason"),
    [
        ("check a.toml", ">> log", "File too large"),
        ("view a.recording --frames 1", "2>> log", None),
        ("--help", ">> log", "File too large"),
        ("--version", ">&-", "it is closed"),
    ],
)
def test_a_standard_stream_that_fails_gives_status_1(line, redirection, reason):
    """The log is at the limit already, and other files are far below it."""
    Path("log").write_bytes(bytes(1 << 20))
    shell = f'exec "$0" -m physcore {line} {redirection}'
    with files_limited_to(1 << 20):
        done = subprocess.run(["sh", "-c", shell, sys.executable], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert done.stderr == (f"physcore: cannot write the standard output: {reason}\n" if reason else "")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("run a.toml -o notes.md", "notes.md exists, and is not a recording"),
        ("run a.toml -o data.npz", "is not a recording"),
        ("run a.toml -o state", "is not a recording"),
        ("run a.toml --snapshot motion", "is not a snapshot"),
        ("run a.toml -o notes.glb", "is not a binary glTF"),
        ("view index.toml", "index.html exists, and is not a page that physcore wrote"),
        ("run a.snapshot --snapshot state", "is an input"),
        ("view a.toml --settings careful -o careful.html", "is an input"),
        ("run sail.toml -o cloth.recording", "is an input"),
        ("run a.toml -o a.recording -o motion", "is named twice"),
    ],
)
def test_an_output_cannot_replace_an_input_or_another_kind_of_file(line, words, capsys):
    Path("notes.md").write_text("mine")
    Path("index.html").write_text("<!doctype html><p>mine")
    np.savez("data.npz", mine=[1])
    pc.Settings().save("careful")
    Path("state").hardlink_to("a.snapshot")
    links = {"motion": "a.recording", "notes.glb": "notes.md", "index.toml": "a.toml", "careful.html": "careful"}
    for name, target in links.items():
        Path(name).symlink_to(target)
    world, (vertices, triangles) = pc.World(), pc.sheet(1, 2)
    world.add_soft_body(pc.SoftBody(vertices, triangles))
    world.simulate(1, path="cloth.recording")
    Path("sail.toml").write_text(
        "[[bodies]]\nkind = 'kinematic'\n"
        f"shape = {{ type = 'triangle_mesh', vertices = {vertices.tolist()}, triangles = {triangles.tolist()} }}\n"
        "deform = { times = [0, 1], vertices = { file = 'cloth.recording', array = 'vertices' } }"
    )
    before = contents(Path())
    assert_fails_in_one_line(line, words, capsys)
    assert contents(Path()) == before


def test_a_command_replaces_its_own_kind_and_an_empty_file():
    Path("empty").touch()
    before = contents(Path())
    outputs = ["-o", "a.recording", "-o", "a.glb", "-o", "a.html", "-o", "empty", "--snapshot", "a.snapshot"]
    assert main(["run", "a.toml", "--frames", "3", *outputs]) == 0
    assert [name for name, now in contents(Path()).items() if now == before[name]] == ["a.toml"]
