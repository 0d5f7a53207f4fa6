"""Swaps one word of a sentence so that a common word seems to lie across a boundary: 将/前往/北京 gives 将/来/北京.

Raw text has few such ambiguities, so a student would learn to take the common word wherever it finds it.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import regex

from spacy_synsem.text.folding import fold

from .word_lists import cedict_entries, read_word_list
from .word_rows import Word

_LEAST_COUNT = 10  # of a common word
_OPEN_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
_XPOS_BY_JIEBA_TAG = {"n": "NN", "v": "VV"}
_HAN = regex.compile(r"\p{Han}+")
_LEFT, _RIGHT = -1, 1


class AmbiguityMaker:
    """A new word has the old one's tags and relation, and the corpus has it next to the old one's other neighbour.

    A word of two characters may also give way to one of `listed`, which are (word, XPOS), if the corpus lacks that.
    """

    def __init__(self, sentences: Iterable[Sequence[Word]], listed: Iterable[tuple[str, str]]) -> None:
        counts: Counter[str] = Counter()
        # By the side of the ambiguity and the context; then by the word's character on that side.
        self._words: dict[tuple[int | str, ...], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for words in sentences:
            counts.update(texts := [fold(word.text) for word in words])
            for number, side in _places(words):
                self._add(texts[number], side, _context(words[number], texts[number - side]))
        for text, xpos in listed:
            if text not in counts:
                self._add(text, _LEFT, (xpos,))
                self._add(text, _RIGHT, (xpos,))
        self._common = {text: count for text, count in counts.items() if len(text) == 2 and count >= _LEAST_COUNT}
        self._completions: dict[tuple[int, str], set[str]] = defaultdict(set)
        for text in self._common:
            self._completions[_LEFT, text[0]].add(text[1])
            self._completions[_RIGHT, text[1]].add(text[0])
        self._made: Counter[str] = Counter()

    def __call__(self, words: Sequence[Word], chance: random.Random) -> list[Word]:
        """Of the common words that could lie across, it takes the one made least often for its frequency."""
        if not (options := sorted(self._options(words))):
            return list(words)
        chance.shuffle(options)
        across, number, pool = min(options, key=lambda own: (1 + self._made[own[0]]) ** 2 / self._common[own[0]])
        self._made[across] += 1
        return [*words[:number], words[number]._replace(text=chance.choice(pool)), *words[number + 1 :]]

    def _add(self, text: str, side: int, context: tuple[str, ...]) -> None:
        self._words[side, *context][text[0 if side == _LEFT else -1]].append(text)

    def _options(self, words: Sequence[Word]) -> Iterator[tuple[str, int, list[str]]]:
        """The common word, the number of the word to swap, and the words that would do."""
        texts = [fold(word.text) for word in words]
        for number, side in _places(words):
            word, edge = words[number], texts[number + side][-1 if side == _LEFT else 0]
            contexts = [_context(word, texts[number - side])]
            if len(word.text) == 2:
                contexts.append((word.xpos,))
            for context in contexts:
                by_character = self._words.get((side, *context), {})
                for character in self._completions[side, edge] & by_character.keys():
                    yield edge + character if side == _LEFT else character + edge, number, by_character[character]


def listed_words(folder: Path) -> list[tuple[str, str]]:
    """Nouns and verbs of two characters. CC-CEDICT has to agree, since jieba lists phrases and mistags rare words."""
    glosses = cedict_entries()
    return [
        (word, _XPOS_BY_JIEBA_TAG[tag])
        for word, _, tag in read_word_list(folder / "jieba.txt")
        if len(word) == 2
        and tag in _XPOS_BY_JIEBA_TAG
        and word in glosses
        and ("/to " in glosses[word]) == (tag == "v")
    ]


def _places(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    """The words that can be swapped, each with either side."""
    for number, word in enumerate(words[1:-1], 1):
        if word.upos in _OPEN_CLASSES and word.entity in ("O", "") and _HAN.fullmatch(word.text):
            yield from ((number, _LEFT), (number, _RIGHT))


def _context(word: Word, neighbour: str) -> tuple[str, ...]:
    return word.upos, word.xpos, word.relation, neighbour
