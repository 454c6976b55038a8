"""Meshes on disk, and the visuals that travel with a shape."""

import numpy as np
import pytest
import trimesh

import physcore as pc

from ..kit import CUBE, about


@pytest.mark.parametrize("suffix", [".obj", ".stl", ".ply", ".off", ".dae", ".glb"])
def test_each_format_gives_the_mesh(suffix, tmp_path):
    ring = trimesh.creation.annulus(10, 20, 8)
    ring.export(path := tmp_path / f"ring{suffix}")
    mesh = pc.load_mesh(path, scale=0.001)
    assert mesh.volume == pytest.approx(ring.volume * 1e-9, rel=1e-5)
    assert np.ptp(mesh.vertices, axis=0) == pytest.approx(
        (0.04, 0.008, 0.04) if suffix == ".glb" else (0.04, 0.04, 0.008)
    )


def test_an_objs_materials_and_polygons(tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n")
    corners = "".join(f"v {x} {y} {z}\r\n" for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1)))
    (path := tmp_path / "a.obj").write_text(
        f"mtllib a.mtl\n{corners}usemtl red\nf 1 2 3 4\nusemtl blue\nf -4 -3 -2 -1\n"
    )
    [visual] = pc.load_mesh(path).visuals
    assert len(visual.triangles) == 4
    assert visual.color == pytest.approx(np.where(visual.vertices[:, 2:], (0, 0, 1), (1, 0, 0)))


@pytest.mark.parametrize("start", ["\ufeffv ", "  v ", "v\t", "\tv  "])
def test_an_objs_first_vertex_counts_however_its_line_begins(start, tmp_path):
    text = f"{start}0 0 0\nv 1 0 0\nv 0 2 0\nv 9 9 9\nf 1 2 3\n"
    (path := tmp_path / "a.obj").write_text(text, "utf-8")
    assert pc.load_mesh(path).vertices.max(axis=0) == pytest.approx((1, 2, 0))


def test_a_scans_colors_survive_scaling_parts_and_every_file(tmp_path):
    scan = trimesh.creation.icosphere(1)
    scan.visual.vertex_colors = np.where(scan.vertices[:, :1] > 0, (255, 0, 0, 255), (0, 51, 255, 255))
    scan.export(tmp_path / "scan.ply")
    part = pc.Part(pc.load_mesh(tmp_path / "scan.ply").scaled((-2, 1, 1)), (0, 0, 5), about((0, 0, 1), np.pi / 2))
    world = pc.World()
    world.add_body(pc.Compound([part]).scaled(0.5))
    world.simulate(0).save(tmp_path / "a.recording")
    world.snapshot().save(tmp_path / "a.snapshot")
    pc.Recording.load(tmp_path / "a.recording").save(tmp_path / "run.glb")
    for name in "a.toml", "a.glb", "a.usdc":
        pc.save(world, tmp_path / name)
    for name in "a.toml", "a.snapshot", "a.glb", "a.usdc":
        pc.load(tmp_path / name).simulate(0).save(tmp_path / f"{name}.glb")
    for name in "run", "a.toml", "a.snapshot", "a.glb", "a.usdc":
        [visual] = pc.load_mesh(tmp_path / f"{name}.glb").visuals
        expected = scan.vertices[:, [1, 0, 2]] * (-0.5, -1, 0.5) + (0, 0, 2.5)
        assert visual.vertices == pytest.approx(expected, abs=1e-5)
        assert visual.color == pytest.approx(scan.visual.vertex_colors[:, :3] / 255, abs=1e-5)


def test_visuals_leave_the_shape_that_they_are_given_to_alone():
    body = pc.World().add_body(CUBE)
    body.visuals = [pc.Visual(color=(0, 1, 0))]
    assert (CUBE.visuals, len(body.shape.visuals), body.shape.volume) == ((), 1, 1)
    with pytest.raises(pc.InvalidValueError, match="from 0 to 1"):
        pc.Visual(color=(255, 0, 0))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (
            "a.ply",
            "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
            "end_header\n0 0 0\n",
            "no faces",
        ),
        ("a.ply", "not a mesh", "is damaged"),
        ("a.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n", "finite"),
        ("a.fbx", "", "give one of .obj"),
    ],
    ids=range(4),
)
def test_a_wrong_mesh_is_named(name, text, message, tmp_path):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(pc.InvalidFileError, match=f"{name}.*{message}"):
        pc.load_mesh(path)
