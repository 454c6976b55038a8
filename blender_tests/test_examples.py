"""Each example does what the real thing would."""

from importlib import import_module
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Vector
from scattering import shown
from stage import G, bake, read, shown_vertices

import examples_blend
from examples_blend import (
    building,
    car,
    coin_jar,
    dominoes,
    glued_tower,
    logo,
    marble_run,
    newtons_cradle,
    plank,
    pour,
    ragdoll,
    sparks,
    spout,
    stunt,
    walk,
    wave,
    window,
    wrecking_ball,
)
from physcore_blender.bake.record import summary_of
from physcore_blender.bake.write.report import report_of

FOLDER = Path(examples_blend.__file__).parent
FPS = 24


def open_example(name):
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / f"{name}.blend"))


def bodies(part_of_name):
    return sorted(
        (obj for obj in bpy.data.objects if obj.rigid_body and part_of_name in obj.name), key=lambda o: o.name
    )


class Film:
    """Bakes the open file, and holds each body's world matrix on each frame."""

    def __init__(self):
        scene = bpy.context.scene
        bake()
        assert summary_of(scene).warnings == []
        self.tracks = {obj: [] for obj in bodies("")}
        for frame in range(1, scene.frame_end + 1):
            scene.frame_set(frame)
            for obj, track in self.tracks.items():
                track.append(np.array(obj.matrix_world))

    def matrices(self, part_of_name):
        """Indexed by frame from 0, and then by body in order of name."""
        return np.stack([self.tracks[obj] for obj in bodies(part_of_name)], axis=1)

    def positions(self, part_of_name):
        return self.matrices(part_of_name)[..., :3, 3]

    def speeds(self, part_of_name):
        return np.linalg.norm(np.diff(self.positions(part_of_name), axis=0), axis=-1) * FPS


def film_of(name):
    open_example(name)
    return Film()


def test_the_tower_stands_until_the_ball_comes_and_then_falls():
    start, before_impact, end = film_of("brick_tower").positions("Brick")[[0, 47, -1]]
    assert abs(before_impact - start).max() < 0.01
    assert end[:, 2].mean() < start[:, 2].mean() / 2
    assert end[:, 2].min() > 0  # none went through the floor


def test_every_domino_falls_in_its_turn():
    film = film_of("dominoes")
    fallen = film.matrices("Domino")[..., 2, 2] < 0.8
    frames = fallen.argmax(axis=0)
    assert fallen[-1].all()
    assert (np.diff(frames) >= 0).all()
    assert 0.6 < dominoes.COUNT * dominoes.SPACING * FPS / np.ptp(frames) < 1.3  # m/s; real ones run at about 1
    assert film.speeds("Domino")[-1].max() < 0.001


def test_the_chain_holds_and_the_ball_goes_through_the_wall():
    film = film_of("wrecking_ball")
    gaps = np.linalg.norm(np.diff(film.positions("Link"), axis=1), axis=-1)
    ball, bricks = film.positions("Ball")[:, 0], film.positions("Brick")
    assert gaps.max() < 2 * (wrecking_ball.RING - wrecking_ball.WIRE) + 0.01
    assert ball[:, 0].max() > bricks[0, 0, 0] + 1
    assert ball[1:, 2].max() < ball[0, 2]
    assert abs(bricks[20] - bricks[0]).max() < 0.005
    assert (bricks[-1, :, 2] < bricks[0, :, 2] - 0.15).mean() > 0.2  # the breach; whether the rest follows is chance


def test_only_the_cradles_end_balls_swing():
    x = film_of("newtons_cradle").positions("Ball")[..., 0]
    swing = x - (np.arange(5) - 2) * 2 * newtons_cradle.RADIUS
    released = -swing[0, 0]
    assert abs(swing[:, 1:4]).max() < 0.001
    assert swing[:18, 4].max() == pytest.approx(released, rel=0.03)
    assert 0.8 * released < swing[-18:, 4].max() < released  # the default damping takes a little


