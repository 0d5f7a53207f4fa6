"""Loading the pipeline that a command was given."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language


def add_pipeline_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--pipeline", "-p", default="zh_synsem", help="an installed pipeline or a folder (zh_synsem)")
    parser.add_argument("--disable", action="append", default=[], metavar="COMPONENT", help="skip this component")
    parser.add_argument("--gpu-id", type=int, default=-1, help="the GPU to use; -1 is the CPU")


def load_pipeline(options: Namespace) -> "Language":
    import spacy

    if not spacy.util.is_package(options.pipeline) and not Path(options.pipeline, "config.cfg").is_file():
        raise ValueError(f"The pipeline {options.pipeline!r} is neither installed nor a pipeline's folder.")
    if options.gpu_id >= 0:
        spacy.require_gpu(options.gpu_id)
    nlp = spacy.load(options.pipeline, disable=options.disable)
    if unknown := [name for name in options.disable if name not in nlp.component_names]:
        raise ValueError(f"The pipeline has no component {unknown[0]!r}, only {', '.join(nlp.component_names)}.")
    return nlp
