"""Varies the teacher's sentences, in ways that keep their analyses right."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spacy.tokens import Doc

from .ambiguities import AmbiguityMaker
from .swapping import Swapper
from .word_rows import Word, doc_of, inserted, words_of

# Each mark has its UPOS and XPOS, as near to the treebank's own marks as it can be.
_DASH, _SIGN = ("PUNCT", "HYPH"), ("SYM", "/")
_OPENING, _CLOSING = ("PUNCT", "("), ("PUNCT", ")")
_LINE_OPENERS = [("-", _DASH), ("·", _DASH), ("*", _SIGN), ("#", _SIGN), ("##", _SIGN), (">", _SIGN), ("●", _SIGN)]
_LINE_CLOSERS = [("~", _SIGN), ("😊", _SIGN), ("👍", _SIGN), ("……", ("PUNCT", "..."))]
_PAIRS = [
    (("**", _SIGN), ("**", _SIGN)),
    (("#", _SIGN), ("#", _SIGN)),
    (("`", _SIGN), ("`", _SIGN)),
    (("【", _OPENING), ("】", _CLOSING)),
    (("[", _OPENING), ("]", _CLOSING)),
]
_Mark = tuple[str, tuple[str, str]]


@dataclass(frozen=True)
class Rates:
    """Shares of the sentences. 0 turns a kind of change off."""

    swap: float = 0.0  # copied with other names, places and numbers, if they have any
    drop_stop: float = 0.0  # left without their final stop, as titles and chat are
    markup: float = 0.0  # given a bullet, emphasis or an emoji
    ambiguity: float = 0.0  # copied with a word that makes a boundary ambiguous, if there is one


def augment(docs: Iterable[Doc], swapper: Swapper, maker: AmbiguityMaker, rates: Rates, seed: int) -> Iterator[Doc]:
    """Each Doc, changed or not, and after it any copies."""
    chance = random.Random(seed)
    for doc in docs:
        versions = [original := words_of(doc)]
        for rate, vary in ((rates.swap, swapper), (rates.ambiguity, maker)):
            if chance.random() < rate and (varied := vary(original, chance)) != original:
                versions.append(varied)
        for words in versions:
            if chance.random() < rates.drop_stop:
                words = without_final_stop(words)
            if chance.random() < rates.markup:
                words = with_markup(words, chance)
            yield doc if words is original else doc_of(words, doc.vocab)


def without_final_stop(words: list[Word]) -> list[Word]:
    last = len(words) - 1
    is_stop = words[last].text in ("。", "？", "！", "?", "!") and all(word.head != last for word in words)
    return words[:last] if is_stop else words


def with_markup(words: list[Word], chance: random.Random) -> list[Word]:
    roots = [number for number, word in enumerate(words) if word.head == number]
    stressed = [n for n, word in enumerate(words) if word.upos in ("NOUN", "VERB", "ADJ") and word.entity in ("O", "")]
    place = chance.choice(["start", "end", *["word"] * bool(stressed)])
    if place == "start":
        return _marked(words, 0, chance.choice(_LINE_OPENERS), roots[0], space=True)
    if place == "end":
        return _marked(words, len(words), chance.choice(_LINE_CLOSERS), roots[-1])
    number, (opener, closer) = chance.choice(stressed), chance.choice(_PAIRS)
    return _marked(_marked(words, number + 1, closer, number), number, opener, number)


def _marked(words: list[Word], at: int, mark: _Mark, head: int, *, space: bool = False) -> list[Word]:
    text, (upos, xpos) = mark
    entity = "O" if words[head].entity else ""
    # The tokenizer makes a word of each sign, so ** is two.
    for piece in reversed(text) if upos == "SYM" else [text]:
        words = inserted(words, at, Word(piece, upos, xpos, head, "punct", entity, space))
        head, space = head + (head >= at), False
    return words
