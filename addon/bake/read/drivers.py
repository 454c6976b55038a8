"""Python drivers that Blender has not run, since the file is not trusted, and that the simulation depends on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import bpy
from bpy.types import ID, DriverTarget, FCurve, Image, Material, Object, Scene, World

from ...common.errors import BakeError

APPEARANCE = (
    "color",
    "hide_render",
    "hide_select",
    "pass_index",
    "visible_",
    "is_",
    "show_",
    "display",
    "material_slots",
)
SCENE_SETTINGS = ("gravity", "use_gravity", "rigidbody_world.", "physcore.", "unit_settings.", "render.fps")


def require_drivers_run(scene: Scene, simulated: Iterable[ID]) -> None:
    """Call it once the scene has been evaluated, which is when Blender finds out."""
    if not bpy.app.autoexec_fail:
        return
    for owner, curve in _relevant_drivers(scene, simulated):
        driver = curve.driver
        if driver.type == "SCRIPTED" and not driver.is_simple_expression and not driver.is_valid:
            raise BakeError(
                f"The simulation depends on a Python driver that Blender did not run: {curve.data_path} of "
                f"'{owner.name}'. If you trust the file, open it with Trusted Source, or give physcore-bake "
                "--run-scripts. If not, mute the driver."
            )


def _relevant_drivers(scene: Scene, simulated: Iterable[ID]) -> Iterator[tuple[ID, FCurve]]:
    """Those of the simulated data and of all that it uses, and then those that these drivers read."""
    found = [(scene, curve) for curve in _drivers(scene) if curve.data_path.startswith(SCENE_SETTINGS)]
    controls = (target.id for _, curve in found for target in _targets(curve) if target.id not in (None, scene))
    used = used_by([*simulated, *controls])
    found += [(owner, c) for owner in used for c in _drivers(owner) if not is_appearance(owner, c.data_path)]
    seen = {curve for _, curve in found}
    for owner, curve in found:  # which grows meanwhile
        yield owner, curve
        for target in _targets(curve):
            source = scene if target.id is None else target.id  # a context property has no ID
            read = [c for c in _drivers(source) if c not in seen and target.data_path.startswith(c.data_path)]
            found += [(source, each) for each in read]
            seen.update(read)


def used_by(roots: Iterable[ID]) -> list[ID]:
    """Those, and all the data that shapes or moves them."""
    uses: dict[ID, list[ID]] = defaultdict(list)
    for block, users in bpy.data.user_map().items():
        if not isinstance(block, Scene | World | Material | Image):
            for user in users:
                uses[user].append(block)
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for block in found:  # which grows meanwhile
        found += [each for each in uses[block] if each not in seen]
        seen.update(uses[block])
    return found


def _drivers(owner: ID) -> list[FCurve]:
    animation = getattr(owner, "animation_data", None)
    return [curve for curve in animation.drivers if not curve.mute] if animation else []


def _targets(curve: FCurve) -> list[DriverTarget]:
    return [target for variable in curve.driver.variables for target in variable.targets]


def is_appearance(owner: ID, path: str) -> bool:
    """A custom property is taken as one, until a driver reads it."""
    return isinstance(owner, Object) and path.startswith((*APPEARANCE, '["'))
