#!/usr/bin/env python3
"""Stands in for the `blender` program, around the bpy wheel, so that pytest-blender can start it.

It acts on --version, --python, --python-expr and --command extension, and ignores Blender's other arguments. The first
`python3` on the PATH must be the one with bpy.
"""

import os
import runpy
import sys
import traceback
from itertools import takewhile

import bpy


def act_on(command_line: list[str]) -> None:
    arguments = takewhile(lambda argument: argument != "--", command_line)
    for argument in arguments:
        if argument == "--version":
            print("Blender", bpy.app.version_string)
        elif argument == "--python":
            runpy.run_path(next(arguments), run_name="__main__")
        elif argument == "--python-expr":
            exec(next(arguments), {})
        elif argument == "--command":
            if (command := next(arguments)) != "extension":
                sys.exit(f"Only a real Blender can run --command {command}")
            from bl_pkg.bl_extension_cli import cli_extension_handler

            sys.exit(cli_extension_handler(list(arguments)))


def main() -> int:
    # pytest-xdist's workers inherit this path, and must find the wheel's bpy before the one among Blender's scripts.
    sys.path.sort(key=lambda place: place.startswith(bpy.utils.resource_path("LOCAL")))
    try:
        act_on(sys.argv[1:])
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        return 1
    return 0


if __name__ == "__main__":
    status = main()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # bpy can hang or crash in a normal exit
