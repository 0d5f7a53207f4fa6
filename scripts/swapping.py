"""Swaps a sentence's names, places and numbers for others, so that a student learns them from context.

Each word is swapped for one of the same length and part of speech, so the analysis stays right.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy_synsem.text.folding import fold

from .word_lists import read_word_list
from .word_rows import Word

# The hundred commonest, which cover most people. The lists' own first characters include 小, 老 and 阿.
SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈"
    "姚卢姜崔钟谭陆汪范金石廖贾夏韦傅方白邹孟熊秦邱江尹薛阎段雷侯龙史陶黎贺顾毛郝龚邵万钱严赖武戴莫孔向汤"
)
_UNITS = ("省", "市", "县", "镇")
_LEAST_FREQUENCY = 3  # rarer entries of jieba's are often mistagged
_HAN = re.compile("[\u4e00-\u9fff]+")
_LAST_DIGIT = re.compile(r"[1-9](?![\d.,:])")
# 一, 二 and 两 are left alone: they have other uses, and do not stand in for each other.
_NUMERALS = "三四五六七八九"


class Swapper:
    def __init__(self, *, names: Iterable[str], foreign_names: Iterable[str], places: Iterable[str]) -> None:
        """`names` are whole Chinese names, and `places` end in their units, as 佛山市 does."""
        self._given_names = _by_length(name[1:] for name in names if name[0] in SURNAMES and 2 <= len(name) <= 3)
        self._foreign_names = _by_length(foreign_names)
        self._places = _by_length(place[:-1] for place in places if place.endswith(_UNITS) and 3 <= len(place) <= 5)

    @classmethod
    def from_lists(cls, folder: Path) -> "Swapper":
        tagged: dict[str, list[str]] = defaultdict(list)
        for word, frequency, tag in read_word_list(folder / "jieba.txt"):
            if frequency >= _LEAST_FREQUENCY:
                tagged[tag].append(word)
        people = [entry.word for entry in read_word_list(folder / "THUOCL_lishimingren.txt")]
        # jieba tags many common words of two characters as names: 金黄, 高明.
        people += [name for name in tagged["nr"] if len(name) == 3]
        foreign_names = [name for name in tagged["nrt"] if not name.endswith(("人", "语", "族", "式"))]
        return cls(names=people, foreign_names=foreign_names, places=tagged["ns"])

    def __call__(self, words: Sequence[Word], chance: random.Random) -> list[Word]:
        swapped = []
        for number, word in enumerate(words):
            if word.upos == "NUM":
                word = word._replace(text=_other_number(word.text, chance))
            elif word.upos == "PROPN" and _HAN.fullmatch(word.text) and (pool := self._pool(words, number, chance)):
                word = word._replace(text=chance.choice(pool))
            swapped.append(word)
        return swapped

    def _pool(self, words: Sequence[Word], number: int, chance: random.Random) -> Sequence[str]:
        word = words[number]
        text, length = fold(word.text), len(word.text)
        if word.entity.endswith("PERSON"):
            is_first = word.entity == "B-PERSON"
            if not is_first and words[number - 1].entity == "B-PERSON" and _is_surname(words[number - 1].text):
                return self._given_names[length]
            if is_first and text[0] in SURNAMES and length <= 3:
                given = chance.choice(self._given_names[length - 1] or [text[1:]])
                return [chance.choice(SURNAMES) + given]
            return self._foreign_names[length] if length > 2 else ()
        # An organisation's name often opens with its town: 武汉/大学.
        if word.entity.endswith("GPE") or (word.entity == "B-ORG" and text in self._places[length]):
            return () if text.endswith((*_UNITS, "国")) else self._places[length]
        return ()


def _is_surname(text: str) -> bool:
    return len(text) == 1 and fold(text) in SURNAMES


def _other_number(text: str, chance: random.Random) -> str:
    """Only the last digit changes, so that a year still looks like one."""
    text = _LAST_DIGIT.sub(lambda _: chance.choice("123456789"), text)
    return "".join(chance.choice(_NUMERALS) if character in _NUMERALS else character for character in text)


def _by_length(words: Iterable[str]) -> dict[int, list[str]]:
    groups: dict[int, list[str]] = defaultdict(list)
    for word in sorted(set(words)):
        if _HAN.fullmatch(word):
            groups[len(word)].append(word)
    return groups
