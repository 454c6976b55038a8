import copy
import dataclasses
import math

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import physcore as pc

from ..everything import bits
from ..kit import about, energy, momentum, run, space, with_floor

G = 9.81


def turned(q):
    return Rotation.from_quat(np.roll(q, -1, axis=-1))


def play(doll, times, poses):
    doll.play(times, [positions for positions, _ in poses], [rotations for _, rotations in poses])


def bend(doll, upper, lower):
    """The rotation vector of one bone on another, in the upper one's axes."""
    return (turned(doll.body(upper).rotation).inv() * turned(doll.body(lower).rotation)).as_rotvec()


def limb_on_a_post(world, **keywords):
    """A rod of 1 m and 3 kg along x, whose inertia about its end is 1."""
    rod = world.add_body(pc.Box((1, 0.01, 0.01), center=(0.5, 0, 0)), mass=3, tone=keywords.pop("tone", 0))
    post = world.add_body(pc.Sphere(0.01), kind="kinematic")
    return post, rod, world.add_joint(pc.LimbJoint(post, rod, anchor=(0, 0, 0), **keywords))


@pytest.mark.parametrize("tone", [0.6, 1])
def test_a_muscle_sags_by_its_load_over_its_stiffness(tone):
    _, rod, _ = limb_on_a_post(world := pc.World(), tone=tone, stiffness=2000, damping=90)
    assert world.run_until_rest(5)
    assert turned(rod.rotation).as_rotvec()[1] == pytest.approx(1.5 * G / (2000 * tone**4), rel=0.02)


def test_a_muscle_turns_as_the_tracks_do_without_lag_and_wakes_for_them():
    post, rod, _ = limb_on_a_post(world := space(sleeping=True), tone=1, stiffness=400, damping=40, swing_z=(0, 0.1))
    post.follow([0], [(0, 0, 0)])
    rod.follow([2, 4], np.zeros((2, 3)), [about((0, 0, 1), 0), about((0, 0, 1), 2)])
    run(world, 1.5)
    assert rod.is_sleeping
    assert not world.is_at_rest
    run(world, 1.5)
    assert turned(rod.rotation).as_rotvec()[2] == pytest.approx(1, abs=0.005)


def test_a_limit_gives_way_to_a_placed_pose_and_closes_behind_the_limb():
    _, rod, _ = limb_on_a_post(world := space(), swing_y=(0, 0), swing_z=(-0.2, 0.2))
    rod.rotation = about((0, 0, 1), 1)
    for push, reached in (0, 1), (1, 1), (-1, -0.2), (1, 0.2):
        for _ in range(150):
            rod.apply_torque((0, 0, push))
            world.step()
        assert turned(rod.rotation).as_rotvec()[2] == pytest.approx(reached, abs=2e-3)


