"""Continue a trained pipeline on a small corpus, and build its wheel."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..corpus.files import list_files, read_lines
from .building import add_building_arguments, deliver, read_parts, score
from .corpora import positive


def add_arguments(parser: ArgumentParser) -> None:
    add_building_arguments(parser)
    parser.add_argument("--pipeline", "-p", default="zh_synsem", help="the one to continue from (zh_synsem)")
    parser.add_argument(
        "--rehearse", type=Path, nargs="+", default=[], metavar="TEXT", help="plain text to stay good on"
    )
    parser.add_argument("--epochs", type=positive, default=8, help="passes over the corpus (8)")


def run(options: Namespace) -> None:
    parts = read_parts(options)
    files = [file for path in options.rehearse for file in list_files(path)]
    rehearsal = [line.strip() for file in files for _, line in read_lines(file, options.encoding) if line.strip()]
    if options.rehearse and not rehearsal:
        raise ValueError(f"{options.rehearse[0]} holds no text.")

    from ..language.loading import load_pipeline
    from ..training.finetuning import finetune

    base = load_pipeline(options.pipeline, gpu_id=options.gpu_id)
    nlp = finetune(options.pipeline, parts["train"], rehearsal, epochs=options.epochs, gpu=options.gpu_id)
    before, after = (score(own, parts["test"], parts["train"]) if parts["test"] else None for own in (base, nlp))
    nlp.meta["description"] = f"Fine-tuned from {base.lang}_{base.meta['name']} {base.meta['version']}."
    # The weights stay under the licence of the base, whose model card has the credit that it asks for.
    found = {"LICENSE": "LICENSE", "LICENSES_SOURCES": "README.md"}.items()
    paths = {name: base.path / own for name, own in found if base.path and (base.path / own).is_file()}
    deliver(nlp, options, after, {name: path.read_text(encoding="utf-8") for name, path in paths.items()})
    if before and after:
        print(f"Before: {before.describe()}\nAfter:  {after.describe()}")
