"""Train spaCy's stock tagger and parser, with a spacy-pkuseg segmenter, on our gold data in simplified script."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import spacy
import spacy_pkuseg
from opencc import OpenCC
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import Doc

from spacy_synsem.corpus.docbin import write_docs
from spacy_synsem.evaluation.pairing import count_by_text, read_gold
from spacy_synsem.evaluation.scoring import named_scores

_QUOTES = str.maketrans("「」『』", "“”‘’")


def simplified(docs: list[Doc]) -> list[Doc]:
    converter, columns = OpenCC("tw2s"), ["POS", "TAG", "HEAD", "DEP"]
    return [
        Doc(
            doc.vocab,
            words=[converter.convert(token.text).translate(_QUOTES) for token in doc],
            spaces=[bool(token.whitespace_) for token in doc],
        ).from_array(columns, doc.to_array(columns))
        for doc in docs
    ]


def train_segmenter(corpora: dict[str, list[Doc]], folder: Path, passes: int) -> Path:
    for split, docs in corpora.items():
        lines = (" ".join(token.text for token in doc) + "\n" for doc in docs)
        (folder / f"{split}.txt").write_text("".join(lines), encoding="utf-8")
    spacy_pkuseg.train(str(folder / "train.txt"), str(folder / "dev.txt"), str(folder / "pkuseg"), train_iter=passes)
    return folder / "pkuseg"


@spacy.registry.callbacks("without_pkuseg_word_list")
def without_word_list() -> Callable[[Any], None]:
    """pkuseg joins words by a list of its own, which follows another standard."""
    return lambda nlp: setattr(nlp.tokenizer.pkuseg_seg.postprocesser, "do_process", False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("train", "dev", "test", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--segmenter-passes", type=int, default=10)
    parser.add_argument("--steps", type=int, default=1500)
    options = parser.parse_args()
    # Several sentences to a Doc, since the stock parser also has to learn where sentences end.
    corpora = {"train": simplified(read_gold(options.train, 5)), "dev": read_gold(options.dev, 5)}
    for split, docs in corpora.items():
        write_docs(docs, options.output / f"{split}.spacy")
    segmenter = options.output / "pkuseg"
    if not (segmenter / "weights.npz").exists():
        by_sentence = {split: [s.as_doc() for doc in docs for s in doc.sents] for split, docs in corpora.items()}
        train_segmenter(by_sentence, options.output, options.segmenter_passes)
    config = init_config(lang="zh", pipeline=["tagger", "morphologizer", "parser"], optimize="efficiency")
    config["nlp"]["tokenizer"]["segmenter"] = "pkuseg"
    config["initialize"]["tokenizer"] = {"pkuseg_model": str(segmenter), "pkuseg_user_dict": os.devnull}
    config["initialize"]["after_init"] = {"@callbacks": "without_pkuseg_word_list"}
    config["paths"].update({split: str(options.output / f"{split}.spacy") for split in corpora})
    config["training"].update(max_steps=options.steps, eval_frequency=options.steps // 4)
    config.to_disk(options.output / "stock.cfg")
    train(options.output / "stock.cfg", options.output)
    nlp = spacy.load(options.output / "model-best")
    print(named_scores(count_by_text(nlp, read_gold(options.test, 10)).sum(0)))


if __name__ == "__main__":
    main()
