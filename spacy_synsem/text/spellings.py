"""The spellings of a word that folding alone does not join, such as 计划 and 計畫. For the dictionary only."""

from collections import defaultdict
from functools import cache

import ahocorasick

from .folding import Folding, read_table

_MOST_SPELLINGS = 64


def fold_variants(text: str) -> str:
    """Fold as the networks do, and regional forms of characters too. Folding the result again changes nothing."""
    return _folding()(text)


def spellings(word: str) -> list[str]:
    """All that `fold_variants` can make of the word in either script. They are as long as the word."""
    found, phrases = [fold_variants(word)], _phrases()
    for spelling in found:  # it grows, since a word may hold several phrases
        for last, others in phrases.iter(spelling):
            for other in others:
                new = spelling[: last + 1 - len(other)] + other + spelling[last + 1 :]
                if new not in found and len(found) < _MOST_SPELLINGS:
                    found.append(new)
    return found


@cache
def _folding() -> Folding:
    variants = dict(read_table("variants.tsv"))
    table = {source: variants.get(target, target) for source, target in read_table("folding.tsv")}
    return Folding({ord(source): ord(target) for source, target in (variants | table).items()})


@cache
def _phrases() -> ahocorasick.Automaton:
    others = defaultdict(list)
    for first, second in read_table("phrases.tsv"):
        others[first].append(second)
        others[second].append(first)
    automaton = ahocorasick.Automaton()
    for phrase, own in others.items():
        automaton.add_word(phrase, own)
    automaton.make_automaton()
    return automaton