def test_the_marbles_roll_down_the_gutter_into_the_dish():
    film = film_of("marble_run")
    places, speeds = film.positions("Marble"), film.speeds("Marble")
    drop = places[0, :, 2].mean() - places[48, :, 2].mean()
    assert 0.75 < speeds[48].mean() / np.sqrt(10 / 7 * G * drop) < 1.02  # of a ball that rolls with no loss
    assert np.linalg.norm(places[-1] - film.positions("Dish")[-1], axis=-1).max() < marble_run.DISH_RADIUS
    assert places[-1, :, 2].min() > marble_run.RADIUS


def test_the_car_sits_on_its_springs_accelerates_jumps_and_stops():
    film = film_of("car")
    chassis, speed = film.matrices("Chassis")[:, 0], film.speeds("Chassis")[:, 0]
    assert chassis[0, 2, 3] - chassis[36, 2, 3] == pytest.approx(800 * G / (4 * 30_000), rel=0.05)
    inertia = 800 + 4 * 25 * 1.5  # kg; a wheel's spin adds half its mass
    assert speed[36] - speed[12] == pytest.approx(4 * car.TORQUE / car.WHEEL_RADIUS / inertia, rel=0.05)
    assert film.positions("wheel")[..., 2].min(axis=1).max() > car.WHEEL_RADIUS + 0.3
    assert film.positions("Crate")[-1, :, 2].max() < 3 * car.CRATE
    assert chassis[-1, 2, 2] > 0.8  # upright
    assert speed[-1] < 0.5


def test_the_ragdoll_reaches_the_floor_in_one_piece():
    open_example("ragdoll")
    joints = [
        (obj.rigid_body_constraint, np.array(obj.matrix_world)) for obj in bpy.data.objects if obj.rigid_body_constraint
    ]
    film = Film()
    for joint, frame in joints:
        tracks = (np.array(film.tracks[obj]) for obj in (joint.object1, joint.object2))
        first, second = (track @ np.linalg.inv(track[0]) @ frame for track in tracks)
        relative = np.linalg.inv(first) @ second
        gaps = np.linalg.norm(relative[:, :3, 3], axis=1)
        assert gaps.max() < 0.02  # on the frame of a blow at 7 m/s
        assert gaps[-1] < 1e-4
        if joint.type == "HINGE":  # Blender measures its angle backwards
            angle = -np.arctan2(relative[:, 1, 0], relative[:, 0, 0])
            assert joint.limit_ang_z_lower - 0.05 < angle.min() <= angle.max() < joint.limit_ang_z_upper + 0.05
    assert 0 < film.positions("Hips")[-1, 0, 2] < 2 * ragdoll.RISE
    assert film.speeds("")[-1].max() < 0.05


def test_the_coins_heap_up_in_the_jar():
    film = film_of("coin_jar")
    paths = film.positions("Coin")
    is_outside = np.hypot(paths[..., 0], paths[..., 1]) > coin_jar.JAR_RADIUS + coin_jar.GLASS
    spilled = np.flatnonzero(is_outside[-1])
    assert len(spilled) < 10
    assert (paths[is_outside.argmax(axis=0)[spilled], spilled, 2] > 0.9 * coin_jar.JAR_HEIGHT).all()  # over the rim
    end = paths[-1, ~is_outside[-1]]
    assert np.hypot(end[:, 0], end[:, 1]).max() < coin_jar.JAR_RADIUS
    assert end[:, 2].min() > coin_jar.GLASS + 0.45 * coin_jar.THICKNESS
    solid_height = len(end) * coin_jar.THICKNESS * (coin_jar.RADIUS / coin_jar.JAR_RADIUS) ** 2
    assert 1 < 2 * (end[:, 2].mean() - coin_jar.GLASS) / solid_height < 4


def test_heaps_of_fifty_coins_come_to_rest():
    """A heap is chaotic, so in any one of them a last coin may slip late."""
    after_two_seconds, after_three = [], []
    for count in (49, 50, 51):
        open_example("coin_jar")
        bpy.data.batch_remove(bodies("Coin")[count:])
        second = bpy.context.scene.frame_end  # frames
        bpy.context.scene.frame_end *= 3
        speeds = Film().speeds("Coin")
        after_two_seconds.append(speeds[:-second][-24:].max())
        after_three.append(speeds[-24:].max())
    assert np.median(after_two_seconds) < 0.005
    assert max(after_three) < 0.005


