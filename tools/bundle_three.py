"""Rebuild the viewer's copy of three.js, with only the parts that its other scripts name. Needs npm."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

VIEWER = Path(__file__).resolve().parents[1] / "physcore" / "formats" / "export" / "viewer"
THREE, ESBUILD = "0.188.0", "0.28.2"
ADDONS = {"OrbitControls": "three/addons/controls/OrbitControls.js"}


def entry_point() -> str:
    scripts = "".join(path.read_text("utf-8") for path in VIEWER.glob("*.js") if path.name != "three.js")
    names = sorted(set(re.findall(r"THREE\.(\w+)", scripts)))
    return "".join(f'export {{ {name} }} from "{ADDONS.get(name, "three")}";\n' for name in names)


def main() -> None:
    npm = shutil.which("npm") or sys.exit("npm is not on the PATH. Install Node.js.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "entry.js").write_text(entry_point(), "utf-8")
        subprocess.run(
            [npm, "install", "--prefix", ".", f"three@{THREE}", f"esbuild@{ESBUILD}"], cwd=folder, check=True
        )
        options = ["--bundle", "--minify", "--global-name=THREE", "--legal-comments=none", "--outfile=bundle.js"]
        subprocess.run([npm, "exec", "--", "esbuild", "entry.js", *options], cwd=folder, check=True)
        licence = (folder / "node_modules" / "three" / "LICENSE").read_text("utf-8")
        heading = f"/* Parts of three.js {THREE}, bundled by tools/bundle_three.py.\n\n{licence}*/\n"
        (VIEWER / "three.js").write_text(heading + (folder / "bundle.js").read_text("utf-8"), "utf-8")


if __name__ == "__main__":
    main()
