"""Try what is built in dist/ on other systems, from Linux on x86-64: Windows under Wine, and processors under qemu.

    python -m tools.try_systems [windows | arm | old_x86 ...]

Each must give the golden hashes. It needs micromamba, which fetches their Pythons, and Debian's `run.EMULATORS`.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from physcore._engine.runtime.platforms import PLATFORMS

from . import wheels
from .wheels import ROOT

AWKWARD = "Fichiers de Zoë 箱"  # everything lies in a folder of this name
GOLDEN = "from physcore.tests import golden; golden.check({})"
QUICK = "*sorted({*golden.SCENES} - {'pile'}), threads=1"  # emulated, the long scene takes a quarter of an hour
LONGEST = 900  # s for one command
WINDOWS_TESTS = (  # of what goes differently there: mapped files, 32-bit integers and processes
    "formats/test_recording_files.py",
    "shapes/test_shapes.py",
    "runners/test_cli.py",
)


def built(pattern: str) -> Path:
    found = list((ROOT / "dist").glob(pattern))
    if len(found) != 1:
        sys.exit(f"dist/ should have one {pattern}. Run: python tools/run.py extension")
    return found[0]


def make_python(folder: Path, system: str, version: str) -> None:
    options = ["--quiet", "--yes", "--prefix", str(folder), "--platform", system, "--channel", "conda-forge"]
    subprocess.run(["micromamba", "create", *options, f"python={version}"], check=True, stdout=subprocess.DEVNULL)


def install(folder: Path, platform: str, python: str, *packages: str | Path) -> None:
    wheels.pip(
        "install",
        "--no-compile",
        "--no-warn-conflicts",
        f"--target={folder}",
        *wheels.options_for(platform, python),
        *packages,
    )


def install_with_tests(folder: Path, platform: str, python: str, *others: str) -> None:
    install(folder, platform, python, built(f"physcore-*-{PLATFORMS[platform].wheel_tag}.whl"), "scipy", *others)
    shutil.copytree(ROOT / "physcore" / "tests", folder / "physcore" / "tests")


def run(*command: str | Path, folder: Path, **variables: str) -> None:
    """Through a pipe, since Windows' Python cannot start on some other kinds of output."""
    own = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PHYSCORE", "OPENBLAS"))}
    done = subprocess.run(
        command, cwd=folder, env=own | variables, input=b"", capture_output=True, timeout=LONGEST, check=False
    )
    if done.returncode:
        sys.exit(f"{(done.stdout + done.stderr).decode(errors='replace')}\nFailed: {' '.join(map(str, command))}")


def windows(folder: Path) -> None:
    """With the numpy of Blender 4, and SciPy beside it. Then the zip, in a Blender that has no other Physcore."""
    home, library, blender = folder / "python", folder / "library", folder / "blender"
    make_python(home, "win-64", "3.11")
    install_with_tests(library, "windows-x64", "3.11", "numpy<2", "pytest", "colorama", "psutil")
    install(blender, "windows-x64", "3.11", "bpy>=4.5,<4.6")

    def python(*arguments: str, site: Path) -> None:
        run(
            *("wine", str(home / "python.exe"), *arguments),
            folder=folder,
            LC_ALL="C.UTF-8",
            WINEPREFIX=str(folder / "wine"),
            WINEDEBUG="-all",
            WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase,msvcp140,vcruntime140,vcruntime140_1=n,b",
            WINEPATH=f"{in_wine(home)};{in_wine(home / 'Library' / 'bin')}",
            PYTHONPATH=in_wine(site),
            BLENDER_USER_RESOURCES=in_wine(folder / "user"),
        )

    (folder / "user").mkdir()
    try:
        python("-c", GOLDEN.format(""), site=library)
        python("-m", "pytest", *(f"library/physcore/tests/{name}" for name in WINDOWS_TESTS), site=library)
        scripts = in_wine(ROOT / "tools" / "blender_launcher.py"), "--python", in_wine(ROOT / "tools" / "try_zip.py")
        python(*scripts, "--", in_wine(built("physcore-*-windows-x64.zip")), site=blender)
    finally:
        subprocess.run(["wineserver", "--kill"], env=os.environ | {"WINEPREFIX": str(folder / "wine")}, check=False)


def in_wine(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def arm(folder: Path) -> None:
    make_python(folder / "python", "linux-aarch64", "3.13")
    install_with_tests(folder / "library", "linux-arm64", "3.13")
    emulator = "qemu-aarch64", "-cpu", "neoverse-n1", "-L", "/usr/aarch64-linux-gnu"
    run(*emulator, folder / "python/bin/python3.13", "-c", GOLDEN.format(QUICK), folder=folder / "library")


def old_x86(folder: Path) -> None:
    """A processor without AVX, on which the plain build must be chosen. The test suite gives that build every scene."""
    install_with_tests(folder, "linux-x64", f"3.{sys.version_info.minor}")
    run("qemu-x86_64", "-cpu", "Nehalem", sys.executable, "-S", "-c", GOLDEN.format("'everything'"), folder=folder)


def main() -> None:
    systems = {each.__name__: each for each in (windows, arm, old_x86)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("systems", nargs="*", help=f"default: {' '.join(systems)}")
    chosen = parser.parse_args().systems or systems
    if unknown := set(chosen) - set(systems):
        parser.error(f"no system {', '.join(sorted(unknown))}: choose from {', '.join(systems)}")
    for name in chosen:
        start = time.monotonic()
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            (folder := Path(scratch, AWKWARD)).mkdir()
            systems[name](folder)
        print(f"{name} passed, in {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
