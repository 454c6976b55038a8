"""Fracture, and Restore."""

import bmesh
import bpy
import numpy as np
import pytest
from mathutils import Matrix
from scattering import prototype, scatter
from stage import assign, bake, body, clear, describe_file, floor, glued, key, matrix, read, select, shown_vertices

import physcore as pc
from physcore_blender.common.slices import finish
from physcore_blender.features.check import skins
from physcore_blender.features.fracture import breaking
from physcore_blender.worker.process import in_worker


def fracture(*objects, **options):
    select(*objects)
    before = set(bpy.data.objects)
    assert bpy.ops.physcore.fracture(**options) == {"FINISHED"}
    bpy.context.view_layer.update()
    return sorted(set(bpy.data.objects) - before, key=lambda obj: obj.name)


def volume(obj):
    mesh = bmesh.new()
    mesh.from_object(obj, bpy.context.evaluated_depsgraph_get())
    assert all(edge.is_manifold for edge in mesh.edges)
    return mesh.calc_volume(signed=True) * abs(obj.matrix_world.determinant())


def everything():
    kinds = ("meshes", "materials", "collections")
    homes = {obj.name: sorted(each.name for each in obj.users_collection) for obj in bpy.data.objects}
    return describe_file(), homes, [sorted(getattr(bpy.data, kind).keys()) for kind in kinds]


def test_pieces_of_a_stretched_modified_ring_add_up_and_stand_in_for_it():
    bpy.ops.mesh.primitive_torus_add(location=(1, 2, 3), rotation=(1, 2, 3))
    ring = assign(bpy.context.object, scale=(2, -1, 3))
    ring.modifiers.new("Smooth", "SUBSURF")
    whole = volume(ring)
    pieces = fracture(ring, pieces=25)
    volumes = [volume(piece) for piece in pieces]
    assert min(volumes) > 0
    assert sum(volumes) == pytest.approx(whole, rel=1e-5)
    assert np.average([piece.location for piece in pieces], 0, volumes) == pytest.approx((1, 2, 3), abs=1e-4)
    assert (ring.hide_viewport, ring.hide_render, len(ring.modifiers)) == (True, True, 1)
    assert read().world.bodies.masses == pytest.approx(1000 * np.array(volumes), rel=1e-4)


def test_outer_faces_keep_uvs_colors_materials_and_normals():
    ball = body("Ball", (0, 0, 5), "uv_sphere")
    mesh, paints = ball.data, [bpy.data.materials.new(name) for name in ("North", "South", "Flesh")]
    mesh.shade_smooth()
    mesh.materials.append(paints[0]), mesh.materials.append(paints[1])
    for face in mesh.polygons:
        face.material_index = int(face.center.z < 0)
    for loop in mesh.loops:
        mesh.uv_layers[0].uv[loop.index].vector = mesh.vertices[loop.vertex_index].co.xz
    tint = mesh.color_attributes.new("Tint", "FLOAT_COLOR", "POINT")
    for vertex in mesh.vertices:
        tint.data[vertex.index].color = (vertex.co.y + 1, 0, 0, 1)

    counts = {"North": 0, "South": 0, "Flesh": 0}
    for piece in fracture(ball, pieces=12, inner_material="Flesh"):
        for face in (face for face in piece.data.polygons if face.area > 1e-5):
            name = piece.data.materials[face.material_index].name
            counts[name] += 1
            for loop in face.loop_indices if name != "Flesh" else ():
                point = piece.matrix_world @ piece.data.vertices[piece.data.loops[loop].vertex_index].co - ball.location
                assert point.z * (1 if name == "North" else -1) > -1e-5
                assert piece.data.uv_layers.active.uv[loop].vector[:] == pytest.approx(point.xz[:], abs=1e-5)
                assert piece.data.color_attributes["Tint"].data[loop].color[0] == pytest.approx(point.y + 1, abs=1e-5)
                assert piece.data.corner_normals[loop].vector.angle(point) < 0.03
    assert min(counts.values()) > 100


