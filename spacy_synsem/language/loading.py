"""Loading a pipeline as the command line names it."""

import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.language import Language

from .tokenizer import AtomTokenizer


def load_pipeline(name: str | Path, disable: Sequence[str] = (), gpu_id: int = -1) -> Language:
    if not spacy.util.is_package(str(name)) and not Path(name, "config.cfg").is_file():
        raise ValueError(f"The pipeline {str(name)!r} is neither installed nor a pipeline's folder.")
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = spacy.load(name, disable=list(disable))
    if unknown := [component for component in disable if component not in nlp.component_names]:
        raise ValueError(f"The pipeline has no component {unknown[0]!r}, only {', '.join(nlp.component_names)}.")
    return nlp


def add_dictionaries(nlp: Language, paths: Sequence[Path], encoding: str | None) -> None:
    with warnings.catch_warnings(record=True) as notes:
        for path in paths:
            if not isinstance(nlp.tokenizer, AtomTokenizer):
                raise ValueError("The pipeline takes no dictionary.")
            nlp.tokenizer.load_words(path, encoding=encoding)
    for note in notes:
        print(f"synsem: {note.message}", file=sys.stderr)
