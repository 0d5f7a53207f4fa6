import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from spacy.vocab import Vocab
from udtools.udeval import evaluate, load_conllu_file

from spacy_synsem.corpus.conllu_reader import read_conllu
from spacy_synsem.corpus.conllu_writer import ConlluWriter
from spacy_synsem.corpus.evaluation import count_by_text, paired_interval, read_gold
from spacy_synsem.corpus.scoring import named_scores

from .helpers import TOY, analysis, gold_analyses, random_texts

CLEAN = TOY.read_text(encoding="utf-8")


def rebuild(conllu):
    def unescape(text):
        return re.sub(
            r"\\(u.{4}|U.{8}|.)",
            lambda m: dict(zip("strnp\\", " \t\r\n|\\", strict=True)).get(m[1]) or chr(int(m[1][1:], 16)),
            text,
        )

    text = ""
    for columns in (line.split("\t") for line in conllu.split("\n") if "\t" in line):
        notes = {key: unescape(value) for key, _, value in (note.partition("=") for note in columns[9].split("|"))}
        after = notes.get("SpacesAfter", "" if "SpaceAfter" in notes else " ")
        text += notes.get("SpacesBefore", "") + notes.get("OrigForm", columns[1]) + after
    return text


def test_output_is_valid_and_rebuilds_the_text(untrained, tmp_path):
    texts = [" \n", *random_texts(200), "ha\u030co\uf900 _ # | \\"]
    conllu = "".join(map(ConlluWriter().format, untrained.pipe(texts)))
    assert rebuild(conllu) == "".join(texts)
    (tmp_path / "out.conllu").write_bytes(conllu.encode())
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "zh", "--level", "2", tmp_path / "out.conllu"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def test_scores_agree_with_uds_scorer(shipped, untrained, tmp_path):
    gold = read_gold(TOY, per_text=3)
    for nlp in (shipped, untrained):
        (tmp_path / "out.conllu").write_bytes(
            "".join(map(ConlluWriter().format, nlp.pipe(doc.text for doc in gold))).encode()
        )
        official = evaluate(load_conllu_file(str(TOY)), load_conllu_file(str(tmp_path / "out.conllu")))
        expected = [official[name].f1 for name in ("Sentences", "Words", "UPOS", "XPOS", "UAS", "LAS")]
        assert list(named_scores(count_by_text(nlp, gold).sum(0)).values()) == pytest.approx(expected, abs=1e-12)


def test_the_bootstrap_is_paired():
    right = np.random.default_rng(0).integers(0, 90, (200, 1))
    ours, theirs = (np.stack([right + gain, right * 0 + 100, right * 0 + 100], -1) for gain in (5, 0))
    assert paired_interval(ours, theirs) == pytest.approx(np.array([[0.05, 0.05]]))
    low, high = paired_interval(ours[::-1], ours)[0]
    assert low < 0 < high


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.rstrip(),
        CLEAN.replace("\n\n", "\n\n\n"),
        CLEAN.replace("1\t我\t", "1-2\t我喜欢" + "\t_" * 8 + "\n1\t我\t"),
    ],
    ids=["BOM", "CRLF", "trailing space", "no last newline", "blank lines", "multiword token"],
)
def test_reads_files_as_people_save_them(tmp_path, content):
    (tmp_path / "a.conllu").write_bytes(content.encode())
    assert [analysis(doc) for doc in read_conllu(tmp_path / "a.conllu", Vocab())] == gold_analyses()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tPRP\t", "\t", "line 4: expected 10 columns"),
        ("2\t喜欢", "3\t喜欢", "line 5: expected word number 2"),
        ("PRON", "PRONOUN", "line 4: 'PRONOUN' is not a universal"),
        ("PRON", "SYM\udcff", "line 4: byte 0xFF is not UTF-8"),
        ("\t2\tnsubj", "\t9\tnsubj", "line 4: the head '9'"),
        ("\t2\tnsubj", "\t0\tnsubj", "line 4: the sentence has 2 roots"),
        (
            "2\tobj\t_\tSpaceAfter=No\n4\t。\t。\tPUNCT\t.\t_\t2",
            "4\tobj\t_\t_\n4\t。\t。\tPUNCT\t.\t_\t3",
            "line 6: .*cycle",
        ),
    ],
    ids=["columns", "number", "tag", "byte", "head", "roots", "cycle"],
)
def test_errors_name_the_file_line_and_cause(tmp_path, old, new, message):
    (tmp_path / "a.conllu").write_bytes(CLEAN.replace(old, new, 1).encode(errors="surrogateescape"))
    with pytest.raises(ValueError, match=f"a.conllu, {message}"):
        list(read_conllu(tmp_path / "a.conllu", Vocab()))


def test_damaged_files_are_read_or_refused_with_a_line(tmp_path):
    chance, vocab, refused = random.Random(0), Vocab(), 0
    for _ in range(150):
        at = chance.randrange(len(CLEAN))
        (tmp_path / "a.conllu").write_bytes((CLEAN[:at] + chance.choice("\t\n _0³#") + CLEAN[at + 1 :]).encode())
        try:
            assert len(list(read_conllu(tmp_path / "a.conllu", vocab))) >= 7
        except ValueError as error:
            assert "a.conllu, line" in str(error)
            refused += 1
    assert refused
