"""`physcore-bake`, run as a user runs it."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import bpy
import pytest
from stage import G, body, drive

COMMAND = Path(sysconfig.get_path("scripts"), "physcore-bake")


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=400, check=False)


def save(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    return path


def test_the_result_plays_without_the_addon(tmp_path):
    body("Cube", collision_shape="CONE")
    source = save(tmp_path / "my $scene; 1.blend")
    original = source.read_bytes()
    (tmp_path / "out.blend").write_text("an older result")

    done = run(COMMAND, source.name, "-o", "out.blend", cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    assert "Baked 1 body, frames 1 to 25" in done.stdout
    assert "warning: Capsule, Cylinder and Cone" in done.stderr
    assert source.read_bytes() == original
    assert {path.name for path in tmp_path.iterdir()} == {source.name, "out.blend"}
    play = (
        "import bpy, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1]); bpy.context.scene.frame_set(25);"
        "print('height', bpy.data.objects['Cube'].matrix_world.translation.z)"
    )
    played = run(sys.executable, "-c", play, tmp_path / "out.blend", cwd=tmp_path)
    assert played.returncode == 0, played.stderr
    height = played.stdout.split("height")[1].split()[0]
    assert float(height) == pytest.approx(-G / 2, rel=0.02)


def test_a_files_scripts_never_run(tmp_path):
    touch = "open('ran', 'w').close()"
    script = bpy.data.texts.new("on_load.py")
    script.write(touch)
    script.use_module = True
    drive(body("Cube"), "color", 0, f"{touch} or 1")

    done = run(COMMAND, save(tmp_path / "in.blend"), "-o", "out.blend", cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    assert "warning: Scripts and Python drivers were not run" in done.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("missing.blend", "out.blend", "There is no file"),
        ("damaged.blend", "out.blend", "cannot open"),
        ("still.blend", "out.blend", "nothing to simulate"),
        ("still.blend", "nowhere/out.blend", "There is no folder"),
        ("still.blend", ".", "is a folder"),
    ],
)
def test_a_failure_gives_its_cause_and_leaves_the_output_alone(tmp_path, source, target, message):
    save(tmp_path / "still.blend")
    (tmp_path / "damaged.blend").write_text("not a .blend")
    (tmp_path / "out.blend").write_text("an older result")

    done = run(COMMAND, source, "-o", target, cwd=tmp_path)

    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert (tmp_path / "out.blend").read_text() == "an older result"


def test_without_bpy_it_says_how_to_get_it(tmp_path):
    without_bpy = "import sys; sys.modules['bpy'] = None; from physcore_blender.cli import main; main()"
    done = run(sys.executable, "-c", without_bpy, save(tmp_path / "in.blend"), "-o", "out.blend", cwd=tmp_path)
    assert done.returncode == 1
    assert 'pip install ".[blender]"' in done.stderr
