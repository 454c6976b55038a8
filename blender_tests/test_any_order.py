"""An artist's work in random order, done twice: once among bakes, and once on a twin file that is never baked.

After the last Clear the two files must be alike. The twin is the oracle: the add-on never touches it.
"""

import os
import random
from itertools import islice

import bpy
import characters
import pytest
import rigs
from mathutils import Matrix, Vector
from stage import (
    assign,
    bake,
    body,
    clear,
    describe_bones,
    describe_file,
    drive,
    empty,
    key,
    push_to_nla,
    read,
    settings_of,
)

from examples_blend import figure
from examples_blend.walk import chain
from physcore_blender.bake import baking
from physcore_blender.blender.actions import curves_of
from physcore_blender.worker import run

SEEDS, STEPS = int(os.environ.get("PHYSCORE_SEEDS", "40")), 30
END = 12
MOVABLE = {"euler_order", "quaternion", "mirrored", "deltas", "still_parent", "moving_parent", "keyed"}


def keyed(cube):
    key(cube, "location", {1: (0, 0, 1), 9: (2, 0, 3)})
    key(cube, "rotation_euler", {1: (0, 0, 0), 9: rigs.TURN})


def switched_constraints(cube):
    for name in ("First", "Second"):
        assign(
            cube.constraints.new("COPY_LOCATION"), name=name, use_offset=True, target=empty(name, location=(0, 1, 1))
        )
    cube.constraints[0].keyframe_insert("enabled", frame=1)
    drive(cube, 'constraints["Second"].enabled', -1, "1")


def growing_parent(cube):
    cube.parent = empty("Parent")
    key(cube.parent, "scale", {1: (1, 1, 1), END: (2, 2, 2)})


RIGS = [*rigs.RIGS, keyed, switched_constraints, growing_parent, rigs.constraint, rigs.bone_as_parent]


def add_rigged(rng, name):
    cube = body(name, [rng.uniform(-9, 9) for _ in range(3)], collision_collections=[False] * 20)
    rig = rng.choice(RIGS)
    cube["rig"] = rig.__name__
    rig(cube)
    if rig is rigs.still_parent:
        cube.parent["still"] = True


def add_puppet(rng, name):
    """An armature whose bones are keyed, driven and constrained."""
    rig = figure.add_armature(name, chain("limb", "", [(0, 0, 9), (0, 1, 9), (0, 2, 8), (1, 3, 8)]))
    root, middle, tip = rig.pose.bones
    middle.rotation_mode = rng.choice(["ZXY", "AXIS_ANGLE"])
    key(rig, 'pose.bones["limb.1"].location', {1: (0, 0, 0), END: (1, 2, 0)})
    key(rig, 'pose.bones["limb.2"].physcore_follow', {3: 1, 9: 0})
    drive(rig, 'pose.bones["limb.3"].scale', 0, "1 + frame / 100")
    assign(tip.constraints.new("IK"), name="Reach", target=empty("Goal", location=(1, 2, 9)), chain_count=2)
    key(rig, 'pose.bones["limb.3"].constraints["Reach"].influence', {1: 1, END: 0.5})
    root.constraints.new("LIMIT_SCALE").enabled = rng.random() < 0.5
    if rng.random() < 0.3:
        push_to_nla(rig)
    if rng.random() < 0.5:
        characters.add_chain(rig, "limb.3")
    else:
        characters.add_ragdoll(rig)
    rig.physcore.ragdoll.collision_collections[0] = False


def artists_constraints(obj):
    return [each for each in obj.constraints if not each.name.startswith("Physcore")]


