"""`physcore-bake` and `blender --command physcore_bake`, run as a user runs them."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import bpy
import pytest
from stage import G, assign, body, drive

COMMAND = Path(sysconfig.get_path("scripts"), "physcore-bake")
ENABLE = "import physcore_blender; physcore_blender.register()"
BLENDER = (bpy.app.binary_path, "--background", "--factory-startup", "--python-use-system-env")
needs_wheel = pytest.mark.skipif(bool(bpy.app.binary_path), reason="physcore-bake needs the bpy wheel")


@pytest.fixture
def command():
    """Makes the start of a command line that bakes a file, with the kind of Blender that runs these tests."""
    if bpy.app.binary_path:
        return lambda source: (*BLENDER, "--python-expr", ENABLE, source, "--command", "physcore_bake")
    return lambda source: (COMMAND, source)


def run(*command, cwd):
    environment = os.environ | {"PWD": str(cwd)}  # which Blender takes relative paths from
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=400, check=False)


def save(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    return path


def test_the_result_plays_without_the_addon(tmp_path, command):
    body("Cube")
    body("Flat", (9, 0, 0)).scale = (0, 0, 0)
    source = save(tmp_path / "my $scene; 1.blend")
    original = source.read_bytes()
    (tmp_path / "out.blend").write_text("an older result")

    done = run(*command(source.name), "-o", "out.blend", cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    assert "Baked 1 body, frames 1 to 25" in done.stdout
    assert (
        "! Frame 20: Fell out of the scene: 'Cube'" in done.stdout
    )  # by 3 m: half its height, padding, and its radius
    assert "72 steps took" in done.stdout
    assert "warning: Left out" in done.stderr
    assert source.read_bytes() == original
    assert {path.name for path in tmp_path.iterdir()} == {source.name, "out.blend"}
    play = (
        "import bpy, os; bpy.ops.wm.open_mainfile(filepath=os.path.abspath('out.blend'));"
        "bpy.context.scene.frame_set(25); print('height', bpy.data.objects['Cube'].matrix_world.translation.z)"
    )
    played = run(*((*BLENDER, "--python-expr") if bpy.app.binary_path else (sys.executable, "-c")), play, cwd=tmp_path)
    assert played.returncode == 0, played.stderr
    height = played.stdout.split("height")[1].split()[0]
    assert float(height) == pytest.approx(-G / 2, rel=0.02)


@pytest.mark.parametrize("asked", [False, True])
def test_a_files_scripts_run_only_when_asked(tmp_path, command, asked):
    touch = "open('ran', 'w').close()"
    script = bpy.data.texts.new("on_load.py")
    script.write(touch)
    script.use_module = True
    drive(body("Cube"), "color", 0, f"{touch} or 1")

    done = run(*command(save(tmp_path / "in.blend")), "-o", "out.blend", *["--run-scripts"] * asked, cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    assert ("warning: Scripts and Python drivers were not run" in done.stderr) != asked
    assert (tmp_path / "ran").exists() == asked


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("missing.blend", "out.blend", "There is no file"),
        ("damaged.blend", "out.blend", "cannot open"),
        ("cut.blend", "out.blend", "cannot open"),
        ("still.blend", "out.blend", "nothing to simulate"),
        ("still.blend", "nowhere/out.blend", "There is no folder"),
        ("still.blend", ".", "is a folder"),
    ],
)
def test_a_failure_gives_its_cause_and_leaves_the_output_alone(tmp_path, command, source, target, message):
    whole = save(tmp_path / "still.blend").read_bytes()
    (tmp_path / "cut.blend").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "damaged.blend").write_text("not a .blend")
    (tmp_path / "out.blend").write_text("an older result")

    done = run(*command(source), "-o", target, cwd=tmp_path)

    assert done.returncode == 1
    if bpy.app.binary_path and source != "still.blend":  # Blender gives the cause, in its own words
        assert source in done.stdout + done.stderr
    else:
        assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert (tmp_path / "out.blend").read_text() == "an older result"


@needs_wheel
def test_without_bpy_it_says_how_to_get_it(tmp_path):
    without_bpy = "import sys; sys.modules['bpy'] = None; from physcore_blender.cli import main; main()"
    done = run(sys.executable, "-c", without_bpy, save(tmp_path / "in.blend"), "-o", "out.blend", cwd=tmp_path)
    assert done.returncode == 1
    assert 'pip install ".[blender]"' in done.stderr


def test_a_file_is_baked_onto_itself_with_its_physcore_settings(scene, tmp_path, command):
    body("Cube")
    assign(scene.physcore, use_range=True, frame_start=3, frame_end=9)
    source = save(tmp_path / "in.blend")
    done = run(*command(source), "-o", source, cwd=tmp_path)
    assert "frames 3 to 9" in done.stdout, done.stderr
    bpy.ops.wm.open_mainfile(filepath=str(source))
    assert bpy.data.objects["Cube"].animation_data.action


@needs_wheel
def test_a_script_that_never_unregisters_exits_cleanly(tmp_path):
    body("Cube")
    script = f"{ENABLE}; import bpy, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1]); bpy.ops.physcore.bake()"
    done = run(sys.executable, "-c", script, save(tmp_path / "in.blend"), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
