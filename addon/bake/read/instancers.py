"""The objects whose instances are bodies, read together: Blender lists all of a scene's instances in one pass."""

from bpy.types import Context, Depsgraph, Object

from ...blender import marks
from ...common.errors import BakeError
from .conventions import can_instance
from .instance_tree import MAX_INSTANCES, MAX_POSES, instancers, iter_instances, locked_outputs
from .instances import InstancerReader
from .members import by_name
from .warnings import Warnings

NO_INSTANCES = "Left out, as they show no instances"


class Instancers:
    """`as_shown` takes in those of a bake too, and leaves the scene untouched, so it finds no attributes."""

    def __init__(self, context: Context, frames: range, unit: float, as_shown: bool) -> None:
        scene, self._frames = context.scene, frames
        self._ticked = instancers(scene)
        owners = [obj for obj in self._ticked if can_instance(obj)]
        for obj in (obj for obj in owners if (obj.library or obj.override_library) and not as_shown):
            raise BakeError(f"'{obj.name}' is linked, so its instances cannot be baked. Make it local first.")
        owners += by_name(obj for obj in scene.objects if marks.source_of(obj)) if as_shown else locked_outputs(scene)
        self._readers = {obj: InstancerReader(context, obj, frames, unit, not as_shown) for obj in owners}
        self.may_change = any(reader.may_change for reader in self._readers.values())

    @property
    def readers(self) -> list[InstancerReader]:
        return list(self._readers.values())

    def sample(self, depsgraph: Depsgraph) -> None:
        due = {obj: each.history for obj, each in self._readers.items() if each.may_change or not each.history.frames}
        for seen, (owner, instance, prototype, path) in enumerate(
            iter_instances(depsgraph, list(due)) if due else (), 1
        ):
            due[owner].see(instance, prototype, path)
            if seen > MAX_INSTANCES:
                break
        self._check_size()
        for obj in due:
            self._readers[obj].end_frame()

    def warn(self, warnings: Warnings) -> None:
        warnings.add(NO_INSTANCES, (obj for obj in self._ticked if not self._count(obj)))

    def _count(self, obj: Object) -> int:
        return len(self._readers[obj].history) if obj in self._readers else 0

    def _check_size(self) -> None:
        count, frames = sum(map(self._count, self._readers)), len(self._frames)
        if count <= MAX_INSTANCES and count * frames <= MAX_POSES:
            return
        name = max(self._readers, key=self._count).name
        if count > MAX_INSTANCES:
            raise BakeError(f"With '{name}' there are over {MAX_INSTANCES:,} instances to simulate. Make fewer.")
        raise BakeError(
            f"With '{name}' there are {count:,} instances, and {frames:,} frames of them are over {MAX_POSES:,} "
            "poses. Make fewer, or bake fewer frames."
        )
