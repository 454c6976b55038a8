"""Geometry Nodes instances, poured from a hopper into a dish. It needs the add-on, so it is baked into output/."""

import argparse
from functools import partial
from itertools import count, islice, product
from math import cos, hypot, sin, tau

import bpy
from bpy.types import Collection, Material, NodeTree, Object

from . import studio

SIZE, GAP = 0.08, 0.105  # m: a piece at full scale, and from one to the next at the start
HOPPER, OUTLET, DISH = 1.7, 0.52, 2.9  # m, radii
OUTLET_HEIGHT, CONE_HEIGHT, RIM, WALL = 2.6, 1.5, 0.4, 0.1  # m
SCALES = 0.7, 1.0
FRAMES = 130


def add_hopper_and_dish() -> None:
    steel, top = studio.material("Steel", (0.3, 0.32, 0.35), roughness=0.4, metallic=1), OUTLET_HEIGHT + CONE_HEIGHT
    inside = [(OUTLET, OUTLET_HEIGHT), (HOPPER, top), (HOPPER, top + 0.5)]
    studio.add_turned((0, 0, 0), [*inside, *((radius + WALL, z) for radius, z in inside[::-1]), inside[0]])
    studio.make_body("Hopper", steel, type="PASSIVE", collision_shape="MESH", friction=0.1)
    for angle in (tau * (i + 0.95) / 3 for i in range(3)):
        foot, head = ((radius * cos(angle), radius * sin(angle)) for radius in (DISH + 0.5, HOPPER + WALL))
        studio.add_rod((*foot, 0), (*head, top + 0.2), 0.04)
        studio.dress("Leg", steel)
    studio.add_turned((0, 0, 0), [(DISH, 0), (DISH, RIM), (DISH + WALL, RIM), (DISH + WALL, 0)])
    studio.make_body("Dish", studio.material("Wood", (0.3, 0.16, 0.07)), type="PASSIVE", collision_shape="MESH")


def start_points(total: int) -> list[studio.Triple]:
    """Layer on layer, from the outlet up."""
    across = [GAP * i for i in range(-round(HOPPER / GAP), round(HOPPER / GAP) + 1)]
    points = (
        (x, y, OUTLET_HEIGHT + GAP * layer)
        for layer in count()
        for x, y in product(across, across)
        if hypot(x, y) < OUTLET + (HOPPER - OUTLET) * min(GAP * layer / CONE_HEIGHT, 0.85) - GAP
    )
    return list(islice(points, total))


def tinted() -> Material:
    """Its hue is the instance's "tint"."""
    material = studio.material("Tinted", (0.8, 0.3, 0.1), roughness=0.35)
    nodes, links = material.node_tree.nodes, material.node_tree.links
    tint, hue = nodes.new("ShaderNodeAttribute"), nodes.new("ShaderNodeHueSaturation")
    tint.attribute_type, tint.attribute_name, tint.location = "INSTANCER", "tint", (-600, 300)
    hue.inputs["Color"].default_value, hue.location = (0.02, 0.6, 0.7, 1), (-400, 300)
    links.new(tint.outputs[2], hue.inputs["Hue"])
    links.new(hue.outputs[0], nodes["Principled BSDF"].inputs["Base Color"])
    return material


def pieces() -> Collection:
    """A ball, a cube and a prism, in no scene."""
    kit, material = bpy.data.collections.new("Pieces"), tinted()
    makers = {
        "Ball": lambda: studio.add_ball((0, 0, 0), SIZE / 2),
        "Cube": lambda: studio.add_box((0, 0, 0), (0.72 * SIZE,) * 3),
        "Prism": lambda: bpy.ops.mesh.primitive_cylinder_add(vertices=6, radius=SIZE / 2, depth=0.6 * SIZE),
    }
    for name, make in makers.items():
        make()
        kit.objects.link(piece := studio.dress(name, material))
        bpy.context.collection.objects.unlink(piece)
    return kit


def scattering(kit: Collection) -> NodeTree:
    """One of the kit on each point, at a random scale and rotation."""
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeCollectionInfo", "FunctionNodeRandomValue", "FunctionNodeRandomValue")
    points, choice, scale, turn = sources = [tree.nodes.new(kind) for kind in kinds]
    for row, node in enumerate(sources):
        node.location = (-300, 300 - 220 * row)
    choice.inputs["Collection"].default_value, choice.inputs["Separate Children"].default_value = kit, True
    scale.inputs["Min"].default_value, scale.inputs["Max"].default_value = SCALES
    turn.data_type = "FLOAT_VECTOR"
    turn.inputs["Max"].default_value, turn.inputs["Seed"].default_value = (tau,) * 3, 1
    instance, output = tree.nodes.new("GeometryNodeInstanceOnPoints"), tree.nodes.new("NodeGroupOutput")
    instance.inputs["Pick Instance"].default_value, output.location = True, (250, 0)
    for name, node in {"Points": points, "Instance": choice, "Scale": scale, "Rotation": turn}.items():
        tree.links.new(next(socket for socket in node.outputs if socket.enabled), instance.inputs[name])
    tree.links.new(instance.outputs[0], output.inputs[0])
    return tree


def build(total: int, frames: int = FRAMES) -> Object:
    scene = studio.start(frames, picture_frame=frames // 2)
    scene.render.use_motion_blur = True
    add_hopper_and_dish()
    mesh, points = bpy.data.meshes.new("Load"), start_points(total)
    mesh.from_pydata(points, [], [])
    mesh.attributes.new("tint", "FLOAT", "POINT").data.foreach_set("value", [0.7 * i / total for i in range(total)])
    load = bpy.data.objects.new("Load", mesh)
    bpy.context.collection.objects.link(load)
    load.modifiers.new("Scatter", "NODES").node_group = scattering(pieces())
    settings = load.physcore.instances
    settings.use, settings.friction, settings.rolling_resistance = True, 0.4, 0.02
    studio.aim_camera(position=(5, -11.5, 7.2), target=(0, 0, 1.75), lens=40)
    return load


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=20_000, help="of instances")
    studio.bake_and_save("pour", partial(build, parser.parse_args().count))