def test_field_scale_multiplies_a_field():
    world = space()
    world.add_field(pc.Wind(6, axis=(1, 0, 0)))
    balls = world.add_bodies(pc.Sphere(0.1), positions=np.eye(3), mass=2, field_scale=[0, 0.5, 1])
    run(world, 1)
    assert balls.linear_velocities[:, 0] == pytest.approx([0, 1.5, 3], abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
def test_a_thrown_humanoid_of_any_size_gains_nothing_keeps_its_knees_and_sleeps(seed):
    rng, world = np.random.default_rng(seed), with_floor()
    height = [0.2, 1.8, 12][seed % 3]
    start = {"position": (0, 0, 1.2 * height), "rotation": rng.normal(size=4)}
    doll = world.add_ragdoll(pc.Ragdoll.humanoid(height, linear_velocity=rng.normal(size=3) * height**0.5, **start))
    energies = [energy(doll.bodies, world.gravity)]
    while not world.is_at_rest and world.time < 20:
        world.step()
        energies.append(energy(doll.bodies, world.gravity))
        for side in "LR":
            knee = bend(doll, f"thigh.{side}", f"shin.{side}")
            assert -0.03 < knee[0] < math.radians(142)
            assert abs(knee[1:]).max() < 0.05
    assert world.is_at_rest
    assert (energies - np.minimum.accumulate(energies)).max() < 0.002 * energies[0]
    assert 0 < doll.bodies.positions[:, 2].min() < doll.bodies.positions[:, 2].max() < 0.45 * height


@pytest.mark.parametrize("seed", range(12))
def test_any_pose_is_left_alone_however_far_beyond_the_limits(seed):
    rng, world = np.random.default_rng(seed), space()
    doll = world.add_ragdoll(pc.Ragdoll.humanoid(mask=0))
    play(doll, [0], [doll.pose({bone.name: rng.normal(size=3) * 0.8 for bone in doll.bones})])
    start = doll.bodies.positions
    run(world, 0.5)
    assert abs(doll.bodies.positions - start).max() < 1e-4


def test_it_keeps_the_momentum_of_its_animation_and_stays_whole_when_it_goes_limp():
    doll, times = (world := space()).add_ragdoll(pc.Ragdoll.humanoid(mass=80)), np.arange(25) / 24
    play(doll, times, [doll.pose({"shin.L": (1 + math.sin(12 * t), 0, 0)}, position=(3 * t, 0, 0)) for t in times])
    world.animate(doll, "follow", [0.5, 0.6], [1, 0])
    run(world, 0.5)
    assert {*doll.bodies.kinds} == {"kinematic"}
    with pc.Monitor(world) as monitor:
        run(world, 0.5)
    assert momentum(doll.bodies)[0] == pytest.approx(240, rel=0.01)
    assert not monitor.report().problems


def test_more_follow_keeps_it_nearer_its_animation():
    errors = []
    for follow in (0, 0.4, 0.5, 0.8, 1):
        doll = (world := with_floor()).add_ragdoll(pc.Ragdoll.humanoid(position=(0, 0, 0.001)))
        doll.follow, start = follow, doll.bodies.positions
        run(world, 2)
        errors.append((abs(doll.bodies.positions - start).max(), abs(bend(doll, "forearm.L", "hand.L")).max()))
    away, wrist = np.transpose(errors)
    assert away[1] > 1 > 0.2 > away[2] > away[3] > away[4] < 1e-9
    assert wrist[1] < wrist[0]


def test_a_bones_follow_goes_for_all_that_hang_from_it():
    doll = (world := pc.World()).add_ragdoll(pc.Ragdoll.humanoid())
    doll.follow = {"upper_arm.L": 0}
    run(world, 2)
    assert {body.name for body in doll.bodies if body.kind == "dynamic"} == {"upper_arm.L", "forearm.L", "hand.L"}
    assert doll.body("hand.L").position[2] < 0.9 < doll.body("hand.R").position[2]


def test_a_pin_bears_the_whole_weight():
    doll = (world := pc.World()).add_ragdoll(pc.Ragdoll.humanoid(mass=70, linear_damping=2))
    pin = doll.pin("hand.L")
    assert world.run_until_rest(20)
    assert pin.force[2] == pytest.approx(70 * G, rel=0.01)
    assert pin.anchors[1] == pytest.approx((0.71, 0, 0.93), abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("is_named", [False, True])
def test_anatomy_needs_no_names_rolls_or_order(seed, is_named):
    rng, usual = np.random.default_rng(seed), pc.Ragdoll.humanoid()
    names = {bone.name: bone.name if is_named else f"骨{i}" for i, bone in enumerate(usual.bones)}
    facing = Rotation.from_rotvec((0, 0, rng.uniform(-3, 3)))
    bones = [
        pc.Bone(names[b.name], *facing.apply([b.head, b.tail]), names.get(b.parent), x_axis=rng.normal(size=3))
        for b in rng.permutation(usual.bones)
    ]
    doll = pc.Ragdoll(bones)
    roles = {limb.bones[0]: limb.role for limb in doll.limbs}
    assert roles == {names[limb.bones[0]]: limb.role for limb in usual.limbs}
    rest = dict(zip((bone.name for bone in bones), turned(doll.pose()[1]), strict=True))
    for limb in (each for each in doll.limbs if each.role in ("shin", "forearm")):
        bends_to = facing.inv().apply(rest[limb.bones[0]].apply((math.sin(limb.roll), 0, math.cos(limb.roll))))
        assert bends_to[1] == pytest.approx(1 if limb.role == "shin" else -1, abs=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_a_hull_fits_its_skin_but_for_stray_weights(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(600, 3))
    points = points / np.linalg.norm(points, axis=1, keepdims=True) * rng.uniform(0.04, 0.2, 3)
    points = Rotation.random(rng=seed).apply(points) + np.array([0, 0, 0.2])
    [limb] = pc.Ragdoll([pc.Bone("egg", (0, 0, 0.1), (0, 0, 0.3), skin=[*points, (3, 0, 0)])]).limbs
    assert 0.85 < limb.shape.volume / ConvexHull(points).volume <= 1


@pytest.mark.parametrize("way", [(0, 0, 0.05), (0.3, 0, 0), (0, -0.1, 0.1)])
def test_bones_that_point_across_their_limbs_bend_as_others_do(way):
    ankles = []
    for bones in (
        (usual := pc.Ragdoll.humanoid().bones),
        [pc.Bone(b.name, b.head, b.head + way, b.parent) for b in usual],
    ):
        doll = (world := pc.World(gravity=(0, 20, 0))).add_ragdoll(pc.Ragdoll(bones, linear_damping=5))
        doll.follow = {"shin.L": 0}
        run(world, 3)
        ankles.append(doll.body("foot.L").position)
    assert ankles[0][1] > 0.4
    assert ankles[1] == pytest.approx(ankles[0], abs=0.1)


@pytest.mark.parametrize("rigging", ["loose", "from the base", "bearing the body"])
def test_a_tail_that_was_rigged_from_its_tip_hangs_from_its_base(rigging):
    points, names = [(0, 0.6 - 0.2 * i, 0.92) for i in range(4)], ["tip", "middle", "base"]
    parents = ["middle", "base", "hips"] if rigging == "from the base" else [None, "tip", "middle"]
    bones = [pc.Bone(names[i], points[i], points[i + 1], parents[i], stiffness=0.1) for i in range(3)]
    hips, *others = pc.Ragdoll.humanoid().bones
    bones += [dataclasses.replace(hips, parent="base" if rigging == "bearing the body" else None), *others]
    doll = (world := pc.World()).add_ragdoll(pc.Ragdoll(bones))
    doll.follow = 1
    run(world, 3)
    base = doll.body("base")
    assert base.position + turned(base.rotation).apply((0, 0.2, 0)) == pytest.approx(points[-1], abs=1e-3)
    assert doll.body("tip").position[2] < 0.5


def test_it_comes_back_to_its_animation_without_a_jump():
    doll = (world := with_floor()).add_ragdoll(pc.Ragdoll.humanoid(position=(0, 0, 0.01), linear_velocity=(3, 0, 0)))
    world.animate(doll, "follow", [1.5, 1.75], [0, 1])
    heads = world.simulate(frames=150, fps=60).positions[:, doll.body("head").index]
    assert np.linalg.norm(np.diff(heads, 2, axis=0), axis=1)[90:].max() < 0.1
    assert heads[-1] == pytest.approx((0, 0, 1.54))
    assert doll.body("head").kind == "kinematic"


def test_a_prop_has_its_own_hull():
    cube = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    hand = pc.Bone("hand", (0, 0, 0), (0, 0.1, 0), skin=cube * 0.05, props=[cube * (0.6, 0.01, 0.01) + (0.6, 0, 0)])
    assert pc.Ragdoll([hand]).limbs[0].shape.volume == pytest.approx(0.001 + 0.00048)


def test_fingers_and_twist_bones_are_merged():
    bones = list(pc.Ragdoll.humanoid().bones)
    bones += [pc.Bone(f"finger{i}", (0.71, i / 50, 0.93), (0.77, i / 50, 0.87), "hand.L") for i in range(4)]
    bones.append(pc.Bone("thigh_twist_01_l", (0.1, 0, 0.8), (0.1, 0, 0.4), "thigh.L"))
    doll = pc.World().add_ragdoll(pc.Ragdoll(bones))
    assert len(doll.limbs) == 16
    assert doll.body("finger2") == doll.body("hand.L")
    assert doll.body("thigh_twist_01_l") == doll.body("thigh.L")


def test_limbs_that_overlap_at_rest_do_not_fight_and_a_pose_that_overlaps_is_undone():
    fat = [dataclasses.replace(bone, scale=(1.5, 1, 1.5)) for bone in pc.Ragdoll.humanoid().bones]
    doll = (world := space(sleeping=True)).add_ragdoll(pc.Ragdoll(fat))
    start = doll.bodies.positions
    assert world.run_until_rest(2)
    assert abs(doll.bodies.positions - start).max() < 0.02
    play(doll, [0], [doll.pose({"thigh.L": (0, 0, 0.13)})])
    shins = doll.body("shin.L"), doll.body("shin.R")
    assert world.separation(*shins).distance < -0.015
    run(world, 1)
    assert world.separation(*shins).distance > -0.002


def test_an_undamped_link_swings_as_a_pendulum():
    doll = (world := pc.World()).add_ragdoll(
        pc.Ragdoll([pc.Bone("a", (0, 0, 0), (0.1, 0, -1), stiffness=0, damping=0)])
    )
    link = doll.body("a")
    lever = link.center_of_mass[1]
    period = math.tau * math.sqrt((link.inertia[0, 0] / link.mass + lever**2) / (G * lever))
    recording = world.simulate(frames=2, fps=2 / period)
    assert turned(recording.rotations[:, link.index]).apply((0, 1, 0))[:, 0] == pytest.approx(
        [0.1, -0.1, 0.1], abs=0.002
    )


def test_ties_keep_links_together():
    bones = [pc.Bone("belt", (-0.1, 0, 0.1), (0.1, 0, 0.1))]
    for name, x, ties in ("a", -0.1, ["b"]), ("b", 0.1, []):
        bones.append(pc.Bone(name, (x, 0, 0), (x, 0, -0.4), "belt", stiffness=0, damping=1, ties=ties))
    doll = (world := space()).add_ragdoll(pc.Ragdoll(bones))
    doll.follow = 1
    for _ in range(120):
        for name, way in ("a", -1), ("b", 1):
            doll.body(name).apply_force((way * G * doll.body(name).mass, 0, 0))
        world.step()
    assert doll.joints[-1].distance == pytest.approx(0.23, abs=0.003)


@pytest.mark.parametrize("steps", [0, 20, 45])
def test_snapshots_scene_files_and_copies_go_on_alike(tmp_path, steps):
    doll, times = (world := with_floor()).add_ragdoll(pc.Ragdoll.humanoid(name="doll")), np.arange(9) / 8
    poses = [doll.pose({"shin.L": (-t, 0.3, 0)}, position=(t, 0, 0.2)) for t in times]
    play(
        doll,
        times,
        [(positions * (1, 1, 1 + t / 20), turns) for t, (positions, turns) in zip(times, poses, strict=True)],
    )
    world.animate(doll, "follow", [0.1, 0.6], [1, {"hips": 0.3, "thigh.L": 0}])
    bits(world, steps)
    world.snapshot().save(tmp_path / "doll.snapshot")
    pc.save(world, tmp_path / "doll.toml")
    restored = pc.load(tmp_path / "doll.snapshot")
    loaded, copied = pc.load(tmp_path / "doll.toml"), copy.deepcopy(world)
    assert bits(restored, 10) == bits(copied, 10) == bits(world, 10)
    bits(loaded, 10)
    assert abs(loaded.positions - world.positions).max() < 0.01


def bone(name="a", parent=None, **keywords):
    return pc.Bone(name, (0, 0, 0), (0, 0, 1), parent, **keywords)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pc.Bone("a", (0, 0, 0), (0, 0, 0)), "'a' has no length"),
        (lambda: bone(x_axis=(0, 0, 2)), "'a': x_axis runs along it"),
        (lambda: bone(limits=((0, 90), None, None)), "'a': limits.*radians"),
        (lambda: pc.Ragdoll([]), "give a list of pc.Bone"),
        (lambda: pc.Ragdoll([bone(), bone()]), "two bones named 'a'"),
        (lambda: pc.Ragdoll([bone("hips"), bone("b", "hip")]), "parent of 'b' is 'hip' .did you mean 'hips'"),
        (lambda: pc.Ragdoll([bone("a", "b"), bone("b", "a")]), "'a' has no root"),
        (lambda: pc.Ragdoll.humanoid(kind="static"), "a keyword is 'kind'"),
        (lambda: pc.Ragdoll.humanoid().body("head"), "add_ragdoll"),
        (lambda: pc.World().add_ragdoll(pc.Ragdoll.humanoid()).play([0], np.zeros((1, 3, 3)), 0), "shape .1, 16, 3."),
    ],
)
def test_bad_input_is_refused_with_the_fix(make, message):
    with pytest.raises(pc.PhyscoreError, match=message):
        make()


def test_ragdolls_that_tumble_down_stairs_come_to_rest():
    world, rng = with_floor(), np.random.default_rng(0)
    for step in range(8):
        world.add_body(pc.Box((40, 0.3, 0.2 * step + 0.2)), position=(0, 0.3 * step, 0.1 * step + 0.1), kind="static")
    starts = [{"position": (4 * i - 16, 1.2, 3), "rotation": rng.normal(size=4)} for i in range(9)]
    dolls = [world.add_ragdoll(pc.Ragdoll.humanoid(**start)) for start in starts]
    world.run_until_rest(8)
    assert sum(doll.bodies.is_sleeping.all() for doll in dolls) >= 8
