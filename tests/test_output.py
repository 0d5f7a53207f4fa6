"""The output formats, on Docs whose analysis is given."""

import csv
import io
import json

import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_synsem.corpus.records import Origin, Record
from spacy_synsem.output.formats import FORMATS

from .test_conllu import assert_valid, rebuild, table

TEXT = "\n王\n明去了\nNew\nYork。\n好\n\n"


@pytest.fixture
def wrapped():
    rows = [
        ("\n", "SPACE", "", 2, "dep", "O"),
        ("王\n明", "PROPN", "", 2, "nsubj", "B-PERSON"),
        ("去", "VERB", "", 2, "ROOT", "O"),
        ("了", "AUX", "Aspect=Perf", 2, "aux", "O"),
        ("\n", "SPACE", "", 3, "dep", "O"),
        ("New", "PROPN", "", 2, "obj", "B-GPE"),
        ("\n", "SPACE", "", 5, "dep", "I-GPE"),
        ("York", "PROPN", "", 5, "flat", "I-GPE"),
        ("。", "PUNCT", "", 2, "punct", "O"),
        ("\n", "SPACE", "", 8, "dep", "O"),
        ("好", "ADJ", "", 10, "ROOT", "O"),
        ("\n\n", "SPACE", "", 10, "dep", "O"),
    ]
    columns = dict(
        zip(("words", "pos", "morphs", "heads", "deps", "ents"), map(list, zip(*rows, strict=True)), strict=True)
    )
    return Doc(Vocab(), spaces=[False] * len(rows), **columns)


def write(format, doc, origin=None):
    return "".join(FORMATS[format].write([(doc, Record(doc.text, origin))]))


def test_conllu(wrapped, tmp_path):
    output = write("conllu", wrapped)
    assert output == table(r"""
        # sent_id = 1
        # text = 王明去了 New York。
        1 王明 _ PROPN _ _ 2 nsubj _ NE=B-PERSON|OrigForm=\u738B\n\u660E|SpacesBefore=\n|SpaceAfter=No
        2 去 _ VERB _ _ 0 root _ SpaceAfter=No
        3 了 _ AUX _ Aspect=Perf 2 aux _ SpacesAfter=\n
        4 New _ PROPN _ _ 2 obj _ NE=B-GPE|SpacesAfter=\n
        5 York _ PROPN _ _ 4 flat _ NE=I-GPE|SpaceAfter=No
        6 。 _ PUNCT _ _ 2 punct _ SpacesAfter=\n

        # sent_id = 2
        # text = 好
        1 好 _ ADJ _ _ 0 root _ SpacesAfter=\n\n
    """)
    assert rebuild(output) == TEXT
    assert_valid(output, tmp_path)


def test_each_sentence_stays_on_one_line_and_names_its_own(wrapped):
    assert write("words", wrapped, Origin("a", 10)) == "a:11\t王明 去 了 New York 。\na:15\t好\n"
    assert write("tagged", Doc(Vocab(), words=["Smart\nBand"], tags=["NN"])) == "Smart\xa0Band/NN\n"


def test_json_lines(wrapped):
    first, second = json.loads(write("jsonl", wrapped))["sentences"]
    assert first["entities"] == [
        {"text": "王\n明", "start": 1, "end": 4, "label": "PERSON"},
        {"text": "New\nYork", "start": 7, "end": 15, "label": "GPE"},
    ]
    assert [(word["feats"], word["head"]) for word in first["words"][2:5]] == [("Aspect=Perf", 1), ("", 1), ("", 3)]
    assert second["entities"] == [] and "entities" not in write("jsonl", Doc(Vocab(), words=["好"]))


def rows_of(output):
    return list(csv.DictReader(io.StringIO(output.encode().decode("utf-8-sig")), delimiter="\t"))


def test_tsv(wrapped):
    assert [" ".join(row.values()) for row in rows_of(write("tsv", wrapped))[::2]] == [
        "1 1 王明 PROPN   2 nsubj B-PERSON",
        "1 3 了 AUX  Aspect=Perf 2 aux O",
        "1 5 York PROPN   4 flat I-GPE",
        "2 1 好 ADJ   0 ROOT O",
    ]


def test_no_cell_is_a_formula_and_quotes_survive():
    doc = Doc(Vocab(), words=["=1+1", "@a", "-2", "＋", "'=", '"', "a\tb", "'"], tags=["-LRB-"] * 8)
    rows = rows_of(write("tsv", doc, Origin("=a", 1)))
    assert [row["word"] for row in rows] == ["'=1+1", "'@a", "'-2", "'＋", "''=", '"', "a b", "'"]
    assert (rows[0]["sentence"], rows[0]["tag"], rows[0]["head"], rows[0]["entity"]) == ("'=a:1:1", "'-LRB-", "", "")


def test_html_highlights_entities_and_keeps_text_and_labels_as_text(wrapped):
    page = write("html", wrapped)
    assert page.count("<mark") == page.count("<svg") == 2 and "王明" in page and "New York" in page
    labels = {"tags": ["<b>"] * 2, "deps": ["<b>", "ROOT"], "heads": [1, 1], "ents": ["B-<b>", "O"]}
    page = write("html", Doc(Vocab(), words=["<b>", "<b>{0}"], **labels))
    assert "<b>" not in page and page.count("&lt;b&gt;") == 8


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("words", [[], [" \n"]])
def test_a_text_without_words_adds_nothing(format, words):
    assert write(format, Doc(Vocab(), words=words)) == "".join(FORMATS[format].write([]))


def test_search_terms_are_a_line_a_sentence(shipped):
    doc = shipped("北京大学的图书馆。！\n\n艾米丽娜来了")
    lines = ["北京 大学 北京大学 的 图书 馆 图书馆", "艾米 米丽 丽娜 艾米丽娜 来 了"]
    assert write("search", doc).splitlines() == lines and doc._.search_terms == " ".join(lines).split()


def test_json_lines_with_roles_agree_with_the_tokens(shipped):
    doc = shipped("下雨了。  他把窗户\t打开了。")
    sentence = json.loads(write("roles", doc))["sentences"][1]
    (predicate,) = sentence["predicates"]
    (verb,) = [token for token in doc if token.idx == sentence["words"][predicate["word"]]["start"]]
    spans = [{"text": s.text, "start": s.start_char, "end": s.end_char, "label": s.label_} for s in verb._.arguments]
    assert predicate["arguments"] == spans and [span["text"] for span in spans] == ["他", "窗户"]
    with pytest.raises(ValueError, match="tree"):
        write("roles", shipped("他来了。", disable=["seq2action_parser"]))
