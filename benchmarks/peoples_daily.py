"""Split People's Daily, January 1998, and train and score spacy-pkuseg on that split."""

import argparse
import random
from pathlib import Path

from spacy.vocab import Vocab

from spacy_synsem.corpus.files import read_lines
from spacy_synsem.corpus.readers import read_corpus

from .stock_peer import train_segmenter

FINE_TUNING_SENTENCES = 300


def write_split(corpus: Path, folder: Path) -> None:
    """The last 10% of the paragraphs are the later test, the 5% before dev, and each 20th of the rest mixed."""
    lines = [line for _, line in read_lines(corpus) if line.strip()]
    dev_start, test_start = len(lines) * 85 // 100, len(lines) * 90 // 100
    parts = {
        "train": [line for number, line in enumerate(lines[:dev_start]) if number % 20],
        "mixed": lines[:dev_start:20],
        "dev": lines[dev_start:test_start],
        "later": lines[test_start:],
    }
    sentences = [line for line in parts["train"] if line.count("。") == 1 and line.rstrip().endswith("。/w")]
    parts["sample"] = random.Random(0).sample(sentences, FINE_TUNING_SENTENCES)
    folder.mkdir(parents=True, exist_ok=True)
    for name, own in parts.items():
        (folder / f"{name}.pku").write_text("".join(own), encoding="utf-8")


def run_pkuseg(folder: Path, passes: int) -> None:
    """Its own word lists are off, since they come from more data than the split."""
    import spacy_pkuseg

    corpora = {name: read_corpus([folder / f"{name}.pku"], Vocab(), "pku") for name in ("train", "dev")}
    segmenter = spacy_pkuseg.pkuseg(str(train_segmenter(corpora, folder, passes)), user_dict=None)
    for name in ("mixed", "later"):
        texts = (doc.text for doc in read_corpus([folder / f"{name}.pku"], Vocab(), "pku"))
        lines = (" ".join(segmenter.cut(text)) + "\n" for text in texts)
        (folder / f"pkuseg-{name}.txt").write_text("".join(lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="199801.txt")
    parser.add_argument("output", type=Path)
    parser.add_argument("--pkuseg-passes", type=int, default=20, help="0 only writes the split")
    options = parser.parse_args()
    write_split(options.corpus, options.output)
    if options.pkuseg_passes:
        run_pkuseg(options.output, options.pkuseg_passes)


if __name__ == "__main__":
    main()
