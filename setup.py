"""Builds the compiled core. Without a C++ compiler the install still succeeds, and PyTorch does the work."""

import platform
import sys
from pathlib import Path

from pybind11.setup_helpers import Pybind11Extension
from setuptools import setup
from setuptools.command.build_ext import build_ext

CORE = Path("spacy_synsem/compiled/core")
IS_WINDOWS = sys.platform == "win32"


class BuildApart(build_ext):
    """Both builds have one source file, so each needs its own folder for the object file."""

    def build_extension(self, extension: Pybind11Extension) -> None:
        shared = self.build_temp
        self.build_temp = str(Path(shared, extension.name))
        try:
            super().build_extension(extension)
        finally:
            self.build_temp = shared


def core(name: str, flags: list[str]) -> Pybind11Extension:
    return Pybind11Extension(
        f"spacy_synsem.compiled.{name}",
        [str(CORE / "module.cpp")],
        depends=sorted(map(str, CORE.glob("*.h"))),
        define_macros=[("MODULE", name)],
        extra_compile_args=flags if IS_WINDOWS else ["-O3", "-fno-trapping-math", "-fno-math-errno", *flags],
        cxx_std=17,
        optional=True,
    )


builds = [core("_portable", [])]
if platform.machine().lower() in ("x86_64", "amd64"):
    builds.append(core("_avx2", ["/arch:AVX2"] if IS_WINDOWS else ["-mavx2", "-mfma"]))

setup(ext_modules=builds, cmdclass={"build_ext": BuildApart})
