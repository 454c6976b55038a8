"""`physcore-bake`: bake a .blend file without opening Blender."""

import argparse
import io
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import NoReturn

from .errors import BakeError


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "physcore-bake",
        description="Bake the rigid bodies of a file's active scene to keyframes. Never runs the file's scripts.",
    )
    parser.add_argument("input", type=Path, metavar="IN.blend", help="the file to bake")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.blend", required=True, help="the file to write")
    return parser.parse_args()


def check_paths(source: Path, target: Path) -> None:
    if not source.is_file():
        raise BakeError(f"There is no file {source}")
    if target.is_dir():
        raise BakeError(f"{target} is a folder. Give a file name after -o.")
    if not target.parent.is_dir():
        raise BakeError(f"There is no folder {target.parent} to write into. Make it first.")
    if not os.access(target.parent, os.W_OK):
        raise BakeError(f"The folder {target.parent} is read-only. Choose another after -o.")


def check_bpy() -> None:
    try:
        import bpy  # noqa: F401
    except ModuleNotFoundError as error:
        raise BakeError(
            'Blender\'s Python module, bpy, is not installed. In the Physcore folder, run: pip install ".[blender]"\n'
            f"It needs Python 3.11 or 3.13; this is {sys.version_info.major}.{sys.version_info.minor}."
        ) from error
    except ImportError as error:
        raise BakeError(
            f"Blender's Python module, bpy, cannot start: {error}\nInstall the system package that has that library."
        ) from error


def open_blend(path: Path) -> list[str]:
    """Load the file, and return any warnings about doing so."""
    import bpy

    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=False)
    except RuntimeError as error:
        raise BakeError(f"Blender {bpy.app.version_string} cannot open {path}: {reason(error)}") from error
    if bpy.context.mode == "EDIT_MESH":
        bpy.ops.object.mode_set(mode="OBJECT")
    if bpy.data.version[:2] > bpy.app.version[:2]:
        return [f"The file is from a newer Blender; what {bpy.app.version_string} does not know is lost in the output"]
    return []


def save_blend(path: Path) -> None:
    """Write all of the file or none of it."""
    import bpy

    partial = path.with_name(f".physcore-{os.getpid()}.blend")  # in the same folder, so that relative paths hold
    try:
        with redirect_stdout(io.StringIO()):  # or Blender announces the temporary name
            bpy.ops.wm.save_as_mainfile(filepath=str(partial), copy=True, compress=True)
        partial.replace(path)
    except (RuntimeError, OSError) as error:
        raise BakeError(f"Cannot write {path}: {reason(error)}") from error
    finally:
        partial.unlink(missing_ok=True)


def reason(error: Exception) -> str:
    return str(error).strip().removeprefix("Error: ")


def bake_file(source: Path, target: Path) -> None:
    check_paths(source, target)
    check_bpy()
    import bpy

    from .baking import bake

    warnings = open_blend(source)
    print("Baking. The first time on a machine, this starts by compiling the engine.", file=sys.stderr)
    summary = bake(bpy.context, progress=True)
    if bpy.app.autoexec_fail:
        warnings.append(f"Scripts and Python drivers were not run: {bpy.app.autoexec_fail_message}")
    for warning in (*warnings, *summary.warnings):
        print(f"warning: {warning}", file=sys.stderr)
    save_blend(target)
    print(f"{summary}: {target}")


def main() -> NoReturn:
    arguments = parse_arguments()
    status = 0
    try:
        bake_file(arguments.input.absolute(), arguments.output.absolute())
    except BakeError as error:
        print(f"physcore-bake: {error}", file=sys.stderr)
        status = 1
    except KeyboardInterrupt:
        print("physcore-bake: interrupted", file=sys.stderr)
        status = 130
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # bpy can hang in a normal exit


if __name__ == "__main__":
    main()
