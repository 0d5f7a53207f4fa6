"""Running a job: what is still to do, and keeping the workers fed."""

import dataclasses
import hashlib
import os
import uuid
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from ..output.formats import FORMATS
from . import worker
from .folder import ShardFolder, open_folder
from .pieces import Piece, cut
from .pools import Pool
from .settings import Formats, Recipe

_PROBLEMS = "errors"
_LONGEST_NAME = 255  # bytes, on the usual file systems


class Outcome(NamedTuple):
    written: int
    kept: int  # from an earlier run
    reports: list[Path]  # of what was left out, one line a record


def run_job(
    inputs: Mapping[str, Path], output: Path, recipe: Recipe, formats: Formats, pool: Pool, *, replace: bool = False
) -> Outcome:
    job, extension = uuid.uuid4().hex, FORMATS[formats.format].extension
    fingerprint = pool.executor.submit(worker.identify, recipe, job).result()
    formats = dataclasses.replace(formats, unwrap=pool.executor.submit(worker.needs_paragraphs, recipe, job).result())
    settings = {"pipeline": fingerprint, **dataclasses.asdict(formats)}
    running: dict[Future[worker.Shard], Piece] = {}
    written = kept = 0
    with open_folder(output) as folder, tqdm(unit=" characters", unit_scale=True, delay=2, disable=None) as progress:
        outdated, change = _outdated(folder, settings, inputs, formats)
        if outdated and not replace:
            raise ValueError(
                f"{change} since {output / outdated[0]} was written. Name another folder, or pass --replace to delete "
                f"the outdated files ({len(outdated):,}) and go on."
            )
        folder.start(settings, outdated)

        def collect() -> None:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                piece, (content, problems) = running.pop(future), future.result()
                if problems:  # first, since a piece is done once its shard is there
                    report = "".join(f"{problem}\n" for problem in problems).encode(errors="backslashreplace")
                    folder.add(_name(piece, _PROBLEMS), piece, report)
                folder.add(_name(piece, extension), piece, content)
                progress.update(piece.size)

        for piece in (piece for name, path in inputs.items() for piece in cut(name, path, formats)):
            if folder.has(_name(piece, extension), piece):
                kept += 1
                continue
            while len(running) >= 2 * pool.size():  # which bounds the memory
                collect()
            running[pool.executor.submit(worker.analyse, recipe, job, fingerprint, formats, piece)] = piece
            written += 1
        while running:
            collect()
        folder.finish()
        return Outcome(written, kept, [output / name for name in sorted(folder.notes) if name.endswith(_PROBLEMS)])


def _name(piece: Piece, extension: str) -> str:
    """A file name that would be too long loses its end, and gains a digest that keeps it apart from others."""
    folder, slash, stem = piece.input.rpartition("/")
    ending, encoded = f".{piece.number:06}.{extension}", os.fsencode(stem)
    if len(encoded) + len(ending) > _LONGEST_NAME:
        stem = f"{encoded[:200].decode(errors='ignore')}~{hashlib.sha256(encoded).hexdigest()[:16]}"
    return f"{folder}{slash}{stem}{ending}"


def _outdated(
    folder: ShardFolder, settings: dict[str, Any], inputs: Mapping[str, Path], formats: Formats
) -> tuple[list[str], str]:
    """The files that this job would not write as they are, and why."""
    earlier = dataclasses.asdict(Formats()) | folder.settings  # an older manifest lacks the newer options
    if changed := [name for name in settings if settings[name] != earlier.get(name)]:
        what = "The pipeline or its options" if changed[0] == "pipeline" else f"--{changed[0].replace('_', '-')}"
        return sorted(folder.notes), f"{what} changed"
    begun = {note.input for note in folder.notes.values()} & inputs.keys()
    current = {piece.digest for name in begun for piece in cut(name, inputs[name], formats)}
    outdated = sorted(name for name, note in folder.notes.items() if note.piece not in current)
    return outdated, f"{folder.notes[outdated[0]].input} changed or went away" if outdated else ""
