"""A job as a compute shader.

A dispatch runs some commands in turn. A barrier orders only one workgroup, so a dispatch of several has just that.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from ...runtime.decorators import kernel
from ...runtime.records import WIDTH, Struct
from ...state import State
from .functions import Call
from .memory import WORD
from .state import HEADER, Inputs, StateField
from .symbols import INT, Body, Symbol

WORKGROUP = 64  # invocations
DISPATCH_BYTES = 256  # of its header and its constants; every adapter can bind at multiples of this

TEMPLATE = """\
@group(0) @binding(0) var<uniform> dispatch: array<vec4u, {vectors}>;
@group(0) @binding(1) var<storage, read_write> commands: array<u32>;
@group(0) @binding(2) var<storage, read_write> outcomes: array<atomic<u32>>;
{tables}

fn solve_lane(command: i32, item: i32) {{
{body}
}}

@compute @workgroup_size({workgroup})
fn main(@builtin(global_invocation_id) invocation: vec3u, @builtin(num_workgroups) workgroups: vec3u) {{
  for (var command = i32(dispatch[0].x); command < i32(dispatch[0].x + dispatch[0].y); command++) {{
    if command > i32(dispatch[0].x) {{ storageBarrier(); }}
{bounds}
    for (var item = {begin} + i32(invocation.x); item < {end}; item += {workgroup} * i32(workgroups.x)) {{
      solve_lane(command, item);
    }}
  }}
}}
"""
FIRST_TABLE = 3  # binding


class Shader(NamedTuple):
    code: str
    inputs: Inputs


def _state(body: Body, inputs: Inputs, lane: Symbol) -> StateField:
    return StateField(body, inputs, Symbol(body, INT, "command"), lane, "", Struct(State))


@cache
def shader_of(job: kernel) -> Shader:
    body, bounds, inputs = Body(), Body(), Inputs()
    item = Symbol(body, INT, "item")
    block, lane = item // WIDTH, item % WIDTH
    loops = {"range(begin, end)": block, "range(WIDTH * begin, WIDTH * end)": item}
    Call(body, job.function, [_state(body, inputs, lane), block, block + 1, 0], loops).run()
    assert WORD * (HEADER + len(inputs.constants)) <= DISPATCH_BYTES

    command = _state(bounds, inputs, lane).in_command()
    begin, end = (WIDTH * command.field(name).read() for name in ("begin", "end"))
    tables = "\n".join(
        f"@group(0) @binding({FIRST_TABLE + place}) var<storage, read_write> table_{place}: array<u32>;  // {path}"
        for place, path in enumerate(inputs.tables)
    )
    parts = {"body": body, "bounds": bounds, "begin": begin.name, "end": end.name, "tables": tables}
    return Shader(TEMPLATE.format(vectors=DISPATCH_BYTES // (4 * WORD), workgroup=WORKGROUP, **parts), inputs)
