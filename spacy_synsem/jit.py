"""Compiling with Numba."""

from collections.abc import Callable
from typing import Any

import numba

Function = Callable[..., Any]


def jit(function: Function, **options: Any) -> Function:
    """Compile on first use, and keep the result on disk if there is a folder that can be written.

    Numba renews its cache only when the function's own file changes. So a compiled function must not call one
    in another file, and after changing a constant that one imports, delete the `__pycache__` folders.
    """
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # neither the package's folder nor the home folder is writable
        return numba.njit(**options)(function)


def jit_in_place(function: Function) -> Function:
    """For a function that makes no array. It need not count references, which in small calls is most of the work."""
    return jit(function, _nrt=False)
