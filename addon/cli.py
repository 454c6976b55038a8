"""`physcore-bake`, and the same inside Blender's own program as `--command physcore_bake`."""

import argparse
import io
import os
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from .errors import BakeError

if TYPE_CHECKING:
    from physcore import Report

    from .writing.record import Summary


def parse_arguments(program: str, arguments: list[str], opened: str | None = None) -> argparse.Namespace:
    """Inside Blender's own program, `opened` is the file that it has loaded, or empty."""
    parser = argparse.ArgumentParser(
        program, description="Bake the rigid bodies of a file's active scene to keyframes."
    )
    parser.add_argument(
        "input", metavar="IN.blend", nargs=None if opened is None else "?", default=opened, help="the file to bake"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.blend", required=True, help="the file to write")
    parser.add_argument(
        "--run-scripts", action="store_true", help="run the file's scripts and Python drivers; only if you trust it"
    )
    return parser.parse_args(arguments)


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


def open_blend(path: Path, run_scripts: bool) -> list[str]:
    """Load the file, and return any warnings about doing so."""
    import bpy

    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=run_scripts)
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
        with partial.open("r+b") as written:
            os.fsync(written.fileno())  # or a power cut could leave the new name on an empty file
        partial.replace(path)
    except (RuntimeError, OSError) as error:
        raise BakeError(f"Cannot write {path}: {reason(error)}") from error
    finally:
        for leftover in (partial, Path(f"{partial}@")):  # the second is Blender's own draft
            leftover.unlink(missing_ok=True)


def reason(error: Exception) -> str:
    return str(error).strip().removeprefix("Error: ")


def bake_with_bar() -> "tuple[Summary, Report]":
    import bpy
    from tqdm import tqdm

    from .baking import bake
    from .simulating import compiling

    layout = "Simulating {percentage:3.0f}% |{bar}| {remaining} left"
    with tqdm(total=1, bar_format=layout, leave=False, disable=None) as bar:  # shown on a terminal only
        announced = False

        def report(share: float | None) -> None:
            nonlocal announced
            if share is not None:
                bar.update(share - bar.n)
            elif not announced:
                bar.write(compiling.MESSAGE, file=sys.stderr)
                announced = True

        return bake(bpy.context, report)


def bake_file(source: Path, target: Path, run_scripts: bool) -> None:
    check_paths(source, target)
    check_bpy()
    import bpy

    from . import register

    if not hasattr(bpy.types.Scene, "physcore"):  # Blender's own program has the add-on enabled already
        register()
    warnings = open_blend(source, run_scripts)
    summary, report = bake_with_bar()
    if bpy.app.autoexec_fail:
        skipped = bpy.app.autoexec_fail_message
        warnings.append(f"Scripts and Python drivers were not run: {skipped}. If you trust them, add --run-scripts.")
    for warning in (*warnings, *summary.warnings):
        print(f"warning: {warning}", file=sys.stderr)
    save_blend(target)
    print(f"{summary}: {target}\n{report}")


def run(program: str, arguments: list[str], opened: str | None = None) -> int:
    """Returns the exit status."""
    try:
        options = parse_arguments(program, arguments, opened)
        if not options.input:
            raise BakeError("There is no file to bake: either none was named, or Blender could not open it")
        bake_file(Path(options.input).absolute(), options.output.absolute(), options.run_scripts)
    except SystemExit as stop:  # from argparse, which has said why
        return int(stop.code or 0)
    except BakeError as error:
        print(f"{program}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"{program}: interrupted", file=sys.stderr)
        return 130
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


def main() -> NoReturn:
    os._exit(run("physcore-bake", sys.argv[1:]))  # bpy can hang in a normal exit


if __name__ == "__main__":
    main()
