"""The systems that the kernels are built for."""

from __future__ import annotations

import platform
import sysconfig
from typing import NamedTuple

from ...common.errors import PhyscoreError

BUILDS = PLAIN, AVX2, AVX512 = "plain", "avx2", "avx512"  # of a kernel, by rising demands; they end its symbol
X86 = {PLAIN: "x86-64", AVX2: "x86-64-v3"}
NEW_X86 = X86 | {AVX512: "x86-64-v4"}  # still eight lanes, but with twice the registers
ARM = {PLAIN: "generic"}


class Platform(NamedTuple):
    name: str  # as Blender has it
    triple: str  # for LLVM
    processors: dict[str, str]  # for each build
    linker_target: str  # for zig
    wheel_tag: str
    suffix: str


_ALL = (
    Platform("linux-x64", "x86_64-unknown-linux-gnu", NEW_X86, "x86_64-linux-gnu.2.17", "manylinux2014_x86_64", ".so"),
    Platform("windows-x64", "x86_64-pc-windows-gnu", NEW_X86, "x86_64-windows-gnu", "win_amd64", ".dll"),
    Platform("macos-x64", "x86_64-apple-macosx11.0", X86, "x86_64-macos.11.0", "macosx_11_0_x86_64", ".dylib"),
    Platform("macos-arm64", "arm64-apple-macosx11.0", ARM, "aarch64-macos.11.0", "macosx_11_0_arm64", ".dylib"),
    Platform("linux-arm64", "aarch64-linux-gnu", ARM, "aarch64-linux-gnu.2.17", "manylinux2014_aarch64", ".so"),
)
PLATFORMS = {each.name: each for each in _ALL}


def host() -> Platform:
    """That of this Python, which under emulation is not the machine's."""
    system, *_, processor = (name := sysconfig.get_platform()).split("-")
    if system == "macosx":  # whose Python may be built for both processors
        processor = platform.machine()
    systems = {"linux": "linux", "win": "windows", "macosx": "macos"}
    processors = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}
    if found := PLATFORMS.get(f"{systems.get(system)}-{processors.get(processor)}"):
        return found
    raise PhyscoreError(f"Physcore has no kernels for {name}; use a Python for one of {', '.join(PLATFORMS)}")