def test_pieces_crowd_around_the_cursor(scene):
    wall = assign(body("Wall", (5, 0, 0)), scale=(2, 0.1, 1), rotation_euler=(0, 0, np.pi / 2))
    scene.cursor.location = (5, 1.5, 0)
    near = [(piece.location - scene.cursor.location).length < 0.5 for piece in fracture(wall, use_impact=True)]
    assert np.mean(near) > 0.4  # in a tenth of the wall


def test_pieces_fly_as_the_whole_would_and_land(scene):
    floor()
    crate = body("Crate", (0, 0, 3), mass=0.01, friction=0.9)
    assign(crate.physcore, linear_velocity=(1, 0, 0), angular_velocity=(0, 0, 1))
    pieces = fracture(crate, pieces=20)
    reading = read()
    masses = reading.world.bodies.masses[[each.row for each in reading.simulated]]
    assert (reading.warnings, len(masses), masses.sum()) == ([], 20, pytest.approx(0.01, rel=1e-3))
    assert pieces[0].rigid_body.friction == pytest.approx(0.9)
    bake()
    start, flying, landed = (np.array([matrix(piece, frame)[:3, 3] for piece in pieces]) for frame in (1, 7, 25))
    assert np.average(flying - start, 0, masses) == pytest.approx((0.25, 0, -9.81 / 32), abs=0.01)
    assert landed[:, 2].min() > 0


def test_restore_puts_everything_back(scene, reopen):
    crate = body("Crate")
    bpy.data.materials.new("Fracture Inside").use_fake_user = True
    scene.collection.objects.unlink(crate)  # so that the rigid body world's collection is its only one
    scene.collection.children.link(scene.rigidbody_world.collection)
    before = everything()
    crumbs = fracture(fracture(crate, pieces=4)[0], pieces=3)
    bake()
    select(crumbs[0])
    with pytest.raises(RuntimeError, match="Clear the bake"):
        bpy.ops.physcore.unfracture()
    clear()
    reopen()
    select(bpy.data.objects["Crate 2"])
    assert bpy.ops.physcore.unfracture() == {"FINISHED"}
    assert everything()[1:] == before[1:]
    assert everything()[0]["Crate"] == before[0]["Crate"]


def test_a_mesh_with_no_area_is_refused_and_nothing_changes():
    objects = body("Crate"), body("Speck", (5, 0, 0))
    objects[1].data.transform(Matrix.Scale(0, 4))
    select(*objects)
    before = everything()
    with pytest.raises(RuntimeError, match="Cannot fracture 'Speck': the vertices lie on one spot"):
        bpy.ops.physcore.fracture()
    assert everything() == before


@pytest.mark.parametrize("stage", ["Cutting", "Making pieces"])
def test_cancelling_changes_nothing(stage):
    crate = body("Crate")
    before = everything()
    work = breaking.fracture(bpy.context, [crate], breaking.FractureSettings(300, 0, None, None, ""), in_worker)
    next(progress for progress in work if progress.stage == stage)
    work.close()
    assert everything() == before


def test_pieces_stay_in_the_collections_of_the_whole_and_so_stay_glued(scene):
    crates = body("Crate"), body("Other", (2, 0, 0))
    wall = glued(*crates)
    scene.collection.objects.unlink(crates[0])
    before = everything()[1:]
    fracture(fracture(crates[0], pieces=4)[0], pieces=3)
    assert (list(scene.collection.children), wall.children.keys()) == ([wall], ["Crate Pieces"])
    assert read().world.glues[0].chunks.tolist() == [0] * 7
    select(bpy.data.objects["Crate 2"])
    bpy.ops.physcore.unfracture()
    bpy.data.materials.remove(bpy.data.materials["Fracture Inside"])
    assert everything()[1:] == before


