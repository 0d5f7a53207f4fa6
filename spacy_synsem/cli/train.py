"""Train a new pipeline on an annotated corpus, and build its wheel."""

from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path

from .building import add_building_arguments, deliver, read_parts, score
from .corpora import positive

_HELD_OUT_EVERY = 10


def add_arguments(parser: ArgumentParser) -> None:
    add_building_arguments(parser)
    parser.add_argument("--dev", type=Path, nargs="+", metavar="CORPUS", help="picks the best step (a tenth of CORPUS)")
    parser.add_argument("--steps", type=positive, help="how long to train (20 epochs, within 200 to 20,000 steps)")
    parser.add_argument("--config", type=Path, help="another config than the small pipeline's, such as configs/trf.cfg")
    parser.add_argument("--set", nargs=REMAINDER, default=[], help="overrides for the config, as for spacy train")


def run(options: Namespace) -> None:
    parts = read_parts(options, dev=options.dev)

    from spacy.cli._util import parse_config_overrides

    from ..training.from_scratch import train_pipeline

    docs, dev = parts["train"], parts["dev"]
    if not dev:
        docs, dev = [doc for number, doc in enumerate(docs) if number % _HELD_OUT_EVERY], docs[::_HELD_OUT_EVERY]
    if not docs:
        raise ValueError("One sentence is too few to train on and hold some out. Add more, or name --dev.")
    overrides = parse_config_overrides(options.set)
    nlp = train_pipeline(
        docs,
        dev,
        options.output,
        config_path=options.config,
        steps=options.steps,
        overrides=overrides,
        gpu=options.gpu_id,
    )
    report = score(nlp, parts["test"] or dev, docs)
    deliver(nlp, options, report, {})
    print(f"{'Test' if parts['test'] else 'Dev'}: {report.describe()}")
