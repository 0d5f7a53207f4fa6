"""Store in a training corpus the arcs, constituents and roles that the tagger trains on."""

from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path

from ..knowledge.facts import KINDS
from .guard import DOCBIN, check_output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a .spacy file, or a folder of them")
    parser.add_argument("--output", "-o", type=Path, required=True, help="the .spacy file to write")
    parser.add_argument(
        "--source", default="draft", help="draft (the default), none, pipeline:NAME, ltp:FOLDER or file:PATH"
    )
    for kind in KINDS:
        parser.add_argument(f"--{kind}", metavar="SOURCE", help=f"another source for the {kind}")
    parser.add_argument("--config", type=Path, help="trains the parsers that draft, such as configs/draft.cfg")
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--set", nargs=REMAINDER, default=[], help="overrides for that config, as for spacy train")


def run(options: Namespace) -> None:
    names = {kind: getattr(options, kind) or options.source for kind in KINDS}
    stored = [Path(name.removeprefix("file:")) for name in names.values() if name.startswith("file:")]
    check_output(options.output, DOCBIN, [options.corpus, options.config, *stored])

    from spacy.cli._util import parse_config_overrides
    from spacy.vocab import Vocab

    from ..corpus.docbin import read_docs, write_docs
    from ..sources.registry import DRAFT, Sources
    from ..training.annotating import add_drafts, add_facts

    drafted = [kind for kind in KINDS if names[kind] == DRAFT]
    if drafted and not options.config:
        raise ValueError("Drafting trains parsers, so it needs --config, such as configs/draft.cfg.")
    docs = list(read_docs(options.corpus, Vocab()))
    add_facts(docs, Sources(**{kind: name for kind, name in names.items() if name != DRAFT}))
    if drafted:
        add_drafts(docs, drafted, options.config, parse_config_overrides(options.set), options.gpu_id)
    print(f"Wrote {write_docs(docs, options.output):,} Docs to {options.output}")
