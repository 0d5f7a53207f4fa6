import io
import random
import re
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc
from spacy.util import get_words_and_spaces
from spacy.vocab import Vocab
from udtools.validator import Validator

from spacy_synsem.corpus.conllu_reader import read_conllu
from spacy_synsem.corpus.records import RecordReader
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


def assert_valid(conllu, folder):
    (folder / "validated.conllu").write_bytes(conllu.encode())
    problems = io.StringIO()
    assert Validator(lang="zh", level=2, output=problems).validate_files([str(folder / "validated.conllu")]).passed(), (
        problems.getvalue()
    )


@pytest.mark.parametrize("disable", [[], ["seq2action_parser"]])
def test_output_is_valid_and_rebuilds_the_text(untrained, tmp_path, disable):
    texts = [" \n", *random_texts(200), "ha\u030co\uf900 _ # | \\"]
    conllu = "".join(map(ConlluWriter().format, untrained.pipe(texts, disable=disable)))
    assert rebuild(conllu) == "".join(texts)
    assert_valid(conllu, tmp_path)
    *_, last = read_conllu(tmp_path / "validated.conllu", Vocab())
    assert last.has_annotation("DEP") != bool(disable)  # a placeholder is not read as a tree


def table(text):
    """CoNLL-U from lines whose columns are parted by spaces."""
    lines = (line.strip() for line in text.strip().split("\n"))
    return "".join((line if line.startswith("#") else line.replace(" ", "\t")) + "\n" for line in lines) + "\n"


def reannotated(conllu, words, **annotation):
    """As if the pipeline had cut the sentence into these words, each of which depends on the last."""
    (record,) = RecordReader(spacy.blank("xx"), Path("in"), "").conllu(enumerate(conllu.splitlines(), 1))
    words, spaces = get_words_and_spaces(words, record.text.text)
    last = len(words) - 1
    tree = {"heads": [last] * len(words), "deps": [*["dep"] * last, "ROOT"], "pos": ["NOUN"] * len(words)}
    return ConlluWriter().format(Doc(Vocab(), words=words, spaces=spaces, **(tree | annotation)), record)


NOTED = table("""
    # newdoc id = d1
    # sent_id = s1
    # text = 同学们去图书馆 吧
    1 同学 同学 X _ Person=3 0 root _ Gloss=pupil|SpaceAfter=No|Lang=zh
    2 们 们 X _ Number=Plur 1 dep _ Gloss=PL|SpaceAfter=No|Lang=zh
    3 去 往 X _ _ 1 dep _ SpaceAfter=No|Odd
    4 图书 _ X _ _ 1 dep _ SpaceAfter=No|NER=B-LOC
    5 馆 _ X _ _ 1 dep _ NER=I-LOC|SpacesAfter=\\u3000
    6 吧 吧 X _ _ 1 dep _ _
""")
CONTRACTED = table("""
    # sent_id = 1
    # text = 我甭去
    1 我 _ X _ _ 4 nsubj _ SpaceAfter=No
    2-3 甭 _ _ _ _ _ _ _ SpaceAfter=No|Style=x
    2 不 不 X _ _ 4 advmod _ _
    3 用 用 X _ _ 4 aux _ _
    4 去 _ X _ _ 0 root _ _
""")


def test_joined_words_keep_the_comments_and_what_their_parts_had(tmp_path):
    morphs, ents = ["", "Aspect=Perf", "", ""], ["B-ORG", "O", "O", "O"]
    output = reannotated(NOTED, ["同学们", "去", "图书馆", "吧"], morphs=morphs, ents=ents)
    assert output == table("""
        # newdoc id = d1
        # sent_id = s1
        # text = 同学们去图书馆 吧
        1 同学们 同学们 NOUN _ Number=Plur|Person=3 4 dep _ Gloss=pupil+PL|SpaceAfter=No|Lang=zh
        2 去 往 NOUN _ Aspect=Perf 4 dep _ SpaceAfter=No|Odd
        3 图书馆 _ NOUN _ _ 4 dep _ NER=B-LOC|SpacesAfter=\\u3000
        4 吧 吧 NOUN _ _ 0 root _ _
    """)
    assert_valid(output, tmp_path)


def test_a_multiword_token_gives_its_words_their_spacing(tmp_path):
    for conllu in (CONTRACTED, CONTRACTED.replace("SpaceAfter=No", "A=b")):
        (tmp_path / "a").write_text(conllu, encoding="utf-8")
        assert [doc.text for doc in read_conllu(tmp_path / "a", Vocab())] == ["我不用去"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("我 不 用 去", "1 我 2-3 甭 2 不 3 用 4 去"),
        ("我 不用 去", "1 我 2 甭 3 去"),
        ("我不 用 去", "1-2 我甭 1 我不 2 用 3 去"),
        ("我 不 用去", "1 我 2-3 甭去 2 不 3 用去"),
        ("我不用去", "1 我甭去"),
    ],
)
def test_a_multiword_token_follows_its_words(tmp_path, words, expected):
    output = reannotated(CONTRACTED, words.split())
    assert " ".join(" ".join(line.split()[:2]) for line in output.splitlines()[2:-1]) == expected
    assert "Style=x" in output
    assert_valid(output, tmp_path)


def test_any_cut_of_a_sentence_is_valid_and_has_its_text(tmp_path):
    chance, output = random.Random(0), ""
    for number in range(40):
        words = "".join(own + " " * (chance.random() < 0.5) for own in "同学们去图书馆").split()
        own = reannotated(NOTED.replace("s1", f"s{number}"), [*words, "吧"])
        assert rebuild(own) == rebuild(NOTED)
        output += own
    assert_valid(output, tmp_path)


def test_what_the_pipeline_does_not_give_is_kept_and_what_is_missing_is_added(tmp_path):
    assert reannotated(CONTRACTED, list("我不用去"), heads=None, deps=None, pos=None) == CONTRACTED
    output = reannotated(table("1 好 _ _ _ _ _ _ _ _"), ["好"], heads=None, deps=None, pos=None, ents=["B-X"])
    assert output == table(
        "# sent_id = 1\n# text = 好\n# placeholders = UPOS HEAD DEPREL\n1 好 _ X _ _ 0 root _ NE=B-X"
    )
    assert_valid(output, tmp_path)
    assert "placeholders" not in reannotated(output, ["好"])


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
