"""Emitters, triggers, blasts and guides that would do nothing. What to do about them is the artist's choice."""

from bpy.types import Scene

from ...bake.read.emitters import NO_PIECES, emitters
from ...bake.read.idle_cues import idle_cues
from ...bake.read.reading import Reading
from ...bake.read.timing import frame_range
from ...common.wording import name_objects
from .problems import Problem

TOPIC = "DIRECTING"


def find(scene: Scene, reading: Reading) -> list[Problem]:
    causes = idle_cues(scene, frame_range(scene))
    known = {*reading.objects("emitters"), *(obj for objects in causes.values() for obj in objects)}
    causes[NO_PIECES] = [obj for obj in emitters(scene) if obj not in known]
    return [
        Problem(TOPIC, text, "", objects) for cause, objects in causes.items() for text in name_objects(cause, objects)
    ]
