"""Reading and choosing the raw text, and the files of the teacher's labels."""

from collections import Counter

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from scripts.held_out import HeldOut, read_sentences
from scripts.label_files import holds_labels, read_labels, write_labels
from scripts.label_text import load_teacher
from scripts.raw_text import RAW_SOURCES, Excerpt
from scripts.sampling import choose_sentences
from scripts.word_rows import words_of

from .toy_assets import RAW_FILES


@pytest.mark.parametrize("source", RAW_SOURCES)
def test_a_reader_gives_the_prose_alone(source, tmp_path):
    content, passages = RAW_FILES[source]
    (tmp_path / "file").write_bytes(content)
    assert list(RAW_SOURCES[source].read(tmp_path / "file")) == passages


def test_held_out_text_is_read_from_rows_and_from_lines(tmp_path):
    files = {
        "a.conllu": "# text = 别的\n1\t我们\t_\n2\t走\t_\n\n1\t好\t_\n",
        "b.iob2": "北 B-LOC\n京 I-LOC\n# O\n1 O\n",
        "c.sdp": "1\t他\t_\n1\t他\t_\n2\t来\t_\n",
        "d.words": "你  说\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert list(read_sentences(tmp_path)) == ["我们走", "好", "北京#1", "他来", "你  说"]


def test_repeats_code_and_text_that_overlaps_the_held_out_text_are_left_out():
    held_out = HeldOut(["這是 一個 相當長的句子，它出現在測試集裡面。", "好的。"])
    passages = {"a": ["开头。这是一个相当长的句子,它出现在别处。", "好的。别的话。", "別的話。", "x = max(y, 0) 或 z"]}
    assert choose_sentences(passages, {"a": "cmrc"}, held_out) == [Excerpt("a", 1, 3, "别的话。")]


def test_sources_are_mixed_by_weight_and_cut_at_their_caps(monkeypatch):
    monkeypatch.setitem(RAW_SOURCES, "cmrc", RAW_SOURCES["cmrc"]._replace(weight=3, cap=120))
    monkeypatch.setitem(RAW_SOURCES, "tico", RAW_SOURCES["tico"]._replace(weight=1))
    texts = [f"第{number:02}号" for number in range(100)]
    chosen = choose_sentences({"a": texts[:50], "b": texts[50:]}, {"a": "cmrc", "b": "tico"}, HeldOut([]))
    assert Counter(excerpt.file for excerpt in chosen[:20]) == {"a": 15, "b": 5}
    assert Counter(excerpt.file for excerpt in chosen) == {"a": 30, "b": 50}


def test_sentences_with_few_new_bigrams_come_last():
    alike = [f"我们今天下午在学校门口等{name}" for name in "甲乙丙丁戊己"]
    chosen = choose_sentences({"a": [*alike, "雨停了。", "船到港口。"]}, {"a": "cmrc"}, HeldOut([]))
    assert {"雨停了。", "船到港口。"} < {excerpt.text for excerpt in chosen[:3]}


def test_labels_come_back_whole_and_only_on_their_own_text(tmp_path):
    doc = Doc(
        Vocab(),
        words=["王", "明", "昨天", "到", "Paris"],
        spaces=[False, False, False, True, False],
        pos=["PROPN", "PROPN", "NOUN", "VERB", "X"],
        tags=["NNP", "NNP", "NN", "VV", "FW"],
        heads=[3, 0, 3, 3, 3],
        deps=["nsubj", "flat:name", "obl", "ROOT", "obj"],
        ents=["B-PERSON", "I-PERSON", "B-DATE", "O", "B-GPE"],
    )
    passages, path = {"a": ["别的", "序。" + doc.text]}, tmp_path / "1.npz"
    excerpts = [Excerpt("a", 1, 2, doc.text)] * 2
    write_labels(path, excerpts, [doc, doc], "teacher")
    expected = words_of(doc)
    expected[2] = expected[2]._replace(entity="O")
    assert [words_of(read) for read in read_labels(path, passages, Vocab())] == [expected, expected]
    assert holds_labels(path, excerpts, "teacher")
    assert not holds_labels(path, excerpts, "other") and not holds_labels(path, excerpts[:1], "teacher")
    with pytest.raises(ValueError, match="other text"):
        list(read_labels(path, {"a": ["", "序。李" + doc.text[1:]]}, Vocab()))


def test_the_teacher_labels_without_the_everyday_conventions(tmp_path):
    Language.component("test_unchanged", func=lambda doc: doc)
    nlp = spacy.blank("xx")
    nlp.add_pipe("test_unchanged", name="synsem_conventions")
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path)
    assert load_teacher(str(tmp_path), -1).pipe_names == ["sentencizer"]
