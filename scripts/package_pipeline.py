"""Score a trained pipeline, and build its wheel with its model card and licence."""

import argparse
from importlib.metadata import version
from pathlib import Path

from spacy.language import Language

from spacy_synsem.backends.transformer import TransformerNetwork
from spacy_synsem.evaluation.pairing import pair_with_pipeline, read_gold
from spacy_synsem.evaluation.report import Report
from spacy_synsem.evaluation.scoring import METRICS
from spacy_synsem.language.loading import load_pipeline
from spacy_synsem.pipeline.encoder import Encoder
from spacy_synsem.pipeline.listener import Listener
from spacy_synsem.training.packaging import build_package, describe
from spacy_synsem.training.rehearsal import store_rehearsal

from .assets import credit_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", type=Path)
    parser.add_argument("card", type=Path, help="Markdown with {scores}, {credit} and perhaps {sources} in it")
    parser.add_argument("test", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--name", required=True, help="without the language")
    parser.add_argument("--rehearsal", type=Path, help="text to carry for fine-tuning, a sentence to a line")
    parser.add_argument("--gpu-id", type=int, default=-1)
    options = parser.parse_args()
    nlp = load_pipeline(options.pipeline, gpu_id=options.gpu_id)
    if "synsem_conventions" in nlp.component_names:  # the scores are against GSD's own analysis
        nlp.remove_pipe("synsem_conventions")
    card = options.card.read_text(encoding="utf-8")
    encoder = next(own for _, own in nlp.pipeline if isinstance(own, Encoder))
    if isinstance(encoder.network, TransformerNetwork):
        _round_weights(nlp, encoder.network)
    if options.rehearsal:
        store_rehearsal(encoder, options.rehearsal.read_text(encoding="utf-8").splitlines())
    report = Report.of(pair_with_pipeline(nlp, read_gold(options.test, per_text=10))).to_json()
    scores = {metric: report[metric] for metric in (*METRICS, "ents_f")}
    nlp.add_pipe("synsem_conventions")
    describe(nlp, options.name, version("spacy-synsem"), scores)
    nlp.meta.update(
        description=" ".join(card.split("\n\n")[1].split()), author="The spacy-synsem authors", license="CC BY-SA 4.0"
    )
    credit = options.card.with_name("credit.md").read_text(encoding="utf-8").strip()
    sources = credit_table(["lists", "raw"])
    documents = {
        "README.md": card.format(scores=_table(nlp.meta["performance"]), credit=credit, sources=sources),
        "LICENSE": options.card.with_name("LICENSE").read_text(encoding="utf-8"),
    }
    build_package(nlp, options.output, documents)
    print(_table(nlp.meta["performance"]))


def _round_weights(nlp: Language, transformer: TransformerNetwork) -> None:
    """Adapters and heads in half precision fit in the repository."""
    transformer.round_weights(transformer.adapter_names())
    for network in (own.network for _, own in nlp.pipeline if isinstance(own, Listener)):
        network.round_weights(network.weights())


def _table(scores: dict[str, float]) -> str:
    names = {"sents_f": "Sentences", "words_f": "Words", "ents_f": "Entities"}
    header = [names.get(metric, metric.removesuffix("_f").upper()) for metric in scores]
    rows = (header, ["---"] * len(scores), [f"{100 * score:.2f}" for score in scores.values()])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


if __name__ == "__main__":
    main()
