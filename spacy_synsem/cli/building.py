"""What `train` and `finetune` share: their corpora, and the wheel that they end in."""

import shutil
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import regex

from ..corpus.files import written_whole
from .corpora import add_corpus_arguments, files_of, read
from .guard import EMPTY_FOLDER, check_output

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from ..evaluation.report import Report

_SETUPTOOLS_WITH_WHEELS = ">=70.1"


def add_building_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="CORPUS", help="files or folders to train on")
    parser.add_argument("--output", "-o", type=Path, required=True, help="a new or empty folder")
    parser.add_argument("--name", type=_name, default="custom", help="the package is zh_NAME (custom)")
    parser.add_argument("--version", type=_version, default="0.1.0", help="the package's (0.1.0)")
    parser.add_argument("--test", type=Path, nargs="+", metavar="CORPUS", help="to score the result on")
    parser.add_argument("--gpu-id", type=int, default=-1, help="the GPU to use; -1 is the CPU")
    add_corpus_arguments(parser)


def read_parts(options: Namespace, **more: list[Path] | None) -> dict[str, list["Doc"]]:
    """Train, test and any others. Whatever could fail after hours of training is checked here."""
    check_output(options.output, EMPTY_FOLDER)
    _check_train_extra()

    from spacy.vocab import Vocab

    vocab, parts = Vocab(), {}
    for part, named in {"train": None, "test": options.test, **more}.items():
        paths = named or (files_of(options, options.inputs, part) if options.split or part == "train" else None)
        parts[part] = read(options, paths, vocab) if paths else []
    return parts


def score(nlp: "Language", gold: list["Doc"], training: list["Doc"]) -> "Report":
    """Each Doc is a text of its own, as in the papers."""
    from ..evaluation.pairing import pair_with_pipeline
    from ..evaluation.report import Report
    from ..training.standards import off_for_scoring

    with nlp.select_pipes(disable=off_for_scoring(nlp, gold)):
        return Report.of(pair_with_pipeline(nlp, gold), training)


def deliver(nlp: "Language", options: Namespace, report: "Report | None", documents: dict[str, str]) -> None:
    from ..training.packaging import build_package, describe

    describe(nlp, options.name, options.version, report.scores if report else {})
    with written_whole(options.output / "pipeline") as temporary:
        nlp.to_disk(temporary)
    with TemporaryDirectory() as folder:
        built = build_package(nlp, Path(folder), documents)
        with written_whole(wheel := options.output / built.name) as temporary:
            shutil.move(built, temporary)
    print(f"Wrote the pipeline to {options.output / 'pipeline'}, and its wheel to {wheel}")


def _check_train_extra() -> None:
    """An environment with PyTorch alone could train, and then fail to export the pipeline or to build its wheel."""
    from spacy.util import get_package_version, is_compatible_version

    missing = [package for package in ("torch", "onnxscript", "build") if not find_spec(package)]
    if not is_compatible_version(get_package_version("setuptools") or "0", _SETUPTOOLS_WITH_WHEELS):
        missing.append(f"setuptools{_SETUPTOOLS_WITH_WHEELS}")
    if missing:
        raise ImportError(f"Training needs {', '.join(missing)}: pip install 'spacy-synsem[train]'.")


def _name(text: str) -> str:
    if not regex.fullmatch(r"[a-z0-9]+(?:_[a-z0-9]+)*", text):
        raise ArgumentTypeError(f"expected lower-case letters and digits, joined by underscores, found {text!r}")
    return text.removeprefix("zh_")


def _version(text: str) -> str:
    if not regex.fullmatch(r"[0-9]+(?:\.[0-9]+)*", text):
        raise ArgumentTypeError(f"expected numbers joined by dots, found {text!r}")
    return text
