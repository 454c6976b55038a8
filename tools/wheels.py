"""The wheels that go into the extension. numpy is not one: Blender has its own, and a second would shadow it."""

import base64
import hashlib
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

PINS = {"numba": "0.68.1", "llvmlite": "0.50.0", "manifold3d": "4.0.0", "tqdm": "4.70.2", "tomli_w": "1.2.0"}
WINDOWS_PINS = {"colorama": "0.4.6"}  # for tqdm
PACKED = (".py", ".toml", ".html", ".js")
PYTHONS = ("3.11", "3.13")  # Blender 4.3 to 5.0; 5.1, 5.2 and Debian 13's 4.3
PLATFORMS = {  # Blender's name for each, and pip's
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux_2_27_x86_64", "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_12_0_arm64",),
}


def download(platform: str, folder: Path) -> None:
    """Fetch the dependencies for every Python. Blender unpacks only those that suit its own."""
    pins = PINS | WINDOWS_PINS if platform.startswith("windows") else PINS
    for python in PYTHONS:
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
        command += [f"--dest={folder}", f"--python-version={python}"]
        command += [f"--platform={tag}" for tag in PLATFORMS[platform]]
        if subprocess.call([*command, *(f"{name}=={version}" for name, version in pins.items())]):
            sys.exit(f"\npip could not fetch the wheels for Python {python} on {platform}: see above.")


def pack_engine(version: str, folder: Path) -> Path:
    """A wheel of the engine alone. The project's own wheel would bring a second copy of the add-on."""
    sources = sorted(path.relative_to(ROOT) for path in (ROOT / "physcore").rglob("*") if path.suffix in PACKED)
    files = {path.as_posix(): (ROOT / path).read_bytes() for path in sources if "tests" not in path.parts}
    # Blender keeps an unpacked wheel of the same version, so changed code must have another.
    version += "+" + hashlib.sha256(repr(files).encode()).hexdigest()[:8]
    info = f"physcore-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: physcore\nVersion: {version}\nLicense: MIT\n"
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = metadata.encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nGenerator: physcore\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = "".join(f"{name},sha256={digest(data)},{len(data)}\n" for name, data in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    path = folder / f"physcore-{version}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as wheel:
        for name, data in files.items():
            wheel.writestr(name, data)
    return path


def digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
