"""`physcore-bake`, and the same inside Blender's own program as `--command physcore_bake`."""

import argparse
import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from .common.errors import BakeError

if TYPE_CHECKING:
    from physcore import Report

    from .bake.record import Summary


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
    parser.add_argument("--device", choices=("cpu", "gpu", "auto"), help="what solves; the scene's unless given")
    return parser.parse_args(arguments)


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


def bake_with_bar() -> "tuple[Summary, Report]":
    import bpy
    from tqdm import tqdm

    from .bake.baking import bake

    layout = "Simulating {percentage:3.0f}% |{bar}| {remaining} left"
    with tqdm(total=1, bar_format=layout, leave=False, disable=None) as bar:  # shown on a terminal only
        return bake(bpy.context, lambda fraction: bar.update(fraction - bar.n))


def bake_file(source: Path, target: Path, run_scripts: bool, device: str | None = None) -> None:
    if not source.is_file():
        raise BakeError(f"There is no file {source}")
    check_bpy()
    import bpy

    from . import register
    from .blender import blend_files

    blend_files.check_target(target)
    if not hasattr(bpy.types.Scene, "physcore"):  # Blender's own program has the add-on enabled already
        register()
    blend_files.open_blend(source, run_scripts)
    warnings = blend_files.check_version(target)
    if device:
        bpy.context.scene.physcore.device = device
    summary, report = bake_with_bar()
    if bpy.app.autoexec_fail:
        skipped = bpy.app.autoexec_fail_message
        warnings.append(f"Scripts and Python drivers were not run: {skipped}. If you trust them, add --run-scripts.")
    for warning in (*warnings, *summary.warnings):
        print(f"warning: {warning}", file=sys.stderr)
    blend_files.save_blend(target)
    print(f"{summary}: {target}\n{report}", flush=True)


def run(program: str, arguments: list[str], opened: str | None = None) -> int:
    """Returns the exit status."""
    try:
        options = parse_arguments(program, arguments, opened)
        if not options.input:
            raise BakeError("There is no file to bake: either none was named, or Blender could not open it")
        bake_file(Path(options.input).absolute(), options.output.absolute(), options.run_scripts, options.device)
    except SystemExit as stop:  # from argparse, which has said why
        return int(stop.code or 0)
    except (BakeError, OSError) as error:
        print(f"{program}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"{program}: interrupted", file=sys.stderr)
        return 130
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        return 1
    finally:
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
    return 0


def main() -> NoReturn:
    os._exit(run("physcore-bake", sys.argv[1:]))  # bpy can hang in a normal exit


if __name__ == "__main__":
    main()
