"""What runs on a worker, which loads the pipeline once and keeps it."""

import ctypes
import hashlib
import os
import platform
import threading
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..corpus.files import InputError
from ..output.formats import FORMATS
from .pieces import Piece
from .settings import Formats, Recipe

if TYPE_CHECKING:
    from spacy.language import Language

_ONE_AT_A_TIME = threading.Lock()  # a Dask worker may have several threads
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


class Shard(NamedTuple):
    output: bytes
    problems: list[str]


def identify(recipe: Recipe, job: str) -> str:
    with _ONE_AT_A_TIME:
        return _load(recipe, job)[1]


def needs_paragraphs(recipe: Recipe, job: str) -> bool:
    """A pipeline may have been saved with `unwrap`."""
    from ..corpus.records import unwraps

    with _ONE_AT_A_TIME:
        return unwraps(_load(recipe, job)[0])


def analyse(recipe: Recipe, job: str, fingerprint: str, formats: Formats, piece: Piece) -> Shard:
    with _ONE_AT_A_TIME:
        nlp, own = _load(recipe, job)
        if own != fingerprint:
            raise ValueError("A worker has another pipeline, dictionary, library version or kind of processor.")
        # Otherwise the vocabulary would keep every word that it has ever seen.
        with nlp.memory_zone():
            path, records, problems = Path(piece.input), [], list(piece.problems)
            for lines in piece.records:
                try:
                    records += [*filter(None, formats.read(nlp, path, lines, traced=True))]
                except InputError as error:
                    problems.append((error.line, error.cause))
            analysed = nlp.pipe(((record.text, record) for record in records), as_tuples=True)
            output = b"".join(text.encode() for text in FORMATS[formats.format].write(analysed))
    return Shard(output, [str(InputError(path, *problem)) for problem in sorted(problems)])


@lru_cache(maxsize=1)
def _load(recipe: Recipe, job: str) -> tuple["Language", str]:
    """The pipeline and its fingerprint. A cluster outlives a job, and the next one may find other files there."""
    from ..backends.onnx_runner import processor_fingerprint

    _keep_freed_memory()
    nlp = recipe.load()
    # Two kinds of processor, or two devices, can decide a near tie differently.
    setting = (version("spacy-synsem"), processor_fingerprint(), recipe.gpu_id >= 0, nlp.pipe_names)
    return nlp, hashlib.sha256(repr(setting).encode() + nlp.to_bytes(exclude=["vocab", "meta.json"])).hexdigest()


def _keep_freed_memory() -> None:
    """Dask tells glibc to hand back every freed array, which halves our speed. These are glibc's own upper limits."""
    if "MALLOC_TRIM_THRESHOLD_" in os.environ and platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TRIM_THRESHOLD, 64 << 20)
