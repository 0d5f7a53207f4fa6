import sys
from itertools import pairwise

import pytest
import regex

from spacy_synsem.text.atoms import find_atoms, is_filler
from spacy_synsem.text.folding import fold
from spacy_synsem.text.sentences import LONGEST_PIECE, sentence_starts

from .helpers import random_texts


def atoms(text):
    return [
        text[start:end]
        for start, end in pairwise([*(at for at, kind in enumerate(find_atoms([text])) if kind), len(text)])
    ]


def sentences(text):
    starts = sentence_starts(text, find_atoms([text]))
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


@pytest.mark.parametrize(
    "atom",
    [
        *("Niacinamide", "café", "ha\u030co", "Москва", "iPhone15", "Wi-Fi", "it's", "C++", "U.S.", "Node.js", "a_b"),
        *("12.75", "１２．５", "1,234,567", "8:30", "3.5%", "1/3", "2024-01-31", "192.168.0.1", "1e-5"),
        *("https://example.com/a_(b)?c=1&d=%20#e", "www.example.cn", "example.com/a", "http://a.cn/wiki/北京/x"),
        *("li.lei+news@mail.example.com", "👨‍👩‍👧‍👦", "👍🏽", "🇨🇳", "1️⃣", "❤️", "김치", "葛\U000e0100", "……", "——"),
    ],
)
def test_stays_whole(atom):
    assert atoms(f"请看{atom}，再看{atom}好吗") == ["请", "看", atom, "，", "再", "看", atom, "好", "吗"]


@pytest.mark.parametrize(
    "parts",
    ["https://example.com/a|.", "(|https://example.com|)", "1|,|2|,|3", "2|-|3", "😍|😍", "Hi|.|Bye", "7| |2.5"],
)
def test_comes_apart(parts):
    assert atoms(parts.replace("|", "")) == parts.split("|")


def test_atoms_cover_the_text_and_cut_clusters_only_at_fillers():
    for text in random_texts(500):
        parts = atoms(text)
        assert "".join(parts) == text
        for before, after in pairwise(parts):
            assert is_filler(before) or not regex.match(r"\p{Mn}", after)
        assert all(part.isspace() or part.split() == [part] for part in parts)


@pytest.mark.parametrize(
    "parts",
    [
        "下雨了。|带伞了吗？|快走！",
        "真的吗？！|太好了!!|走吧?",
        "他说：“走吧。”|我们就走了。",
        "他说：「走吧。」|「好。」",
        '他说:"走吧."|我们就走了.',
        "“走吧！”他说。|我们就走了。",
        "他喊着“加油！”冲了出去。",
        "“走吧！”，他大喊。",
        "我读了《你好！世界》和（真的吗？）别的书。",
        "天渐渐黑了……|我们回家吧。",
        "我……我不知道。",
        "有苹果、香蕉和梨……都很新鲜。",
        "气温是3.5度。|见example.com/a?b=1的说明。",
        "今天下雨.|我不去了.",
        "It works. |It is fast.",
        "Dr. Li和J. K. Rowling来了。",
        "1.先关电源。|2.再开后盖。",
        "約翰．史密斯來了。",
        "标题\r\n\r\n|第一行\n  |第二行",
        "\n\u3000开头。\u3000|结尾。\n",
        "太棒了！😍|明天见。",
        "他说：“下雨了。|别去了。”|我同意。",
    ],
)
def test_sentence_breaks(parts):
    assert sentences(parts.replace("|", "")) == parts.split("|")


@pytest.mark.parametrize("unit", ["我们去看书", "我们去看书，", "word ", "（", "“", "a.", "1"])
def test_endless_text_comes_in_bounded_pieces(unit):
    text = f"{unit}看" * 2000
    pieces = sentences(text)
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= LONGEST_PIECE + len(unit)


def test_a_long_sentence_is_cut_at_a_comma():
    assert all(piece.endswith("，") for piece in sentences("我们今天去看书，" * 100))


def test_folding_joins_scripts_widths_and_cases():
    assert fold("他說「ＯＫ」,看著書") == fold("他说“ok”，看着书")


def test_folding_keeps_offsets_and_white_space_is_pythons():
    characters = [chr(code) for code in range(0, sys.maxunicode, 7) if not 0xD800 <= code < 0xE000]
    assert len(fold("".join(characters[:12_000]))) == 12_000
    spaces = [chr(code) for code in range(0x3001) if chr(code).isspace()]
    assert atoms("".join(spaces)) == ["".join(spaces)]
