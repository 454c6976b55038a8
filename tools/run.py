"""Set Physcore up in .venv, then run something in it. Needs nothing but Python.

python tools/run.py example [NAME]        bake an example .blend, and leave it and a picture of it in output/
python tools/run.py extension [PLATFORM]  build the wheels, and the zips that install in Blender, in dist/
python tools/run.py test [engine|addon]   run the engine's tests, and the add-on's in Blender
python tools/run.py setup                 only make the environment
"""

from __future__ import annotations  # an old Python must get as far as being told that it is too old

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / os.environ.get("PHYSCORE_VENV", ".venv")  # a second one can hold the other bpy
WINDOWS = os.name == "nt"
SCRIPTS = ENVIRONMENT / ("Scripts" if WINDOWS else "bin")
PYTHON = SCRIPTS / ("python.exe" if WINDOWS else "python")

PYTHONS_WITH_BPY = ("3.13", "3.11")  # pyproject.toml picks the bpy for each
BPY_LIBRARIES = "libx11-6 libxext6 libxfixes3 libxi6 libxrender1 libxkbcommon0 libsm6 libice6 libgl1 libxt6"
DRAWING_LIBRARIES = "libegl1 libegl-mesa0 libgl1-mesa-dri"
SOFTWARE_GPU = "libvulkan1 mesa-vulkan-drivers"  # lavapipe
EMULATORS = "wine wine64 qemu-user libc6-arm64-cross libstdc++6-arm64-cross"  # for try_systems.py
IN_PARALLEL = ("-n", "auto", "--maxprocesses", "4", "--dist", "worksteal")


def run(*command: str | Path, failure: str, output: int | None = None, **variables: str) -> None:
    """Run a command from the project's root with the environment active, and stop if it fails."""
    path = f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"
    if subprocess.call(command, cwd=ROOT, stdout=output, env={**os.environ, "PATH": path, **variables}):
        sys.exit(f"\n{failure}")


def ask(python: list[str], code: str) -> str:
    """What a line of code prints in that Python, errors included. Empty if there is no such program."""
    try:
        done = subprocess.run([*python, "-c", code], capture_output=True, text=True, check=False)
    except OSError:
        return ""
    return (done.stdout + done.stderr).strip()


def has_bpy_wheel(python: list[str]) -> bool:
    return ask(python, "import sys; print('%d.%d' % sys.version_info[:2])") in PYTHONS_WITH_BPY


def find_python() -> list[str]:
    candidates = [[sys.executable]]
    candidates += [["py", f"-{version}"] if WINDOWS else [f"python{version}"] for version in PYTHONS_WITH_BPY]
    for python in candidates:
        if has_bpy_wheel(python):
            return python
    sys.exit(
        f"Blender's Python module, bpy, exists only for Python {' and '.join(PYTHONS_WITH_BPY)}. This is Python "
        f"{sys.version.split()[0]}, and neither is on the PATH.\nInstall one of them and run this command with it. "
        "The engine alone runs on any Python from 3.11 on: pip install ."
    )


def make_environment() -> None:
    if not ENVIRONMENT.exists():
        python = find_python()
        print(f"Making {ENVIRONMENT}", flush=True)
        if subprocess.call([*python, "-m", "venv", str(ENVIRONMENT)]):
            shutil.rmtree(ENVIRONMENT, ignore_errors=True)
            sys.exit("\nPython could not make an environment. On Debian or Ubuntu: sudo apt-get install python3-venv")
    if not has_bpy_wheel([str(PYTHON)]):
        sys.exit(f"{ENVIRONMENT} is not a Python {' or '.join(PYTHONS_WITH_BPY)} environment. Move it away and retry.")


def install() -> None:
    wanted, installed = ROOT / "pyproject.toml", ENVIRONMENT / "installed-pyproject.toml"
    if installed.exists() and installed.read_bytes() == wanted.read_bytes():
        return
    print(
        "Compiling Physcore, and installing Blender's Python module and the tools (2 GB, once)",
        flush=True,
    )
    failure = "pip failed: see above. bpy has wheels for Linux on x86-64, Windows, and macOS on Apple silicon."
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[blender,dev]", failure=failure)
    shutil.copyfile(wanted, installed)


