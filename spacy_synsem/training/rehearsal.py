"""Text on which fine-tuning goes over what the pipeline knew before."""

import lzma
import random
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..pipeline.encoder import Encoder
from ..search.ngrams import CODE_POINTS

_FILE = "rehearsal.txt.xz"
_INVENTED_LENGTH = 30


def store_rehearsal(encoder: Encoder, texts: Iterable[str]) -> None:
    """Save these texts with the pipeline, as the default."""
    encoder.network.files[_FILE] = lzma.compress("\n".join(texts).encode())


def analyse_rehearsal(nlp: Language, encoder: Encoder, texts: Sequence[str], characters: int) -> list[Doc]:
    """About so many characters, a sentence to a Doc: of these texts, else of the stored ones, else of invented ones."""
    if not texts and _FILE in encoder.network.files:
        texts = lzma.decompress(encoder.network.files[_FILE]).decode().splitlines()
    docs: list[Doc] = []
    source: Iterable[str] = random.sample(texts, len(texts)) if texts else invent_texts(encoder)
    for sentence in (sentence for doc in nlp.pipe(source) for sentence in doc.sents):
        docs.append(sentence.doc if len(sentence) == len(sentence.doc) else sentence.as_doc())
        if (characters := characters - len(sentence.text)) <= 0:
            break
    return docs


def invent_texts(encoder: Encoder) -> Iterator[str]:
    """Random walks over the bigrams that the encoder knows: nonsense, but made of its own words."""
    if (keys := encoder.network.weights().get("bigrams.keys")) is None:
        return
    first, second = np.divmod(keys[1:], CODE_POINTS)
    # The table has no counts, but a common character has many partners.
    weights = np.bincount(first, minlength=CODE_POINTS) ** 0.5 + 1
    while len(first):
        codes = [0]  # the edge of a sentence
        for _ in range(_INVENTED_LENGTH):
            following = second[slice(*first.searchsorted([codes[-1], codes[-1] + 1]))]
            codes += random.choices(following, weights[following].tolist()) if len(following) else [0]
        yield "".join(map(chr, filter(None, codes))) + "。"