def test_every_file_is_listed():
    assert {path.stem for path in FOLDER.glob("*.blend")} == set(examples_blend.NAMES)


@pytest.mark.parametrize("name", examples_blend.NAMES)
def test_the_file_is_what_its_script_builds(name):
    def layout():
        bpy.context.view_layer.update()
        return {obj.name: [*obj.location, *obj.dimensions] for obj in bpy.data.objects}

    open_example(name)
    saved = layout()
    import_module(f"examples_blend.{name}").build()
    assert layout() == {key: pytest.approx(values, abs=1e-4) for key, values in saved.items()}


def test_the_load_pours_through_the_hopper_and_lies_in_the_dish():
    pour.build(400, frames=60)
    start = shown(1)
    bake()
    assert summary_of(bpy.context.scene).warnings == []
    assert shown(1) == pytest.approx(start, abs=1e-5)
    falling, end = shown(15)[:, :3, 3], shown(60)[:, :3, 3]
    assert len(end) == 400
    assert falling[:, 2].min() == pytest.approx(pour.OUTLET_HEIGHT - G * (14 / FPS) ** 2 / 2, abs=0.05)
    assert np.hypot(end[:, 0], end[:, 1]).max() < pour.DISH
    assert pour.SIZE / 6 < end[:, 2].min() < end[:, 2].max() < pour.RIM


def test_the_full_load_starts_inside_the_hopper():
    points = np.array(pour.start_points(20_000))
    assert len(np.unique(points, axis=0)) == 20_000
    wall = np.interp(points[:, 2] - pour.OUTLET_HEIGHT, (0, pour.CONE_HEIGHT), (pour.OUTLET, pour.HOPPER))
    assert (np.hypot(points[:, 0], points[:, 1]) < wall - pour.SIZE).all()


def test_every_bar_strikes_sparks_from_the_floor():
    sparks.build()
    hits = np.array([vertex.co for vertex in bpy.data.objects["Physcore Impacts"].data.vertices])
    for bar in bodies("Bar"):
        assert np.linalg.norm(hits - bar.location * Vector((1, 1, 0)), axis=1).min() < 0.4
    assert len(shown(21, type="POINTCLOUD")) == 1


def test_the_glued_tower_stands_until_the_hit_and_breaks_there():
    pieces = list(glued_tower.build(frames=glued_tower.THROW + 12).objects)
    world = read().world
    world.sleeping, start = False, world.positions
    assert len(pieces) >= 1000
    rows = world.glues[0].bodies.indices
    assert abs(world.simulate(100, FPS).positions[:, rows] - start[rows]).max() < 0.001
    world.simulate(8, FPS)
    chunks, heights = world.glues[0].chunks, start[rows, 2]
    assert len(set(chunks[heights > 10])) == 1
    assert len(set(chunks[abs(heights - 3) < 1.5])) > 20


def test_a_glued_tower_comes_down_in_chunks(monkeypatch):
    monkeypatch.setattr(glued_tower, "THROW", 1)
    monkeypatch.setattr(glued_tower, "STRENGTH", 8)  # coarse pieces stand more of a blow
    in_chunks = []
    for pieces in (150, 151, 152):  # a collapse is chaotic
        glued_tower.build(pieces, frames=120)  # its rubble takes that long to subside
        tower = Film().positions("Tower ")
        assert tower[-1, :, 2].max() < glued_tower.HEIGHT / 3
        assert tower[..., 2].min() > 0
        ends = tower[[0, (tower[..., 2].max(axis=1) < 0.75 * glued_tower.HEIGHT).argmax()]]  # well into its fall
        distances = np.linalg.norm(ends[:, :, None] - ends[:, None], axis=-1)
        in_chunks.append((np.sum(abs(distances[1] - distances[0]) < 1e-3, axis=1) >= 5).mean())
    assert np.mean(in_chunks) > 0.3


def assert_a_clean_report():
    assert summary_of(bpy.context.scene).warnings == []
    assert not any(row.is_problem for row in report_of(bpy.context.scene)[0])


