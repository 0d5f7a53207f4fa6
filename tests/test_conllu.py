import re
import subprocess
import sys
from pathlib import Path

import pytest
from spacy.vocab import Vocab

from spacy_synsem.corpus.conllu_reader import read_conllu
from spacy_synsem.output.conllu_writer import ConlluWriter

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
