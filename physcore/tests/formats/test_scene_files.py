"""Scene files hold a whole world, and take what people type."""

import tomllib
import unicodedata

import numpy as np
import pytest

import physcore as pc
from physcore.formats.common import text
from physcore.formats.scene import bodies

from ..everything import bits, everything, listed
from ..kit import CUBE, add_pile, grid, with_floor

SHORT = """
[[bodies]]
kind = "static"
shape = { type = "plane" }

[[bodies]]
name = "café au lait"
shape = { type = "sphere", radius = 0.5 }
position = [0.0, 0.0, 5.0]

[[joints]]
type = "distance"
body_b = "café au lait"
anchor_a = [3.0, 0.0, 5.0]
"""


@pytest.fixture
def written(tmp_path):
    def write(content, name="scene.toml"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def reloaded(world, folder):
    pc.save(world, folder / "scene.toml")
    return pc.load(folder / "scene.toml")


def test_a_loaded_world_simulates_to_the_same_bits(tmp_path):
    world = everything()
    twin = reloaded(world, tmp_path)
    assert bits(twin, 90) == bits(world, 90)
    assert (twin.frames, twin.fps, twin.settings) == (12, 30, world.settings)
    assert [body.name for body in twin.bodies] == [body.name for body in world.bodies]
    assert [joint.is_broken for joint in twin.joints] == [joint.name == "weak" for joint in world.joints]


@pytest.mark.parametrize("steps", [0, 1, 30, 75])
def test_saving_what_was_loaded_writes_the_same_text(steps, tmp_path):
    world = everything()
    state = bits(world, steps)
    twin = reloaded(world, tmp_path)
    first = (tmp_path / "scene.toml").read_text("utf-8")
    pc.save(twin, tmp_path / "scene.toml")
    assert (tmp_path / "scene.toml").read_text("utf-8") == first
    assert (bits(twin), twin.time) == (state, world.time)


def test_a_world_saved_in_mid_run_keeps_its_joints_where_they_are(tmp_path):
    world = everything()
    bits(world, 75)
    twin = reloaded(world, tmp_path)
    assert world.joints[0].angle > 2 * np.pi
    assert twin.joints[0].angle == pytest.approx(world.joints[0].angle)
    for one, other in zip(world.joints, twin.joints, strict=True):
        assert (one.is_removed, one.is_broken) == (other.is_removed, other.is_broken)
        if not one.is_removed:
            assert other.anchors == pytest.approx(one.anchors, abs=1e-12)
            assert np.array_equal(other.frames, one.frames)


def test_many_bodies_are_written_as_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(bodies, "MAX_SINGLE", 0)
    world = everything()
    add_pile(world, 120, origin=(20, 0, 0), friction=0.7)
    twin = reloaded(world, tmp_path)
    assert len(tomllib.loads((tmp_path / "scene.toml").read_text("utf-8"))["bodies"]) < 20
    assert bits(twin, 60) == bits(world, 60)


def test_keys_of_a_motor_that_was_taken_off_are_kept(tmp_path):
    world = pc.World()
    hinge = world.add_joint(pc.HingeJoint(None, world.add_body(CUBE), axis=(0, 0, 1), motor=pc.Motor(speed=1)))
    world.animate(hinge, "motor.speed", [0, 0.001], [2, 3])
    hinge.motor = None
    twin = reloaded(world, tmp_path)
    twin.joints[0].motor = pc.Motor(speed=1)
    twin.step()
    assert twin.joints[0].motor.speed == 3


def test_a_change_to_one_body_changes_one_line(tmp_path):
    world = with_floor()
    crates = world.add_bodies(CUBE, positions=[(2 * i, 0, 1) for i in range(3)])
    pc.save(world, tmp_path / "a.toml")
    crates[1].position = (2, 0, 4)
    pc.save(world, tmp_path / "b.toml")
    pairs = zip(*((tmp_path / name).read_text().splitlines() for name in ("a.toml", "b.toml")), strict=True)
    assert [pair for pair in pairs if pair[0] != pair[1]] == [
        ("position = [2.0, 0.0, 1.0]", "position = [2.0, 0.0, 4.0]")
    ]
    assert listed(tmp_path) == ["a.toml", "b.toml"]


def short_world():
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    ball = world.add_body(pc.Sphere(0.5), position=(0, 0, 5))
    world.add_joint(pc.DistanceJoint(None, ball, anchor_a=(3, 0, 5)))
    return world


@pytest.mark.parametrize(
    "content",
    [
        SHORT,
        SHORT.encode("utf-8-sig"),
        SHORT.encode("utf-16"),
        SHORT.replace("\n", "\r\n"),
        SHORT.replace(".0", ""),
        SHORT.replace('"sphere"', '"SPHERE"').replace('"distance"', '"DistanceJoint"').replace("static", "Static"),
        SHORT.replace('body_b = "café', unicodedata.normalize("NFD", 'body_b = "café')),
        SHORT.replace('body_b = "café au lait"', "body_b = 1"),
        "version = 1.0\n[settings]\nsubsteps = 4.0\n" + SHORT,
    ],
    ids=["plain", "bom", "utf-16", "crlf", "whole", "case", "accents", "index", "floats"],
)
def test_a_short_file_takes_the_defaults(content, written):
    assert bits(pc.load(written(content, "ma scène 1.toml")), 20) == bits(short_world(), 20)


def test_one_table_makes_many_bodies(written, tmp_path):
    (tmp_path / "mes données").mkdir()
    np.save(tmp_path / "mes données" / "places.npy", np.float32([(0, 0, 1), (0, 0, 2), (0, 0, 3)]))
    np.savez_compressed(tmp_path / "more.npz", kg=[1, 2, 3])
    content = """
    shapes.egg = { type = "scaled", shape = { type = "sphere", radius = 1 }, factors = [1, 1, 2] }
    [[bodies]]
    shape = "egg"
    positions = { file = 'mes données\\places.npy' }
    masses = { file = "more.npz", array = "kg" }
    friction = 0.2
    """
    loaded = pc.load(written(content)).bodies
    assert (loaded.positions[:, 2].tolist(), loaded.masses.tolist()) == ([1, 2, 3], [1, 2, 3])
    assert loaded.frictions.tolist() == [0.2] * 3
    assert loaded[0].shape.volume == pytest.approx(8 / 3 * np.pi)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("position", "postion", r"line 9, in bodies\[1\]: there is no key 'postion' \(did you mean 'position'\?\)"),
        ("radius", "raduis", r"line 8, in bodies\[1\]\.shape: .*did you mean 'radius'"),
        (", radius = 0.5", "", r"line 8, in bodies\[1\]\.shape: radius is missing"),
        ('"sphere"', '"spehre"', r"line 8, .*did you mean 'sphere'"),
        ('"static"', '"statik"', r"line 3, in bodies\[0\]: .*did you mean 'static'"),
        ("[[joints]]", "[[joint]]", r"line 11: there is no key 'joint' \(did you mean 'joints'\?\)"),
        ("[[joints]]", "[joints]", r"line 11: joints is one table; begin each with \[\[joints\]\]"),
        ('body_b = "café', 'body_b = "cafe', r"line 13, in joints\[0\]: .*did you mean 'café au lait'"),
        ('body_b = "café au lait"', "body_b = 2", r"line 13, .*an index under 2"),
        ("0.5 }", '"big" }', r"line 8, .*radius is 'big'; give a length"),
        ("0.5 }", "true }", r"line 8, .*radius has true, but is not a switch"),
        ("[0.0, 0.0, 5.0]", "[0, 5]", r"line 9, in bodies\[1\]: .*position has shape \(2,\)"),
        ("[0.0, 0.0, 5.0]", "[0, 0, nan]", r"line 9, .*position is \[0.0, 0.0, nan\]"),
        ('name = "café au lait"', "name = 7", r"line 7, .*name is 7; give text in quotes"),
        ('{ type = "plane" }', '"floor"', r"line 4, .*there is no shape named 'floor'"),
        ('kind = "static"', 'name = "café au lait"\nkind = "static"', "more than one body is named"),
        ('kind = "static"', "kind = static", r"not valid TOML: .*line 3"),
        ("[[joints]]", "[world]\ntimestep = -1\n[[joints]]", r"line 12, in world: .*timestep is -1"),
        ("[[joints]]", '[shapes.a]\ntype = "scaled"\nshape = "a"\n[[joints]]', "line 13, .*part of itself"),
        ("[[joints]]", "[[tracks]]\nbody = 1\nproperty = 'mas'\ntimes = [0]\nvalues = [1]\n[[joints]]", "mean 'mass'"),
    ],
)
def test_a_mistake_is_given_its_place(old, new, message, written):
    with pytest.raises(pc.InvalidFileError, match=r"scene\.toml.*" + message):
        pc.load(written(SHORT.replace(old, new)))