def test_restore_brings_back_an_original_that_was_deleted(scene):
    crate = body("Crate")
    pieces = fracture(crate, pieces=3)
    scene.collection.objects.unlink(crate)
    select(pieces[0])
    bpy.ops.physcore.unfracture()
    assert (list(scene.objects), crate.visible_get(), len(read().simulated)) == ([crate], True, 1)


def test_an_original_is_fractured_again_only_once_its_pieces_are_gone():
    crate = body("Crate")
    bpy.data.materials.new("Fracture Inside").use_fake_user = True
    before = everything()
    pieces = fracture(crate, pieces=3)
    crate.hide_viewport = False
    with pytest.raises(RuntimeError, match=r"'Crate' is fractured already\. Press Restore"):
        fracture(crate)
    bpy.data.batch_remove([*pieces, *(piece.data for piece in pieces)])
    select(fracture(crate, pieces=2)[0])
    bpy.ops.physcore.unfracture()
    assert everything()[1:] == before[1:]
    assert everything()[0]["Crate"] == before[0]["Crate"]


@pytest.mark.parametrize("space", ["Generated", "Object"])
@pytest.mark.parametrize("scale", [(1, 2, 0.5), (-1, 2, 0.5)])
def test_pieces_render_as_the_whole_did(scene, scale, space, tmp_path):
    """With the coordinates that procedural textures use, and the object's own colour."""
    crate = assign(body("Crate"), scale=scale, rotation_euler=(0.4, 0.3, 0.2), color=(1, 0.5, 0.8, 1))
    crate.data.transform(Matrix.Translation((0.2, 0.1, 0)))
    crate.data.materials.append(material := bpy.data.materials.new("Procedural"))
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    product = assign(nodes.new("ShaderNodeVectorMath"), operation="MULTIPLY")
    links.new(nodes.new("ShaderNodeTexCoord").outputs[space], product.inputs[0])
    links.new(nodes.new("ShaderNodeObjectInfo").outputs["Color"], product.inputs[1])
    links.new(product.outputs[0], nodes["Material Output"].inputs["Surface"])
    bpy.ops.object.camera_add(location=(0, 0, 8))
    scene.camera = bpy.context.object
    assign(scene.render, engine="CYCLES", resolution_x=24, resolution_y=24, resolution_percentage=100)
    assign(scene.cycles, samples=1, use_denoising=False)

    def rendered(name):
        scene.render.filepath = str(tmp_path / name)
        bpy.ops.render.render(write_still=True)
        return np.array(bpy.data.images.load(scene.render.filepath).pixels)

    whole = rendered("whole.png")
    fracture(crate, pieces=8)
    assert whole.reshape(-1, 4)[:, :3].mean() > 0.1
    assert rendered("pieces.png") == pytest.approx(whole, abs=0.01)


def test_instances_are_not_dropped_in_silence():
    bare, studded = (scatter(prototype(), [(0, 0, 0)], name, name == "Studded") for name in ("Bare", "Studded"))
    studded.data = prototype().data
    with pytest.raises(RuntimeError, match=r"'Bare': it has no faces\. .* add Realize Instances"):
        fracture(bare)
    count, [warning] = finish(
        breaking.fracture(bpy.context, [studded], breaking.FractureSettings(2, 0, None, None, ""))
    )
    assert (count, warning.split(",")[0], warning.split(": ")[1]) == (2, "Instances are not cut", "Studded")


def test_suzanne_and_text_break_as_they_are():
    suzanne = body("Suzanne", (5, 0, 0), "monkey")
    bpy.ops.object.text_add()
    text = bpy.context.object
    assign(text.data, body="Boo", extrude=0.1)
    for obj, least in (suzanne, 2), (text, 0.02):
        volumes = [volume(piece) for piece in fracture(obj, pieces=12)]
        assert min(volumes) > 0
        assert least < sum(volumes) < np.prod(obj.dimensions)


