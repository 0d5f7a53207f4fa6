"""Score a trained pipeline, and build its wheel with its model card and licence."""

import argparse
import shutil
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.cli.package import package

from spacy_synsem.corpus.evaluation import count_by_text, read_gold
from spacy_synsem.corpus.scoring import named_scores

_FINE_TUNING_RATE = 0.0005


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", type=Path)
    parser.add_argument("card", type=Path, help="Markdown with {scores} and {credit} in it")
    parser.add_argument("test", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--name", required=True, help="without the language")
    parser.add_argument("--gpu-id", type=int, default=-1)
    options = parser.parse_args()
    if options.gpu_id >= 0:
        spacy.require_gpu(options.gpu_id)
    # The networks keep their own tables, so the training words need not ship.
    nlp = spacy.load(options.pipeline, exclude=["vocab"])
    card = options.card.read_text(encoding="utf-8")
    uses_transformer = "Transformer" in nlp.config["components"]["synsem_encoder"]["model"]["@architectures"]
    nlp.meta.update(
        name=options.name,
        version=version("spacy-synsem"),
        description=" ".join(card.split("\n\n")[1].split()),
        author="The spacy-synsem authors",
        license="CC BY-SA 4.0",
        # Left to itself, spaCy would pin the library to one minor version.
        requirements=[f"spacy-synsem{'[trf]' * uses_transformer}>={version('spacy-synsem')}"],
    )
    nlp.config["paths"].update(train=None, dev=None)
    nlp.config["training"]["optimizer"]["learn_rate"] = _FINE_TUNING_RATE
    with TemporaryDirectory() as name:
        folder = Path(name)
        nlp.to_disk(folder)
        scores = named_scores(count_by_text(nlp, read_gold(options.test, per_text=10)).sum(0))
        nlp.meta["performance"] = {metric: round(score, 4) for metric, score in scores.items() if score is not None}
        nlp.to_disk(folder, exclude=["vocab", *nlp.component_names])
        credit = options.card.with_name("credit.md").read_text(encoding="utf-8").strip()
        card = card.format(scores=_table(nlp.meta["performance"]), credit=credit)
        (folder / "README.md").write_text(card, encoding="utf-8")
        shutil.copy(options.card.with_name("LICENSE"), folder)
        options.output.mkdir(parents=True, exist_ok=True)
        package(folder, options.output, create_sdist=False, create_wheel=True, force=True, silent=False)
    print(_table(nlp.meta["performance"]))


def _table(scores: dict[str, float]) -> str:
    names = {"sents_f": "Sentences", "words_f": "Words"}
    header = [names.get(metric, metric.removesuffix("_f").upper()) for metric in scores]
    rows = (header, ["---"] * len(scores), [f"{100 * score:.2f}" for score in scores.values()])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    main()