def explain_bpy_failure(output: str) -> str:
    missing = re.search(r"(\S+\.so[.\d]*): cannot open shared object file", output)
    if not missing:
        return f"Blender's Python module, bpy, does not start:\n{output}"
    return (
        f"Blender's Python module needs the system library {missing[1]}. On Debian or Ubuntu, this installs all "
        f"that it needs:\n    sudo apt-get install {BPY_LIBRARIES} {DRAWING_LIBRARIES}"
    )


def setup() -> None:
    make_environment()
    install()
    output = ask([str(PYTHON)], "import bpy; print('bpy started')")
    if "bpy started" not in output.splitlines():
        sys.exit(explain_bpy_failure(output))


def precompile() -> None:
    # The tests start many Pythons, and under PYTHONDONTWRITEBYTECODE each would parse the source again.
    run(PYTHON, "-m", "compileall", "-q", "physcore", "addon", failure="The source did not compile.")
    run(PYTHON, "-c", "import physcore; physcore.warm_up()", failure="The engine did not compile.")


def example(name: str | None) -> None:
    sources = {path.stem: path for path in sorted((ROOT / "examples_blend").glob("*.blend"))}
    source = sources.get(name or "brick_tower")
    if source is None:
        sys.exit(f"There is no example {name}. Choose from: {', '.join(sources)}")
    setup()
    folder = ROOT / "output"
    folder.mkdir(exist_ok=True)
    baked, picture = folder / source.name, folder / f"{source.stem}.png"
    run(SCRIPTS / "physcore-bake", source, "-o", baked, failure="The bake failed.")
    print("Rendering a frame", flush=True)
    run(PYTHON, ROOT / "tools" / "render.py", baked, picture, failure="The render failed.", output=subprocess.DEVNULL)
    print(f"\nOpen in Blender and press play: {baked}\nOr look at the picture:         {picture}")


def extension(platform: str | None) -> None:
    setup()
    run(PYTHON, "-m", "tools.extension", *([platform] if platform else []), failure="The build failed.")
    print("\nDrag the zip for your system into Blender's window.")


def run_engine_tests() -> None:
    run(PYTHON, "-m", "pytest", *IN_PARALLEL, failure="The engine's tests failed.")


def run_addon_tests() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        launcher = ROOT / "tools" / "blender_launcher.py"
        if WINDOWS:  # which cannot start a script by its first line
            script, launcher = launcher, Path(scratch, "blender.cmd")
            launcher.write_text(f'@"{PYTHON}" "{script}" %*')
        run(
            *(PYTHON, "-m", "pytest", "blender_tests", *IN_PARALLEL, "-p", "pytest-blender", "-p", "no:cacheprovider"),
            *("--blender-executable", launcher),
            failure="The add-on's tests failed.",
            PYTHONWARNINGS="ignore:config.inicfg",  # pytest-blender's own
            BLENDER_USER_RESOURCES=scratch,  # keeps the user's preferences and extensions out of it
        )


def test(suite: str | None) -> None:
    suites: dict[str, Callable[[], None]] = {"engine": run_engine_tests, "addon": run_addon_tests}
    if suite and suite not in suites:
        sys.exit(f"There is no suite {suite}. Choose from: {', '.join(suites)}")
    setup()
    precompile()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads spin, on cores that other tests need
    failures = []
    for name in [suite] if suite else suites:  # in turn, since each fills the cores
        try:
            suites[name]()
        except SystemExit as failure:
            failures.append(str(failure))
    if failures:
        sys.exit("".join(failures))


def main() -> None:
    commands = {"example": example, "extension": extension, "test": test, "setup": lambda _: setup()}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command", choices=commands)
    parser.add_argument("which", nargs="?", help="the example, platform or suite")
    options = parser.parse_args()
    commands[options.command](options.which)


if __name__ == "__main__":
    main()
