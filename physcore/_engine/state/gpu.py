"""What the solver's schedule leaves for a GPU to do."""

from __future__ import annotations

from ..runtime.records import F32, I32, I64, Flag, Record, Span


class Command(Record):
    """One job of the schedule. From `substep` on, the fields are `State`'s as the job was given."""

    job: I64  # its kernel's address
    begin: I32
    end: I32
    substep: F32
    since_middle: F32
    restitution_sweep: I32
    is_first_substep: I32
    is_full_warm_start: I32
    is_depenetrating: I32


class GpuWorld(Record):
    min_island: I64  # bodies, in an island that goes to the GPU; 0 if none does
    groups: I64  # substep groups that the layout has besides the CPU's: none, or one for each level
    commands: Span[Command]
    command_count: I64  # more than fit, if the table must grow

    # Only the GPU learns these of a pass, so they are guessed. A guess that is too high changes no result.
    any_overlapped: Flag
    any_concave: Flag
    restitution_sweeps: I64
