"""The tables from which the events of soft bodies are made. They stand apart from `State`, which is only read."""

from __future__ import annotations

from ..runtime.records import F32, I32, I64, Record, Span, Vec32, Vec64

# Event.kind, after those that the engine reports itself
SOFT_EVENT_KINDS = SOFT_CONTACT_BEGIN, SOFT_CONTACT_END, SOFT_PAIR_BEGIN, SOFT_PAIR_END = range(64, 68)
TEAR = 68
PAIR = 1 << 31  # in a key, with the index of another soft body


class SoftTouch(Record):
    """Where a soft body and another body press hardest on each other."""

    key: I64  # the soft body in the high half, and a rigid body's serial number or a later soft body
    point: Vec64
    normal: Vec32  # away from the soft body
    impulse: F32  # N·s over the step, or between soft bodies there in the last substep; 0 if they are only near
    speed: F32  # m/s of approach, as the step began
    particle: I32  # the nearest
    other_particle: I32  # the other soft body's, or else the same


class StartVelocity(Record):
    step: I64  # that it is for; in any other, the body began at rest
    linear: Vec64
    angular: Vec64


class SoftTouchSheet(Record):
    particle_velocities: Span[Vec32]  # as the step began
    soft_steps: Span[I64]  # by soft body: the step that those are for
    body_velocities: Span[StartVelocity]
    touches: Span[SoftTouch]
