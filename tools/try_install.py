"""Install the library from a source package and from a git URL, each into a new environment, and use it elsewhere."""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACK = "from setuptools import build_meta; build_meta.build_sdist('..')"
SCRIPT = """
import importlib.util, pathlib, sys
import physcore as pc

package = pathlib.Path(pc.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").is_file() and not (package / "tests").exists()
assert not any(map(importlib.util.find_spec, ("bpy", "numba", "llvmlite", "ziglang")))

def height(seed):
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    rock = world.add_body(pc.ConvexHull(pc.Box((1, 1, 1)).surface()[0]), position=(0, 0, 1 + seed))
    assert world.run_until_rest()
    return round(rock.position[2], 2)

assert [run.result() for run in pc.sweep(height, range(2))] == [0.5, 0.5]
pc.save(pc.load("demo.toml"), "copy.toml")
"""


def output_of(*command: str | Path, folder: Path, **variables: str) -> str:
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.check_output(command, cwd=folder, env=inherited | variables, text=True)


def new_environment(source: str | Path, folder: Path) -> Path:
    """Returns the folder of its programs."""
    scripts = folder / "environment" / ("Scripts" if os.name == "nt" else "bin")
    output_of(sys.executable, "-m", "venv", "--without-pip", "environment", folder=folder)
    output_of(sys.executable, "-m", "pip", "--python", "environment", "install", "--quiet", source, folder=folder)
    return scripts


def try_source(source: str | Path, folder: Path) -> None:
    folder.mkdir()
    scripts, use = new_environment(source, folder), partial(output_of, folder=folder, PHYSCORE_CACHE_DIR="empty")
    use(scripts / "physcore", "demo", "--no-open")
    use(scripts / "python", "-c", SCRIPT)
    result = json.loads(use(scripts / "physcore", "run", "copy.toml", "--json", "-o", "a.glb"))
    if result["bodies"][-1]["position"][2] > 1:
        sys.exit(f"Installed from {source}, the demo's wall did not fall")
    print(f"Installed from {source}, and ran", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        output_of("git", "clone", "--quiet", ROOT, "clone", folder=scratch)  # so that no old build is packed
        output_of(sys.executable, "-c", PACK, folder=scratch / "clone")
        [package] = scratch.glob("physcore-*.tar.gz")
        try_source(package, scratch / "from source, à la carte")
        try_source(f"git+{ROOT.as_uri()}", scratch / "from-git")


if __name__ == "__main__":
    main()
