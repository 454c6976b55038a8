"""Opening a .blend file, and saving one whole or not at all."""

import io
import os
import re
import shutil
from contextlib import redirect_stdout, suppress
from pathlib import Path

import bpy

from ..common.errors import BakeError


def check_target(target: Path) -> None:
    real = Path(os.path.realpath(target))
    if real.is_dir():
        raise BakeError(f"{target} is a folder. Give a file name after -o.")
    if not real.parent.is_dir():
        raise BakeError(f"There is no folder {real.parent} to write into. Make it first.")
    if not os.access(real.parent, os.W_OK):
        raise BakeError(f"The folder {real.parent} is read-only. Choose another after -o.")
    if real.is_symlink():
        raise BakeError(f"The link {target} leads back to itself. Choose another name after -o.")
    if not real.exists():
        return
    is_blend = re.fullmatch(r"\.blend\d*", real.suffix.lower()) or not real.stat().st_size
    if not real.is_file() or not (is_blend or _scenes_in(real)):
        raise BakeError(f"{real} is not a .blend file, and would be lost. Give a name that ends in .blend after -o.")
    if not os.access(real, os.W_OK):
        raise BakeError(f"{target} is read-only. Make it writable, or choose another name after -o.")


def open_blend(path: Path, run_scripts: bool) -> None:
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path), use_scripts=run_scripts)
    except RuntimeError as error:
        raise BakeError(f"Blender {bpy.app.version_string} cannot open {path}: {_reason(error)}") from error
    if bpy.context.mode == "EDIT_MESH":
        bpy.ops.object.mode_set(mode="OBJECT")


def check_version(target: Path) -> list[str]:
    """Of the open file. Returns warnings."""
    if bpy.data.version[:2] <= bpy.app.version[:2]:
        return []
    newer = "{}.{}".format(*bpy.data.version)
    loss = f"The file is from Blender {newer}, and what {bpy.app.version_string} does not know is lost in the output"
    if _is_open(target):
        raise BakeError(f"{loss}. Bake with Blender {newer}, or give another name than the input's after -o.")
    return [loss]


def save_blend(path: Path) -> None:
    """Through a link, and with the mode and the owner of the file that it replaces."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".physcore-{os.urandom(6).hex()}.blend")  # in that folder, so that relative paths hold
    try:
        _write_draft(draft, is_private=target.exists(), remap=not _is_open(target))
        if target.exists():
            _take_permissions(draft, target)
        draft.replace(target)
    except (RuntimeError, OSError) as error:
        raise BakeError(f"Cannot write {path}: {_reason(error)}") from error
    finally:
        for leftover in (draft, Path(f"{draft}@")):  # the second is Blender's own draft
            with suppress(OSError):
                leftover.unlink()


def _is_open(path: Path) -> bool:
    return path.exists() and path.samefile(bpy.data.filepath)


def _write_draft(draft: Path, is_private: bool, remap: bool) -> None:
    umask = os.umask(0o077)
    try:
        os.umask(0o077 if is_private else umask)
        with redirect_stdout(io.StringIO()):  # or Blender announces the temporary name
            bpy.ops.wm.save_as_mainfile(filepath=str(draft), copy=True, compress=True, relative_remap=remap)
    finally:
        os.umask(umask)
    with draft.open("r+b") as written:
        os.fsync(written.fileno())  # or a power cut could leave the new name on an empty file
    if bpy.context.scene.name not in _scenes_in(draft):  # Blender reports success for a compressed file cut short
        raise OSError("it was cut short, as on a full disk. Make room, or choose another folder after -o.")


def _scenes_in(path: Path) -> list[str]:
    """None, unless it is a whole .blend file."""
    try:
        with bpy.data.temp_data() as scratch, scratch.libraries.load(str(path)) as (contents, _):
            return list(contents.scenes)
    except OSError:
        return []


def _take_permissions(draft: Path, old: Path) -> None:
    if os.name == "posix":
        with suppress(OSError):
            shutil.chown(draft, group=old.stat().st_gid)  # any member of the group may do this,
            shutil.chown(draft, user=old.stat().st_uid)  # and only root this
    with suppress(OSError):  # some disks have no modes
        shutil.copymode(old, draft)


def _reason(error: Exception) -> str:
    lines = str(getattr(error, "strerror", None) or error).strip().splitlines()
    return lines[-1].removeprefix("Error: ")
