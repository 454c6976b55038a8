"""`physcore-bake` and `blender --command physcore_bake`, run as a user runs them."""

import os
import resource
import signal
import subprocess
import sys
import sysconfig
from contextlib import nullcontext
from pathlib import Path

import bpy
import pytest
from stage import G, assign, bake, body, drive, empty

from physcore_blender.blender import blend_files
from physcore_blender.common.errors import BakeError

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


def run(*command, cwd, **options):
    environment = os.environ | {"PWD": str(cwd)}  # which Blender takes relative paths from
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(command, cwd=cwd, env=environment, text=True, timeout=400, check=False, **options)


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


def test_a_full_disk_is_one_line_and_leaves_the_input(tmp_path, command):
    body("Cube")
    original = save(tmp_path / "in.blend").read_bytes()

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    assert run(*command("in.blend"), "-o", "out.blend", cwd=tmp_path).returncode == 0
    done = run(*command("in.blend"), "-o", "in.blend", cwd=tmp_path, preexec_fn=fill_disk)
    assert (done.returncode, (tmp_path / "in.blend").read_bytes()) == (1, original)
    assert "Cannot write" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"in.blend", "out.blend"}


def test_a_save_that_fails_at_any_point_leaves_the_old_file(tmp_path, request):
    body("Cube")
    target = tmp_path / "out.blend"
    blend_files.save_blend(target)
    size, limits = target.stat().st_size, resource.getrlimit(resource.RLIMIT_FSIZE)
    target.write_text("an older result")
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    request.addfinalizer(lambda: signal.signal(signal.SIGXFSZ, handler))
    for room in (0, 12, *range(100, size - 200, size // 20), size - 200):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            with pytest.raises(BakeError, match="Cannot write"):
                blend_files.save_blend(target)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert [path.read_text() for path in tmp_path.iterdir()] == ["an older result"]


@needs_wheel
def test_a_full_standard_output_is_one_line(tmp_path, command):
    body("Cube")
    with Path("/dev/full").open("w") as full:
        done = run(*command(save(tmp_path / "in.blend")), "-o", "out.blend", cwd=tmp_path, stdout=full)
    assert (done.returncode, done.stderr) == (1, "physcore-bake: [Errno 28] No space left on device\n")


def test_a_link_and_a_mode_and_relative_paths_outlast_a_bake(tmp_path, command):
    body("Cube")
    assign(bpy.data.images.new("Wood", 1, 1), source="FILE", filepath="//wood.png", use_fake_user=True)
    (tmp_path / "shots").mkdir()
    real, link = save(tmp_path / "shots" / "real.blend"), tmp_path / "latest.blend"
    real.chmod(0o640)
    link.symlink_to("shots/real.blend")
    assert run(*command(link), "-o", link, cwd=tmp_path).returncode == 0
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    bpy.ops.wm.open_mainfile(filepath=str(real))
    assert bpy.data.objects["Cube"].animation_data.action
    assert bpy.data.images["Wood"].filepath == "//wood.png"


@pytest.mark.parametrize("target", ["scene.toml", "link.blend"])
def test_a_file_of_another_kind_is_not_replaced(tmp_path, command, target):
    body("Cube")
    (tmp_path / "scene.toml").write_text("mine")
    (tmp_path / "link.blend").symlink_to("scene.toml")
    done = run(*command(save(tmp_path / "in.blend")), "-o", target, cwd=tmp_path)
    assert (done.returncode, (tmp_path / "scene.toml").read_text()) == (1, "mine")
    assert "Give a name that ends in .blend" in done.stderr


def test_a_newer_blenders_file_is_baked_only_to_another_name(tmp_path, command):
    body("Cube")
    bpy.ops.wm.save_as_mainfile(filepath=str(source := tmp_path / "in.blend"), compress=False)
    major, minor, _ = bpy.app.version
    newer = source.read_bytes().replace(b"%d%02d" % (major, minor), b"%d%02d" % (major, minor + 1), 1)
    source.write_bytes(newer)
    refused, done = (run(*command(source), "-o", target, cwd=tmp_path) for target in ("in.blend", "out.blend"))
    assert (refused.returncode, source.read_bytes(), done.returncode) == (1, newer, 0)
    assert f"Bake with Blender {major}.{minor + 1}" in refused.stderr
    assert "warning: The file is from Blender" in done.stderr


UNSAFE = "__import__('math').pi"


def test_a_skipped_driver_that_moves_a_body_is_refused(tmp_path, command):
    drive(body("Cube"), "location", 0, UNSAFE)
    source = save(tmp_path / "in.blend")
    refused = run(*command(source), "-o", "out.blend", cwd=tmp_path)
    assert (refused.returncode, (tmp_path / "out.blend").exists()) == (1, False)
    assert "location of 'Cube'" in refused.stderr
    assert "--run-scripts" in refused.stderr
    assert run(*command(source), "-o", "out.blend", "--run-scripts", cwd=tmp_path).returncode == 0


def read_through(owner, path, target, read):
    variable = drive(owner, path, 0, "x").driver.variables.new()
    variable.name = "x"
    assign(variable.targets[0], id=target, data_path=read)


@pytest.mark.parametrize(
    ("where", "bears"),
    [
        *(
            (where, True)
            for where in ("parent", "cutter", "shape key", "gravity", "read by a driver", "controller", "baked")
        ),
        *((where, False) for where in ("bystander", "material", "muted", "harmless", "own property")),
    ],
)
def test_only_skipped_drivers_that_bear_on_the_simulation_are_refused(scene, tmp_path, where, bears):
    cube, other = body("Cube"), empty("Other")
    drive(empty("Bystander"), "location", 0, UNSAFE)
    if where == "parent":
        drive(assign(cube, parent=other).parent, "location", 0, UNSAFE)
    elif where == "cutter":
        drive(assign(cube.modifiers.new("Mirror", "MIRROR"), mirror_object=other).mirror_object, "location", 0, UNSAFE)
    elif where == "shape key":
        cube.shape_key_add()
        drive(cube.shape_key_add(), "value", -1, UNSAFE)
    elif where == "gravity":
        drive(scene, "gravity", 2, UNSAFE)
    elif where == "read by a driver":
        drive(other, "color", 0, UNSAFE)
        read_through(cube, "location", other, "color[0]")
    elif where == "controller":
        drive(other, "location", 0, UNSAFE)
        variable = drive(scene, "gravity", 0, "var").driver.variables.new()
        assign(assign(variable, type="TRANSFORMS").targets[0], id=other)
    elif where == "own property":
        cube["glow"] = 1.0
        drive(cube, '["glow"]', -1, UNSAFE)
    elif where == "material":
        cube.data.materials.append(material := bpy.data.materials.new("Paint"))
        drive(material, "diffuse_color", 0, UNSAFE)
    elif where == "baked":
        curve = drive(cube, "location", 0, "1")
        bake()
        curve.driver.expression = UNSAFE
    elif where != "bystander":
        drive(cube, "location", 0, "[1, 2][0]" if where == "harmless" else UNSAFE).mute = where == "muted"
    bpy.ops.wm.open_mainfile(filepath=str(save(tmp_path / "in.blend")), use_scripts=False)
    with pytest.raises(RuntimeError, match="Python driver") if bears else nullcontext():
        bake()


@needs_wheel
def test_a_script_that_never_unregisters_exits_cleanly(tmp_path):
    body("Cube")
    script = f"{ENABLE}; import bpy, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1]); bpy.ops.physcore.bake()"
    done = run(sys.executable, "-c", script, save(tmp_path / "in.blend"), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
