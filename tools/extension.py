"""Build the extension's zips in dist/, one for each platform, with all that it imports except numpy."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from . import wheels
from .wheels import ROOT

MANIFEST = "blender_manifest.toml"


def stage(platform: str, version: str, folder: Path) -> None:
    """Lay out what the zip will hold."""
    shutil.copytree(ROOT / "addon", folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    wheels.download(platform, folder / "wheels")
    wheels.pack_engine(version, folder / "wheels")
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
        stage(platform, version, source)
        blender_extension("build", "--source-dir", source, "--output-filepath", target)
    blender_extension("validate", target)
    return target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("platforms", nargs="*", help=f"default: {' '.join(wheels.PLATFORMS)}")
    platforms = parser.parse_args().platforms or wheels.PLATFORMS
    if unknown := set(platforms) - set(wheels.PLATFORMS):
        parser.error(f"no platform {', '.join(sorted(unknown))}: choose from {', '.join(wheels.PLATFORMS)}")
    for platform in platforms:
        path = build(platform, ROOT / "dist")
        print(f"{path} ({path.stat().st_size / 1e6:.0f} MB)", flush=True)


if __name__ == "__main__":
    main()
