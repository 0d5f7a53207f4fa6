import subprocess
import sys
from itertools import pairwise

import pytest
import regex

from spacy_synsem.text.atoms import CHARACTER, find_atoms, is_filler
from spacy_synsem.text.folding import DEFAULT, Folding, fold, fold_codes

from .helpers import random_texts


def atoms(text):
    return [
        text[start:end]
        for start, end in pairwise([*(at for at, kind in enumerate(find_atoms([text])) if kind), len(text)])
    ]


@pytest.mark.parametrize(
    "atom",
    [
        *("Niacinamide", "café", "ha\u030co", "Москва", "iPhone15", "Wi-Fi", "it's", "C++", "U.S.", "Node.js", "a_b"),
        *("12.75", "１２．５", "1,234,567", "8:30", "3.5%", "1/3", "2024-01-31", "192.168.0.1", "1e-5"),
        *("https://example.com/a_(b)?c=1&d=%20#e", "www.example.cn", "example.com/a", "http://a.cn/wiki/北京/x"),
        *("li.lei+news@mail.example.com", "👨‍👩‍👧‍👦", "👍🏽", "🇨🇳", "1️⃣", "❤️", "김치", "葛\U000e0100", "……", "——"),
        *(".NET", ".gitignore", ".env.local", ".JPG", "README.MD", "Notepad++", "g++", "C++17", "Objective-C++", "F#"),
        *("../data", "../../a/b.txt", "./build.sh", "~/.bashrc", "/etc/app/config.yaml", "C:\\Users\\li", "..\\lib"),
        *("8：30", "08：05：59", "２２：４５", "3：1", "16∶9"),
        *("壹万贰仟伍佰", "參萬陸仟", "叁拾", "壹佰零伍", "玖仟捌佰柒拾陆万", "壹亿零叁佰万", "贰零贰肆", "八百零六"),
    ],
)
def test_stays_whole(atom):
    assert atoms(f"请看{atom}，再看{atom}好吗") == ["请", "看", atom, "，", "再", "看", atom, "好", "吗"]


@pytest.mark.parametrize(
    "parts",
    [
        "https://example.com/a|.",
        "(|https://example.com|)",
        "1|,|2|,|3",
        "2|-|3",
        "😍|😍",
        "Hi|.|Bye",
        "7| |2.5",
        "方|案|1|：|30|元",
        "2019|：|100",
        "共|3|：|45%",
        "好|了|.|Tom",
        "好|了|.|iPhone",
        "看|./a.sh|.",
        "<|/|p|>",
        "$|5",
        "苹|果|/|Apple|/|iOS",
        "队|伍|万|岁",
        "大|陆|万|科",
        "大|陆|伍万|元",
        "收|拾|元|宝",
        "参|股",
        "伍|角|叁|分",
        "陆拾|元",
        "三|点|五|十|分",
        "八|点|零|五|分",
        "七|点|一|起|走",
        "一|点|一|滴",
        "三十六点八|度",
        "零点七五",
        "十二点六|亿",
    ],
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


def test_folding_joins_scripts_widths_and_cases():
    assert fold("他說「ＯＫ」,看著書") == fold("他说“ok”，看着书")


def test_folding_turns_radicals_into_characters():
    assert fold("⽂件⻋辆⻚⾯居⺠⻄⻑⼾") == "文件车辆页面居民西长户"
    assert set(find_atoms(["⽂件⻋辆"])) == {CHARACTER}


def test_a_folding_survives_saving_and_its_two_forms_agree():
    text = "".join(random_texts(50)) + "學\U0010ffff\ud800"
    saved = Folding.from_arrays(DEFAULT.to_arrays())
    assert "".join(map(chr, saved.codes(text))) == fold(text) == "".join(map(fold, text))
    assert fold_codes(text).dtype == "int32" and Folding({})(text) == text


def test_the_text_layer_imports_no_large_library():
    code = "import sys, spacy_synsem.text.constraints; assert not {'spacy', 'torch', 'opencc'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_folding_keeps_offsets_and_white_space_is_pythons():
    characters = [chr(code) for code in range(0, sys.maxunicode, 7) if not 0xD800 <= code < 0xE000]
    assert len(fold("".join(characters[:12_000]))) == 12_000
    spaces = [chr(code) for code in range(0x3001) if chr(code).isspace()]
    assert atoms("".join(spaces)) == ["".join(spaces)]