def test_rubble_gathers_into_the_word():
    logo.build()
    homes = np.array([piece.location for piece in bodies("Word ")])
    paths = Film().positions("Word ")
    assert_a_clean_report()
    assert paths[0, :, 2].max() < logo.HEIGHT
    assert np.linalg.norm(paths[-1] - homes, axis=1).max() < 0.02


def test_the_spout_fills_the_jar():
    spout.build()
    bake()
    assert_a_clean_report()
    end = shown(spout.FRAMES)[:, :3, 3]
    assert len(end) == int(spout.RATE * (spout.LAST_FRAME - 0.5) / FPS)
    assert np.hypot(end[:, 0], end[:, 1]).max() < spout.JAR_RADIUS
    assert spout.GLASS < end[:, 2].min() < spout.JAR_HEIGHT / 2 < end[:, 2].max() < spout.JAR_HEIGHT


def test_the_wall_comes_down_from_one_end_to_the_other():
    wave.build()
    paths = Film().positions("Wall ")
    assert_a_clean_report()
    top = paths[:, paths[0, :, 2] > 0.7 * wave.HEIGHT]
    assert top[-1, :, 2].max() < 0.4 * wave.HEIGHT
    assert np.corrcoef(top[0, :, 0], (top[..., 2] < 0.5 * wave.HEIGHT).argmax(axis=0))[0, 1] > 0.95


def depth_inside(points, obj):
    """Of the deepest of them, in a box."""
    local = np.abs((points - obj.location) / obj.scale)
    return ((0.5 - local) * obj.scale).min(axis=1).max()


def test_the_runner_falls_down_the_stairs_and_lies_still():
    [skin] = stunt.build().children
    bake()
    assert_a_clean_report()
    for frame in range(stunt.HIT, stunt.FRAMES, 3):
        points = shown_vertices(skin, frame)
        assert max(depth_inside(points, step) for step in bodies("Step ")) < 0.025
    last = shown_vertices(skin, stunt.FRAMES)
    assert -0.015 < last[:, 2].min() < last[:, 2].max() < stunt.LANDING / 2
    assert np.abs(last - shown_vertices(skin, stunt.FRAMES - 12)).max() < 0.001


def test_the_walk_loops_and_the_legs_move_the_skirt():
    walk.build()
    bake()
    assert_a_clean_report()
    for name in ("Skirt", "Ponytail"):
        cycle = np.array([shown_vertices(bpy.data.objects[name], frame) for frame in range(1, 2 * walk.CYCLE + 1)])
        jerks = np.linalg.norm(np.diff(np.vstack([cycle[-2:], cycle]), 2, axis=0), axis=-1).max(axis=1)
        assert jerks[:2].max() < 1.1 * jerks[2:].max()
        assert np.abs(cycle[: walk.CYCLE] - cycle[walk.CYCLE :]).max() < 0.005
        assert np.ptp(cycle[..., 1], axis=0).max() > 0.02


def test_the_stone_leaves_a_hole_in_the_window():
    window.build(60)
    bpy.context.scene.frame_end = 30
    film = Film()
    start, end = film.positions("Pane ")[[0, -1]]
    has_left = np.linalg.norm(end - start, axis=1) > 0.1
    assert film.positions("Stone")[-1, 0, 1] < -1
    assert 0.1 < has_left.mean() < 0.9
    assert has_left[np.linalg.norm(start - window.AIM, axis=1).argmin()]


def test_the_plank_snaps_in_the_middle():
    plank.build()
    bpy.context.scene.frame_end = 40
    start, end = Film().positions("Plank ")[[0, -1]]
    assert np.median(end[abs(start[:, 0]) < 0.2, 2]) < plank.TRESTLE / 3
    assert end[:, 2].min() > 0


def test_the_ball_breaches_the_building():
    building.build(80, bays=1, storeys=1, frames=building.THROW + 8)
    paths = Film().positions("Building ")
    moves = np.linalg.norm(paths[-1] - paths[0], axis=1)
    assert abs(paths[building.THROW] - paths[0]).max() < 1e-4
    assert np.median(moves) < moves.max() / 2
    assert len(bpy.data.objects["Physcore Breaks"].data.vertices) > 10