class Studio:
    """Each step draws the same numbers and picks the same objects, whether or not the file `is_baking`."""

    def __init__(self, folder, seed, is_baking):
        self.folder, self.is_baking, self.names = folder, is_baking, (f"Name {i}" for i in range(1000))
        self.starts, self.is_retouched = [], False  # where the bodies start, after each bake
        rng = random.Random(seed)
        self.start = rng.choice([1, 4])
        self.new_file()
        add_rigged(rng, "Prop")
        add_puppet(rng, "Linked Puppet")
        props = bpy.data.collections.new("Props")
        for obj in bpy.context.scene.objects:
            props.objects.link(obj)
        if rng.random() < 0.3 and is_baking:
            bake()
        bpy.data.libraries.write(str(folder / "library.blend"), {props})
        self.new_file()
        for _ in range(3):
            add_rigged(rng, next(self.names))
        add_puppet(rng, "Puppet")

    def new_file(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.rigidbody.world_add()
        bpy.context.scene.frame_end = END
        bpy.context.scene.rigidbody_world.point_cache.frame_start = self.start

    def step(self, seed):
        rng = random.Random(seed)
        deeds = [name for name in vars(Studio) if name.startswith("do_")]
        getattr(self, rng.choice([*deeds, "do_bake", "do_bake", "do_change_frame", "do_rename"]))(rng)

    def bodies(self):
        return sorted((o for o in bpy.context.scene.objects if o.rigid_body and not o.library), key=lambda o: o.name)

    def is_baked(self):
        return "physcore_bake" in bpy.context.scene

    def go_to(self, frame):
        for _ in range(3):  # a body under a body lags by one evaluation
            bpy.context.scene.frame_set(frame)

    def do_bake(self, rng):
        if self.is_baking:
            bake()
        self.is_retouched, frame = False, bpy.context.scene.frame_current
        self.go_to(rng.randint(1, self.start))
        self.starts.append({obj.name: obj.matrix_world.translation[:] for obj in self.bodies()})
        self.go_to(frame)

    def do_clear(self, rng):
        if self.is_baking:
            bpy.ops.physcore.clear()

    def do_cancel(self, rng):
        if not self.is_baking:
            return
        self.go_to(bpy.context.scene.frame_current)
        before = describe_work(), describe_file()["scene properties"]
        reading = read()
        with baking.job_of(reading) as job:
            outcome = run.Outcome.of(run.bake(lambda share: None, *job))
        writing = baking.write(bpy.context.scene, reading, outcome, "")
        work = rng.choice([baking.read_in_slices(bpy.context), writing])
        list(islice(work, rng.randint(1, len(reading.simulated) * (4 if self.is_baked() else 2))))
        if work is writing and work.gi_frame is None:
            return  # it has finished
        work.close()
        assert_alike((describe_work(), describe_file()["scene properties"]), before)

    def do_undo(self, rng):
        if self.is_baking:
            bpy.ops.ed.undo_push()
            rng.choice([bpy.ops.physcore.bake, bpy.ops.physcore.clear])()
            bpy.ops.ed.undo_push()
            bpy.ops.ed.undo()

    def do_reopen(self, rng):
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "shot.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "shot.blend"))

    def do_change_frame(self, rng):
        self.go_to(rng.choice([1, self.start, rng.randint(1, END)]))

    def do_rename(self, rng):
        objects = sorted((o for o in bpy.context.scene.objects if o.is_editable), key=lambda o: o.name)
        local = [obj for obj in objects if not obj.override_library]
        constraints = [each for obj in local for each in artists_constraints(obj)]
        constraints += [each for obj in local if obj.pose for bone in obj.pose.bones for each in bone.constraints]
        bones = [bone for obj in local if obj.pose for bone in obj.data.bones]
        named = rng.choice([kind for kind in (local, constraints, bones) if kind])
        rng.choice(named).name = next(self.names) + rng.choice(["", ' "quoted"'])

    def do_edit_constraints(self, rng):
        obj = rng.choice([each for each in self.bodies() if not each.override_library])
        constraints = artists_constraints(obj)
        deed = rng.choice(["add", "swap names", "reorder", "remove", "switch on"] if constraints else ["add"])
        if deed == "add":
            assign(obj.constraints.new("LIMIT_SCALE"), name=next(self.names), enabled=rng.random() < 0.5)
        elif deed == "swap names":
            first, last = constraints[0].name, constraints[-1].name
            constraints[0].name = "Meanwhile"
            constraints[-1].name, constraints[0].name = first, last
        elif deed == "reorder":
            obj.constraints.move(obj.constraints.find(constraints[0].name), len(obj.constraints) - 1)
        elif idle := [each for each in constraints if each.type.startswith("LIMIT")]:
            if deed == "remove":
                obj.constraints.remove(rng.choice(idle))
            else:
                rng.choice(idle).enabled = True

    def do_duplicate(self, rng):
        twin = rng.choice([each for each in self.bodies() if not each.override_library]).copy()
        twin.name = next(self.names)
        if twin.get("rig") == "switched_constraints":  # or Blender's renaming would break the other's keys
            twin.animation_data.action = twin.animation_data.action.copy()
        bpy.context.scene.collection.objects.link(twin)

    def do_key(self, rng):
        obj, path = rng.choice(self.bodies()), rng.choice(["pass_index", "empty_display_size"])
        if obj.get("rig") == "blended_action":  # a key's value would depend on the blending
            return
        animation = obj.animation_data
        if animation and animation.action and (animation.action.library or animation.action.users > 1):
            animation.action = animation.action.copy()
        frames = [k.co.x for c in curves_of(animation) if c.data_path == path for k in c.keyframe_points]
        if len(frames) > 1 and rng.random() < 0.5:
            obj.keyframe_delete(path, frame=rng.choice(frames))
        else:
            key(obj, path, {rng.randint(1, END): rng.randint(1, 9)})

    def puppets(self):
        armatures = (obj for obj in bpy.context.scene.objects if obj.pose and obj.is_editable)
        return sorted((obj for obj in armatures if len(obj.pose.bones) > 1), key=lambda obj: obj.name)

    def do_direct_puppet(self, rng):
        rig = rng.choice([each for each in self.puppets() if not each.override_library])
        path = rng.choice(
            ["physcore.ragdoll.follow", f"{rng.choice(rig.pose.bones).path_from_id()}.physcore_stiffness"]
        )
        if rig.animation_data.action and rig.animation_data.action.users > 1:
            rig.animation_data.action = rig.animation_data.action.copy()
        frame, value = rng.randint(1, END), rng.random()
        self.go_to(frame)
        key(rig, path, {frame: value})

    def do_duplicate_puppet(self, rng):
        twin = (rig := rng.choice([each for each in self.puppets() if not each.override_library])).copy()
        twin.name, twin.data = next(self.names), rig.data.copy()
        if twin.animation_data.nla_tracks:  # Blender's renaming would break the other's strip
            bpy.data.objects.remove(twin)
            return
        twin.animation_data.action = twin.animation_data.action.copy()
        bpy.context.scene.collection.objects.link(twin)

    def do_move_start(self, rng):
        movable = [obj for obj in self.bodies() if obj.get("rig") in MOVABLE]
        if not movable:
            return
        if self.is_retouched:
            bake()
        obj, goal = rng.choice(movable), Vector([rng.uniform(-9, 9) for _ in range(3)])
        self.go_to(self.start)
        space = obj.parent.matrix_world @ obj.matrix_parent_inverse if obj.parent else Matrix()
        obj.location = space.inverted() @ goal - obj.delta_location
        if any(curve.data_path == "location" for curve in curves_of(obj.animation_data)):
            obj.animation_data.action = obj.animation_data.action.copy()
            obj.keyframe_insert("location")

    def do_move_parent(self, rng):
        if parents := [obj for obj in bpy.context.scene.objects if obj.get("still") and obj.is_editable]:
            if self.is_baked() and any(artists_constraints(obj) for obj in self.bodies()):
                bake()  # such a body is taken off its parent, so a new start of its own would stay behind
            rng.choice(sorted(parents, key=lambda obj: obj.name)).location.y += rng.uniform(-3, 3)

    def do_retouch(self, rng):
        """The twin has no baked keys, so for it this is nothing."""
        if not self.is_baked():
            return
        bake()
        obj, self.is_retouched = rng.choice(self.bodies()), True
        self.do_change_frame(rng)
        motion = [c for c in curves_of(obj.animation_data) if c.data_path in ("location", "rotation_quaternion")]
        retouch = rng.choice(rigs.RETOUCHES)
        if rng.random() < 0.3:
            obj.animation_data.action = None
            self.do_change_frame(rng)
            rng.choice([bake, clear])()
            return
        for curve in rng.choice([motion, rng.sample(motion, 3)]):
            retouch(curve)
            curve.update()

    def do_link(self, rng):
        if bpy.data.libraries:
            return
        with bpy.data.libraries.load(str(self.folder / "library.blend"), link=True) as (_, wanted):
            wanted.collections = ["Props"]
        scene, [props] = bpy.context.scene, wanted.collections
        if rng.random() < 0.8:
            props = props.override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
        else:  # a linked ragdoll is refused
            for obj in (each for each in props.objects if each.name != "Linked Puppet"):
                scene.collection.objects.link(obj)
        for obj in props.objects:
            if obj.rigid_body and obj.name not in scene.rigidbody_world.collection.objects:
                scene.rigidbody_world.collection.objects.link(obj)


def describe_work():
    """All that the artist made, whichever action holds it."""
    work = {"solver": bpy.context.scene.rigidbody_world.enabled}
    for obj in (each for each in bpy.context.scene.objects if not each.library):
        animation, settings = obj.animation_data, settings_of(obj)
        for derived in ("matrix_world", "matrix_local", "dimensions"):
            del settings[derived]
        if obj.override_library:  # Blender converts these as it opens the file; matrix_basis has the rotation
            settings = {name: value for name, value in settings.items() if not name.startswith("rotation_")}
        curves = [*curves_of(animation), *animation.drivers] if animation else []
        work[obj.name] = {
            "object": settings,
            "constraints": [settings_of(each) | {"active": None} for each in artists_constraints(obj)],
            "bones": describe_bones(obj),
            "blending": (animation.action_blend_type, animation.action_influence) if curves else None,
            "strips": [s.mute for track in animation.nla_tracks for s in track.strips] if animation else [],
            "curves": {
                (c.data_path, c.array_index): [c.mute, *((*k.co, k.interpolation) for k in c.keyframe_points)]
                for c in curves
            },
        }
    return work


def assert_alike(got, expected, where=()):
    if isinstance(expected, dict):
        assert got.keys() == expected.keys(), where
        for name in expected:
            assert_alike(got[name], expected[name], (*where, name))
    elif isinstance(expected, list | tuple):
        assert len(got) == len(expected), (where, got, expected)
        for place, pair in enumerate(zip(got, expected, strict=True)):
            assert_alike(*pair, (*where, place))
    else:
        assert got == (pytest.approx(expected, abs=2e-4) if isinstance(expected, float) else expected), where


@pytest.mark.parametrize("seed", range(SEEDS))
def test_after_the_last_clear_all_is_as_in_a_file_that_was_never_baked(tmp_path, seed):
    outcomes = []
    for is_baking in (False, True):
        studio = Studio(tmp_path, seed, is_baking)
        for step in range(STEPS):
            studio.step(seed * STEPS + step)
        studio.do_clear(None)
        studio.do_reopen(None)
        studio.go_to(1)
        outcomes.append({"starts": studio.starts, "work": describe_work()})
    assert_alike(*reversed(outcomes))
    for obj in (each for each in bpy.context.scene.objects if not each.library):
        inherited = obj.override_library.reference.constraints.keys() if obj.override_library else []
        assert not [c for c in obj.constraints if c.name.startswith("Physcore") and c.name not in inherited]
    assert not [each for each in (*bpy.data.actions, *bpy.data.scenes) if not each.library and "physcore_bake" in each]
