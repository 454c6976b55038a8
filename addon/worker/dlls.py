"""Letting Windows find the DLLs that Blender keeps where Python does not look."""

import os
import sys
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path


def folders(blender: Path) -> list[str]:
    """Given Blender's own folder. It has the C++ runtime, which the system may lack.

    Blender 4.3 also leaves a wheel's DLLs under `.data`, where an installer would move them beside its module.
    """
    found = [blender / "blender.crt"]
    if (spec := find_spec("manifold3d")) and spec.origin:
        found += Path(spec.origin).parent.glob("manifold3d-*.data/platlib")
    return [str(folder) for folder in found if folder.is_dir()]


def search_in(places: Iterable[str]) -> None:
    if sys.platform == "win32":
        for place in places:
            os.add_dll_directory(place)
