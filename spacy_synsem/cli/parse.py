"""Analyse text, and write the result to standard output, or as shards into a folder."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpus.files import ENCODING_ADVICE, STANDARD_INPUT, read_arriving_lines
from ..jobs.settings import Formats, Recipe
from ..output.formats import FORMATS
from .corpora import positive
from .guard import check_shard_folder, files_apart_from_stdout
from .pipelines import add_pipeline_arguments

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from ..corpus.records import Record

INPUT_LEFT_OUT = 3  # the exit status of a job that finished all but some bad files or records
_PROBLEMS_SHOWN = 5  # of each shard


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", type=Path, metavar="FILE", help="or folder; none or - is standard input")
    parser.add_argument(
        "--input",
        choices=["text", "sentences", "words", "conllu", "jsonl"],
        default="text",
        help="plain text (the default), one sentence a line, the same with words parted by spaces, CoNLL-U, JSON lines",
    )
    parser.add_argument("--field", default="text", help="the field of a JSON line that holds its text (text)")
    parser.add_argument("--format", "-f", choices=FORMATS, default="conllu", help="of the output (conllu)")
    parser.add_argument("--encoding", help="of inputs without a byte order mark, such as gb18030 or big5 (UTF-8)")
    parser.add_argument("--dict", type=Path, action="append", default=[], metavar="FILE", help="a user dictionary")
    parser.add_argument("--dict-encoding", metavar="ENCODING", help="of the dictionaries (UTF-8)")
    parser.add_argument("--long-words", action="store_true", help="make whole names, entities and dates one word")
    parser.add_argument("--unwrap", action="store_true", help="for hard-wrapped text: only blank lines part paragraphs")
    add_pipeline_arguments(parser)
    job = parser.add_argument_group("large jobs")
    job.add_argument("--output", "-o", type=Path, metavar="FOLDER", help="write shards here; run again to resume")
    job.add_argument("--shard-size", type=positive, metavar="N", help=f"in input characters ({Formats.shard_size:,})")
    job.add_argument("--replace", action="store_true", help="redo shards whose input, pipeline or options changed")
    workers = job.add_mutually_exclusive_group()
    workers.add_argument("--jobs", "-j", type=positive, metavar="N", help="local processes, one core each (1)")
    workers.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster")


def run(options: Namespace) -> int | None:
    inputs = options.inputs or [STANDARD_INPUT]
    for path in (*inputs, *options.dict):
        if path != STANDARD_INPUT:
            path.stat()  # before the slow part, and before any output
    if options.unwrap and options.input not in ("text", "jsonl"):
        raise ValueError(
            f"--unwrap is for running text. With --input {options.input}, the lines are the input's structure."
        )
    # Absolute paths, since a worker has its own working folder.
    is_folder = Path(options.pipeline, "config.cfg").is_file()
    recipe = Recipe(
        str(Path(options.pipeline).absolute()) if is_folder else options.pipeline,
        tuple(options.disable),
        options.gpu_id,
        tuple(path.absolute() for path in options.dict),
        options.dict_encoding,
        options.long_words,
        options.unwrap,
    )
    size = options.shard_size or Formats.shard_size
    formats = Formats(options.input, options.field, options.encoding, options.format, size)
    if options.output:
        return _run_job(inputs, recipe, formats, options)
    if options.jobs or options.scheduler or options.shard_size or options.replace:
        raise ValueError("--jobs, --scheduler, --shard-size and --replace need a folder for the shards: --output.")

    files_apart_from_stdout(options.dict)
    files = files_apart_from_stdout(inputs)
    for piece in FORMATS[formats.format].write(_analyse(recipe.load(), files, formats)):
        sys.stdout.buffer.write(piece.encode())
    return None


def _analyse(nlp: "Language", files: list[Path], formats: Formats) -> Iterator[tuple["Doc", "Record"]]:
    """Analyses in batches, but all that has arrived is answered before more is waited for."""
    from tqdm import tqdm

    records = chain.from_iterable(
        formats.read(nlp, path, read_arriving_lines(path, formats.encoding, advice=ENCODING_ADVICE)) for path in files
    )
    is_watched = sys.stderr.isatty() and not sys.stdout.isatty()
    with tqdm(unit=" characters", unit_scale=True, delay=2, disable=not is_watched) as progress:
        for first in filter(None, records):
            arrived = chain([first], filter(None, takewhile(bool, records)))
            for doc, record in nlp.pipe(((record.text, record) for record in arrived), as_tuples=True):
                yield doc, record
                if is_watched and len(doc):
                    progress.update(doc[-1].idx + len(doc[-1]))
            sys.stdout.flush()


def _run_job(inputs: list[Path], recipe: Recipe, formats: Formats, options: Namespace) -> int | None:
    from ..jobs.pieces import name_inputs
    from ..jobs.pools import dask_pool, local_pool
    from ..jobs.running import run_job

    if STANDARD_INPUT in inputs:
        raise ValueError("--output needs files or folders, since standard input cannot be read again to resume.")
    check_shard_folder(options.output, inputs)
    named = name_inputs(inputs, options.output)
    with dask_pool(options.scheduler) if options.scheduler else local_pool(options.jobs or 1) as pool:
        written, kept, reports = run_job(named, options.output, recipe, formats, pool, replace=options.replace)
    for report in reports:
        with report.open(encoding="utf-8") as problems:
            sys.stderr.writelines(f"synsem: {problem}" for problem in islice(problems, _PROBLEMS_SHOWN))
            if more := sum(1 for _ in problems):
                print(f"synsem: {more:,} more in {report}", file=sys.stderr)
    left_out = " Input was left out: the .errors files list it." if reports else ""
    print(f"Shards in {options.output}: {written:,} written, {kept:,} kept from before.{left_out}", file=sys.stderr)
    return INPUT_LEFT_OUT if reports else None
