"""`synsem`: picks the command, and turns errors into one line and an exit status."""

import argparse
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..corpus.files import InputWarning
from . import convert, evaluate, finetune, knowledge, parse, train

COMMANDS = {
    "parse": parse,
    "convert": convert,
    "knowledge": knowledge,
    "evaluate": evaluate,
    "train": train,
    "finetune": finetune,
}
_CLOSED_PIPE, _INTERRUPTED = 141, 130  # as a shell reports those signals


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="synsem", description="Segment, tag and parse Chinese text.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        command.add_arguments(commands.add_parser(name, help=command.__doc__, description=command.__doc__))
    options = parser.parse_args(arguments)
    try:
        with _notes_in_one_line():
            status = COMMANDS[options.command].run(options)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again as it exits, and would report that failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (OSError, ValueError, ImportError, LookupError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
        print(f"synsem: {' '.join(cause.split())}", file=sys.stderr)
        return 1
    return status or 0


@contextmanager
def _notes_in_one_line() -> Iterator[None]:
    show = warnings.showwarning

    def show_plainly(message: Warning | str, category: type[Warning], *place: Any) -> None:
        if category is InputWarning:
            print(f"synsem: {message}", file=sys.stderr)
        else:
            show(message, category, *place)

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show_plainly  # type: ignore[assignment]
        yield
