"""Build a wheel and an extension's zip for each platform, in dist/. A zip has all that it imports except numpy."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from physcore._engine.runtime.platforms import PLATFORMS

from . import wheels
from .wheels import ROOT

MANIFEST = "blender_manifest.toml"
MAX_BYTES = 15_000_000  # of a zip


def stage(platform: str, wheel: Path, folder: Path) -> None:
    """Lay out what the zip will hold."""
    shutil.copytree(ROOT / "addon", folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    wheels.download(platform, folder / "wheels")
    shutil.copy(wheel, folder / "wheels")
    names = sorted(f"./wheels/{path.name}" for path in (folder / "wheels").iterdir())
    added = f"platforms = {json.dumps([platform])}\nwheels = {json.dumps(names, indent=2)}\n"
    manifest = folder / MANIFEST
    manifest.write_text(added + manifest.read_text("utf-8"), "utf-8")  # at the end, they would fall into a table


def blender_extension(*arguments: str | Path) -> None:
    command = [sys.executable, ROOT / "tools" / "blender_launcher.py", "--command", "extension", *arguments]
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\nBlender's `extension {arguments[0]}` failed.")


def build(platform: str, folder: Path) -> Path:
    version = tomllib.loads((ROOT / "addon" / MANIFEST).read_text("utf-8"))["version"]
    target = folder / f"physcore-{version}-{platform}.zip"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "physcore")
        stage(platform, wheels.build(platform, folder), source)
        blender_extension("build", "--source-dir", source, "--output-filepath", target)
    blender_extension("validate", target)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="*", help=f"default: {' '.join(PLATFORMS)}")
    platforms = parser.parse_args().platforms or PLATFORMS
    if unknown := set(platforms) - set(PLATFORMS):
        parser.error(f"no platform {', '.join(sorted(unknown))}: choose from {', '.join(PLATFORMS)}")
    wheels.compile_kernels(platforms)
    for platform in platforms:
        path = build(platform, ROOT / "dist")
        print(f"{path} ({path.stat().st_size / 1e6:.1f} MB)", flush=True)
        if path.stat().st_size > MAX_BYTES:
            sys.exit(f"That is over {MAX_BYTES / 1e6:.0f} MB. Has something been packed that should not be?")


if __name__ == "__main__":
    main()
