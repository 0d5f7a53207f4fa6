"""The examples in the tables of docs/labels.md are what the shipped pipeline gives."""

import re

import pytest

from .helpers import ROOT

PAGE = (ROOT / "docs" / "labels.md").read_text(encoding="utf-8")


def rows(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    return [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| ")][1:]


def pairs(row, column):
    return zip(row[column].split(", "), row[-1].split(", "), strict=True)


LABELS = [
    *[(f"{row[0]}/{tag}", example) for row in rows("Parts of speech") for tag, example in pairs(row, 1)],
    *[pair for heading in ("Relations", "Features") for row in rows(heading) for pair in pairs(row, 0)],
]


@pytest.mark.parametrize("example", [row[-1] for row in rows("Words")], ids=range(len(rows("Words"))))
def test_words(shipped, example):
    assert [token.text for token in shipped(example.replace("/", ""))] == example.split("/")


@pytest.mark.parametrize(("label", "example"), LABELS, ids=[label for label, _ in LABELS])
def test_the_bold_word_has_its_label(shipped, label, example):
    before, word, _ = re.split(r"\*\*", example)
    doc = shipped(example.replace("**", ""))
    found = [(f"{t.pos_}/{t.tag_}", t.dep_, *t.morph) for t in doc if (t.idx, t.text) == (len(before), word)]
    assert found and label in found[0]