def test_a_pattern_sets_the_mass_and_the_glue_and_the_wall_stands():
    floor()
    wall = assign(body("Wall", (0, 0, 1.5)), scale=(2.5, 0.125, 1.5))
    pieces = fracture(wall, pieces=20, pattern="CONCRETE")
    assert sum(piece.rigid_body.mass for piece in pieces) == pytest.approx(2400 * 3.75, rel=1e-4)
    assert read().world.glues[0].strength == pc.Glue.PRESETS["concrete"]
    starts = np.array([piece.location for piece in pieces])
    bake()
    assert np.array([matrix(piece, 25)[:3, 3] for piece in pieces]) == pytest.approx(starts, abs=0.005)


def test_pieces_follow_the_keys_of_the_whole_and_then_fly_on():
    bpy.ops.mesh.primitive_cube_add()
    key(crate := bpy.context.object, "location", {1: (0, 0, 0), 13: (6, 0, 0)})
    bpy.context.scene.frame_set(1)
    pieces = fracture(crate, pieces=5)
    starts = np.array([piece.matrix_world.translation for piece in pieces])
    bake()
    at_last_key, later = (np.array([matrix(piece, frame)[:3, 3] for piece in pieces]) - starts for frame in (13, 25))
    assert at_last_key == pytest.approx(np.tile((6, 0, 0), (5, 1)), abs=1e-3)
    assert later[:, 2] == pytest.approx(-9.81 / 8, abs=0.25)


def test_a_rough_piece_collides_as_its_plain_shape_until_its_mesh_is_edited():
    def corners():
        return next(len(each.shape.vertices) for each in read().world.bodies if each.name == piece.name)

    piece = max(fracture(body("Block"), pieces=10, pattern="CONCRETE"), key=lambda each: len(each.data.vertices))
    piece.rigid_body.collision_shape = "MESH"
    plain = corners()
    assert plain < len(piece.data.vertices) / 2
    piece.data.transform(Matrix.Diagonal((2, 1, 1, 1)))
    assert corners() == plain
    piece.data.vertices[0].co.z += 0.5
    assert corners() > 2 * plain


def test_glass_renders_with_no_cut_face_until_it_breaks(scene):
    def shows_cuts(frame):
        scene.frame_set(frame)
        shown = piece.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return len(shown.data.polygons) == len(piece.data.polygons)

    floor()
    pane = assign(body("Pane", (0, 0, 3)), scale=(1, 0.01, 1), rotation_euler=(0.3, 0.4, 0))
    piece, *_ = fracture(pane, pieces=12, pattern="GLASS")
    assign(bpy.data.collections["Pane Pieces"].physcore.glue, preset="PLASTER")
    bake()
    assert shows_cuts(1)
    assert piece.modifiers[0].show_render
    piece.modifiers[0].show_viewport = True
    assert [shows_cuts(frame) for frame in (1, 12, 25)] == [False, False, True]


def test_a_skin_is_not_fractured_again_and_copies_of_its_pieces_leave_it_alone(scene):
    *pieces, skin = fracture(body("Plate"), pieces=6, pattern="METAL")
    before, whole = everything(), shown_vertices(skin, 1)
    for obj in pieces[0], skin:
        with pytest.raises(RuntimeError, match="belongs to a skin"):
            fracture(obj, pattern="METAL")
    assert (everything(), skins.find(scene)) == (before, [])
    for piece in pieces:
        bpy.data.collections["Plate Pieces"].objects.link(assign(piece.copy(), location=(9, 0, 0)))
    assert shown_vertices(skin, 1) == pytest.approx(whole)
    assert "cannot follow copied pieces" in skins.find(scene)[0].text


def test_a_glass_skin_hides_its_cuts():
    *_, skin = fracture(body("Block"), pieces=6, pattern="GLASS", use_skin=True)
    hider = skin.modifiers["Physcore Cracks"]
    bake()
    hider.show_viewport = True
    assert abs(shown_vertices(skin, 1)).max(axis=1) == pytest.approx(1, abs=1e-5)
