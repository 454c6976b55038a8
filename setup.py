"""Compiles the kernels into a wheel: for this system, or for the one that bdist_wheel's `plat_name` gives."""

import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT))

from physcore._engine.runtime import library, platforms  # noqa: E402


class WithKernels(Distribution):
    def has_ext_modules(self) -> bool:
        return True

    @property
    def target(self) -> platforms.Platform:
        _, tag = self.get_option_dict("bdist_wheel").get("plat_name", ("", None))
        return {each.wheel_tag: each for each in platforms.PLATFORMS.values()}[tag] if tag else platforms.host()


class BuildPy(build_py):
    def run(self) -> None:
        """An editable install finds them in the cache folder, as any checkout does."""
        target = self.distribution.target
        command = [sys.executable, "-m", "physcore._engine.compiler", "--platform", target.name]
        subprocess.run(command, cwd=ROOT, check=True)
        if not self.editable_mode:
            shutil.rmtree(self.build_lib, ignore_errors=True)  # a file left from an earlier build is other source
            super().run()
            shutil.copy(library.build_folder() / library.file_name(target), Path(self.build_lib, "physcore", "_engine"))


class Wheel(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        """The kernels are loaded by ctypes, and so suit any Python."""
        return "py3", "none", self.distribution.target.wheel_tag


setup(distclass=WithKernels, cmdclass={"build_py": BuildPy, "bdist_wheel": Wheel})