def test_three_numbers_do_not_pass_for_a_vector(written):
    with pytest.raises(pc.InvalidFileError, match=r"bodies\[0\].*position"):
        pc.load(written('[[bodies]]\nshape = { type = "sphere", radius = 1 }\nposition = 2\n' * 3))


def test_a_saved_file_is_refused_wherever_it_is_cut(written, tmp_path):
    pc.save(short_world(), tmp_path / "whole.toml")
    whole = (tmp_path / "whole.toml").read_bytes().rstrip()
    for length in range(len(whole)):
        with pytest.raises(pc.InvalidFileError, match=r"cut short|not valid TOML"):
            pc.load(written(whole[:length]))


def test_tables_may_follow_the_end_of_a_saved_file(written, tmp_path):
    pc.save(short_world(), tmp_path / "scene.toml")
    assert len(pc.load(written((tmp_path / "scene.toml").read_text() + SHORT)).bodies) == 4


def test_a_newer_file_is_refused_before_its_keys_are(written):
    with pytest.raises(pc.InvalidFileError, match=r"format version 99.*upgrade"):
        pc.load(written("version = 99\n[[fluids]]\n"))


def hull_from(reference):
    return f'[shapes.rock]\ntype = "convex hull"\npoints = {reference}\n'


@pytest.mark.parametrize("name", ["../points.npy", "..\\points.npy", "{}/points.npy", "C:\\points.npy", "link.npy"])
def test_an_array_cannot_lie_outside_the_folder(name, written, tmp_path):
    np.save(tmp_path / "points.npy", np.eye(4, 3))
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "link.npy").symlink_to(tmp_path / "points.npy")
    with pytest.raises(pc.InvalidFileError, match="not inside the scene's folder"):
        pc.load(written(hull_from(f"{{ file = '{name.format(tmp_path)}' }}"), "inner/scene.toml"))


