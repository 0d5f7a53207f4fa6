"""Train word2vec vectors of words and characters on the raw text, for `spacy train --paths.vectors`."""

import argparse
import random
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import spacy
from gensim.models import Word2Vec
from spacy.language import Language
from spacy.vectors import Vectors

from spacy_synsem.text.folding import fold

from ..sampling import sample_raw_text
from .simplifying import simplified

_LONGEST = 4  # the encoder looks up no longer n-gram
_LEAST_COUNT = 3


def token_lists(segmenter: Language, texts: Iterable[str]) -> list[list[str]]:
    """Each sentence as words and again as characters, so that both get vectors in one space."""
    lists = []
    for text in texts:
        words = [fold(token.text) for token in segmenter.make_doc(simplified(text)) if not token.is_space]
        lists += [list(map(sys.intern, own)) for own in (words, "".join(words))]
    random.Random(0).shuffle(lists)  # the sources come in turns, and the last would count most
    return lists


def train_vectors(lists: Sequence[Sequence[str]], width: int) -> Language:
    """Skip-gram, with gensim's other defaults. One worker makes it repeatable."""
    trained = Word2Vec(lists, vector_size=width, sg=1, min_count=_LEAST_COUNT, workers=1, seed=0).wv
    words, nlp = [word for word in trained.index_to_key if len(word) <= _LONGEST], spacy.blank("zh")
    keys = [nlp.vocab.strings.add(word) for word in words]
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=trained[words], keys=keys, name="zh_word2vec.vectors")
    return nlp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", type=Path, help="the folder of raw text")
    parser.add_argument("output", type=Path, help="gets a folder for each width")
    parser.add_argument("--segmenter", required=True, help="the pipeline whose tokenizer cuts the text into words")
    parser.add_argument("--held-out", type=Path, nargs="+", required=True, help="corpora or folders to keep out")
    parser.add_argument("--widths", type=int, nargs="+", default=[200])
    options = parser.parse_args()
    excerpts = sample_raw_text(options.raw, options.held_out)
    lists = token_lists(spacy.load(options.segmenter), (excerpt.text for excerpt in excerpts))
    options.output.mkdir(parents=True, exist_ok=True)
    for width in options.widths:
        (nlp := train_vectors(lists, width)).to_disk(folder := options.output / str(width))
        print(f"Wrote {len(nlp.vocab.vectors):,} vectors from {len(lists) // 2:,} sentences to {folder}", flush=True)


if __name__ == "__main__":
    main()
