"""Physcore's wheels, and the others in the extension. numpy is not one: a second would shadow Blender's."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from physcore._engine.runtime.platforms import PLATFORMS

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ("physcore", "addon", "pyproject.toml", "setup.py", "README.md", "LICENSE")

PINS = {"manifold3d": "4.0.0", "tqdm": "4.70.2", "tomli_w": "1.2.0"}
GPU_PINS = {"wgpu": "0.33.0", "cffi": "2.1.1", "pycparser": "3.13"}  # wgpu needs its rendercanvas only to draw
SYSTEM_PINS = {"windows": {"colorama": "0.4.6"}, "macos": {"rubicon-objc": "0.5.7"}}  # for tqdm, and for wgpu
PYTHONS = ("3.11", "3.13")  # Blender 4.3 to 5.0; 5.1, 5.2 and Debian 13's 4.3


def pip(*arguments: str | Path) -> None:
    if subprocess.call([sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments]):
        sys.exit(f"\npip {arguments[0]} failed: see above.")


def options_for(platform: str, python: str) -> list[str]:
    """What makes pip choose wheels for another system."""
    tag = PLATFORMS[platform].wheel_tag
    tags = dict.fromkeys([tag.replace("manylinux2014", "manylinux_2_28"), tag])
    return ["--only-binary=:all:", f"--python-version={python}", *(f"--platform={each}" for each in tags)]


def download(platform: str, folder: Path) -> None:
    """Fetch the dependencies for every Python. Blender unpacks only those that suit its own."""
    pins = PINS | GPU_PINS | SYSTEM_PINS.get(platform.partition("-")[0], {})
    for python in PYTHONS:
        pip("download", "--no-deps", f"--dest={folder}", *options_for(platform, python), *map("==".join, pins.items()))


def compile_kernels(platforms: Iterable[str]) -> None:
    """All at once, which is quicker than a wheel at a time."""
    command = [sys.executable, "-m", "physcore._engine.compiler", *(f"--platform={each}" for each in platforms)]
    if subprocess.call(command, cwd=ROOT, stdout=subprocess.DEVNULL):
        sys.exit("\nThe kernels did not compile: see above.")


def build(platform: str, folder: Path) -> Path:
    """Physcore's wheel, in place of any earlier one for that platform."""
    tag = PLATFORMS[platform].wheel_tag
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "physcore")
        skipped = shutil.ignore_patterns("__pycache__", "tests", ".*")
        shutil.copytree(
            ROOT, copy, ignore=lambda at, names: {*names} - {*SOURCE} if Path(at) == ROOT else skipped(at, names)
        )
        # Blender keeps an unpacked wheel of the same version, so changed code must have another.
        label = hashlib.sha256(b"".join(each.read_bytes() for each in sorted(copy.rglob("*")) if each.is_file()))
        settings = f"[egg_info]\ntag_build = +{label.hexdigest()[:8]}\n[bdist_wheel]\nplat_name = {tag}\n"
        (copy / "setup.cfg").write_text(settings, "utf-8")
        pip("wheel", "--no-deps", "--no-build-isolation", f"--wheel-dir={scratch}", copy)
        [wheel] = Path(scratch).glob("*.whl")
        for old in folder.glob(f"physcore-*-{tag}.whl"):
            old.unlink()
        return Path(shutil.copy(wheel, folder))