def test_a_pickle_is_never_opened(written, tmp_path):
    np.save(tmp_path / "points.npy", np.array([{}], object), allow_pickle=True)
    with pytest.raises(pc.InvalidFileError, match="pickled"):
        pc.load(written(hull_from("{ file = 'points.npy' }")))


def test_an_array_that_claims_a_terabyte_is_refused(written, tmp_path):
    with (tmp_path / "points.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (2**37, 3)})
    with pytest.raises(pc.InvalidFileError, match="cut short"):
        pc.load(written(hull_from("{ file = 'points.npy' }")))


def test_files_past_the_limits_are_refused_unread(written, tmp_path):
    for name, size in ("points.npy", text.MAX_ARRAY_BYTES), ("huge.toml", text.LONGEST_TEXT):
        with (tmp_path / name).open("wb") as file:
            file.truncate(size + 1)
    with pytest.raises(pc.InvalidFileError, match="over 4 GB"):
        pc.load(written(hull_from("{ file = 'points.npy' }")))
    with pytest.raises(pc.InvalidFileError, match="over 64 MB"):
        pc.load(tmp_path / "huge.toml")


def test_a_few_lines_cannot_ask_for_a_billion_parts(written):
    levels = [f'shapes.s{i + 1} = {{ type = "compound", parts = [{f"{{ shape = {i} }}," * 10}] }}' for i in range(5)]
    crowd = f'[[bodies]]\nshape = "s5"\npositions = {[[0, 0, 0]] * 10_000}'
    with pytest.raises(pc.InvalidFileError, match="over 5,000,000 bodies and parts"):
        pc.load(written("\n".join(['shapes.s0 = { type = "sphere", radius = 1 }', *levels, crowd])))


@pytest.mark.parametrize("content", ["a = " + "[" * 5000, "a." * 100_000 + "b = 1"], ids=["lists", "keys"])
def test_deep_nesting_is_refused(content, written):
    with pytest.raises(pc.InvalidFileError, match="nested too deeply"):
        pc.load(written(content))


def terrain(cells):
    world = pc.World()
    world.add_body(grid(cells, 10), kind="static")
    return world


def test_saving_again_drops_the_old_arrays(tmp_path):
    for cells in (20, 30):
        pc.save(terrain(cells), tmp_path / "scene.toml")
    with np.load(tmp_path / "scene.arrays.npz") as arrays:
        assert sorted(len(arrays[name]) for name in arrays) == [31 * 31, 1800]


def test_missing_files_and_swapped_arguments_are_explained(written, tmp_path):
    written(SHORT)
    with pytest.raises(FileNotFoundError, match=r"did you mean 'scene\.toml'"):
        pc.load(tmp_path / "scene.tml")
    with pytest.raises(pc.InvalidFileError, match=r"line 3, .*there is no file .*points\.npy"):
        pc.load(written(hull_from("{ file = 'points.npy' }")))
    with pytest.raises(FileNotFoundError, match="there is no folder"):
        pc.save(pc.World(), tmp_path / "no" / "scene.toml")
    with pytest.raises(pc.InvalidTypeError, match="and then the path"):
        pc.save("scene.toml", pc.World())


def test_settings_have_a_file_of_their_own(written, tmp_path):
    settings = pc.Settings(quality="high", max_substeps=64)
    settings.save(tmp_path / "saved.toml")
    pc.save(pc.World(settings=settings), tmp_path / "world.toml")
    bare = written('quality = "High"\nmax_substeps = 64')
    assert {pc.Settings.load(path) for path in (tmp_path / "saved.toml", tmp_path / "world.toml", bare)} == {settings}
    with pytest.raises(pc.InvalidFileError, match=r"line 1: .*did you mean 'quality'"):
        pc.Settings.load(written('qualty = "high"'))


def test_settings_do_not_wipe_a_scene(written):
    with pytest.raises(pc.InvalidValueError, match="is a scene"):
        pc.Settings().save(path := written(SHORT))
    assert len(pc.load(path).bodies) == 2


def test_a_users_own_arrays_stay_beside_the_scene(tmp_path):
    np.savez(tmp_path / "scene.arrays.npz", mine=[1, 2])
    for cells in (20, 30):
        pc.save(terrain(cells), tmp_path / "scene.toml")
    with np.load(tmp_path / "scene.arrays.npz") as arrays:
        assert (arrays["mine"].tolist(), len(arrays)) == ([1, 2], 3)


def test_float32_keys_give_the_same_bits(tmp_path):
    world = short_world()
    world.animate(world, "gravity", [0, 1], np.float32([(0, 0, -9.1), (1.3, 0, -3.7)]))
    assert bits(reloaded(world, tmp_path), 40) == bits(world, 40)


BALL = '{ type = "sphere", radius = 1 }'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"bodies = [\n{{ shape = {BALL}, mass = 1 }},\n{{ shape = {BALL}, mass = -1 }},\n]", "line 3, .*mass"),
        (f"[[bodies]]\nshapes = [{BALL}, {BALL}]\npositions = [[0, 0, 0], [0, 0, 3]]\nmasses = [1, -2]", "line 4, "),
        (f"[[bodies]]\nshape = {BALL}\npositions = [[0, 0, 0]]\nkinds = ['static', 'static']", "line 4, "),
        (
            "[[bodies]]\nshape = { type = 'compound', parts = [{ shap = 1 }] }\n"
            f"[[bodies]]\nshape.type = 'compound'\n[[bodies.shape.parts]]\nshape = {BALL}",
            "line 2, ",
        ),
        (
            f"[[bodies]]\nshape = {BALL}\n[[joints]]\ntype = 'hinge'\nbody_a = 0\naxis = [0, 0, 1]\nmotor = 5",
            "line 7, .*a table",
        ),
    ],
)
def test_the_line_is_found_in_lists_and_groups(content, message, written):
    with pytest.raises(pc.InvalidFileError, match=message):
        pc.load(written(content))
