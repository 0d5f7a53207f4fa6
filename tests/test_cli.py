import json
import subprocess
import sys
import threading

import pytest
from spacy.vocab import Vocab

from spacy_synsem.cli.main import main
from spacy_synsem.corpus.docbin import read_docs
from spacy_synsem.corpus.paragraphs import group_text

from .helpers import TEXTS, TOY, analysis, gold_analyses, synsem
from .test_conllu import assert_valid, rebuild

TEXT = "\n  我喜欢音乐。 她在图书馆看书。\n\n\n火车已经到了。"


def test_parse_reads_files_and_standard_input(tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT.encode())
    result = synsem("parse", tmp_path / "a.txt", "-", stdin="好。\n".encode())
    assert (result.returncode, result.stderr) == (0, b"")
    assert rebuild(result.stdout.decode()) == TEXT + "好。\n"
    assert result.stdout.count(b"\troot\t") == 4


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (TEXT.replace("\n", "\r\n").encode("utf-8-sig"), []),
        (TEXT.replace("\n", "\r").encode(), []),
        (TEXT.encode("gb18030"), ["--encoding", "gb18030"]),
        (TEXT.encode("utf-16"), []),
    ],
    ids=["Windows", "CR", "GB18030", "UTF-16"],
)
def test_encodings_and_line_endings(trained_folder, tmp_path, capsys, content, options):
    (tmp_path / "a.txt").write_bytes(content)
    assert main(["parse", str(tmp_path / "a.txt"), "-p", str(trained_folder), *options]) == 0
    assert rebuild(capsys.readouterr().out) == TEXT


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["nowhere.txt"], b"nowhere.txt: No such file"), (["-p", "zh_nowhere"], b"'zh_nowhere' is neither installed")],
)
def test_what_is_missing_gets_one_line(arguments, message):
    result = synsem("parse", *arguments)
    assert result.returncode == 1 and not result.stdout
    assert message in result.stderr and result.stderr.count(b"\n") == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            b"ok\n" + "你好".encode("gb18030"),
            "line 2: byte 0xC4 is not UTF-8. Name the file's encoding with --encoding",
        ),
        (b"a" * 1_000_001, "line 1: the line is longer than the limit"),
        ("好\n好".encode("utf-16")[:-1], "line 2: the text is not utf-16"),
    ],
    ids=["encoding", "length", "cut short"],
)
def test_bad_text_is_placed(trained_folder, tmp_path, capsys, content, message):
    (tmp_path / "a.txt").write_bytes(content)
    assert main(["parse", str(tmp_path / "a.txt"), "-p", str(trained_folder)]) == 1
    assert f"a.txt, {message}" in capsys.readouterr().err


def test_a_closed_pipe_gets_no_traceback(tmp_path):
    (tmp_path / "a.txt").write_bytes("\n".join(TEXTS * 100).encode())
    command = [sys.executable, "-m", "spacy_synsem", "parse", tmp_path / "a.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "spacy_synsem", "parse", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--pipeline" in result.stdout
    assert not {line.split()[-1] for line in result.stderr.splitlines()} & {"spacy", "torch", "numpy"}


def test_convert_writes_all_or_nothing(tmp_path):
    output = tmp_path / "toy.spacy"
    assert main(["convert", str(TOY), "-o", str(output)]) == 0
    (tmp_path / "bad.conllu").write_text("1\tword\n")
    assert main(["convert", str(TOY), str(tmp_path / "bad.conllu"), "-o", str(output)]) == 1
    assert [analysis(doc) for doc in read_docs(output, Vocab())] == gold_analyses()


def test_evaluate(trained_folder, tmp_path, capsys):
    assert main(["evaluate", str(TOY), "-p", str(trained_folder), "-o", str(tmp_path / "scores.json")]) == 0
    assert "las_f 100.00" in capsys.readouterr().out
    assert json.loads((tmp_path / "scores.json").read_text())["words_f"] == 1


@pytest.fixture
def parse(trained_folder, tmp_path, capsys):
    def run(text, *options, status=0):
        (tmp_path / "in").write_bytes(text.encode())
        assert main(["parse", str(tmp_path / "in"), "-p", str(trained_folder), *map(str, options)]) == status
        captured = capsys.readouterr()
        return captured.err if status else captured.out

    return run


def test_words_and_tagged(parse):
    assert parse(TEXTS[0] + TEXTS[2], "-f", "words") == "我 喜欢 音乐 。\n火车 已经 到 了 。\n"
    assert parse(TEXTS[0], "-f", "tagged") == "我/PRON 喜欢/VERB 音乐/NOUN 。/PUNCT\n"


def test_one_sentence_a_line_stays_in_step(parse):
    lines = parse(f"{TEXTS[0]}{TEXTS[2]}\n\n{TEXTS[1]}\n", "--input", "sentences", "-f", "words").split("\n")
    assert [line.replace(" ", "") for line in lines] == [TEXTS[0] + TEXTS[2], "", TEXTS[1], ""]


def test_given_words(parse):
    assert parse("我喜  欢音乐\u3000。 好\n", "--input", "words", "-f", "words") == "我喜 欢音乐 。 好\n"


def test_conllu_is_annotated_again_with_its_comments_and_notes(parse):
    clean = TOY.read_text(encoding="utf-8").replace("SpaceAfter=No", "SpaceAfter=No|Gloss=x")
    assert parse(clean.replace("NOUN\tNN\t", "X\tFW\t").replace("\tobj\t", "\tdep\t"), "--input", "conllu") == clean


def test_json_lines_pass_their_fields_through_and_get_offsets(parse):
    records = [{"id": 1, "body": f" {TEXTS[0]}\n{TEXTS[1]}", "more": [None]}, {"id": 2, "body": ""}]
    output = parse("\n".join(map(json.dumps, records)), "--input", "jsonl", "--field", "body", "-f", "jsonl")
    first, second = map(json.loads, output.splitlines())
    sentences = first.pop("sentences")
    assert [first, second] == [records[0], records[1] | {"sentences": []}]
    assert [first["body"][s["start"] : s["end"]] for s in sentences] == TEXTS[:2]
    assert all(first["body"][w["start"] : w["end"]] == w["text"] for s in sentences for w in s["words"])
    assert [word["head"] for word in sentences[0]["words"]] == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("line", "message"),
    [("{", "not valid JSON"), ('{"text": 1}', "--field"), ('{"text": "\\ud83d"}', "surrogate"), ("[" * 10**5, "JSON")],
    ids=["broken", "no text", "half a character", "deep"],
)
def test_a_bad_json_line_is_placed(parse, line, message):
    error = parse(f'{{"text": "好"}}\n{line}', "--input", "jsonl", status=1)
    assert "line 2" in error and message in error


def test_html_keeps_text_as_text(parse):
    page = parse("<script>alert(1)</script> &amp; 好", "--input", "words", "-f", "html")
    assert "<svg" in page and "<script" not in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in page and "&amp;amp;" in page


def test_json_fields_keep_every_digit(parse):
    line = f'{{"t": 1700000000.123456789, "big": 1e400, "id": {"9" * 5000}, "half": "\\ud83d", "text": "好\u2028吧"}}'
    (output,) = parse(f" {line} \n", "--input", "jsonl", "-f", "jsonl").splitlines()
    assert output.startswith(line[:-1].replace("\u2028", r"\u2028") + ', "sentences": [{')


def test_a_field_named_sentences_is_refused_only_where_it_would_be_lost(parse):
    line = json.dumps({"text": TEXTS[0], "sentences": 1})
    assert parse(line, "--input", "jsonl", "-f", "words") == "我 喜欢 音乐 。\n"
    assert "line 1: the record has a field 'sentences'" in parse(line, "--input", "jsonl", "-f", "jsonl", status=1)


def test_notes_about_input_take_one_line_each(tmp_path, capsys):
    (tmp_path / "a").write_text("(NP (NN a))\n(NP (NN b)\n")
    assert main(["convert", str(tmp_path / "a"), "-f", "ctb", "-o", str(tmp_path / "a.spacy")]) == 0
    assert capsys.readouterr().err.splitlines() == [
        f"synsem: {tmp_path / 'a'}, line 2: the tree that opens here is never closed. The tree is skipped.",
        "synsem: Skipped 1 of 2 trees.",
    ]


def test_a_dictionary_and_long_words(parse, tmp_path):
    (tmp_path / "words.txt").write_text("喜欢音乐 3 v\n", encoding="utf-8")
    assert parse(TEXTS[0], "--dict", tmp_path / "words.txt", "--long-words", "-f", "words") == "我 喜欢音乐 。\n"


def test_unwrap_reads_across_the_line_breaks_of_a_paragraph(parse, tmp_path):
    text = "\n她在图书\n馆看书。\n火车已经\n到了\n\n\n我喜欢音乐。\n"
    expected = "她 在 图书馆 看 书 。\n火车 已经 到 了\n我 喜欢 音乐 。\n"
    assert parse(text, "--unwrap", "-f", "words") == expected
    assert parse(json.dumps({"text": text}), "--unwrap", "--input", "jsonl", "-f", "words") == expected
    conllu = parse(text, "--unwrap")
    assert rebuild(conllu) == text
    assert_valid(conllu, tmp_path)
    assert "--unwrap is for running text" in parse(text, "--unwrap", "--input", "words", status=1)


def test_a_pause_in_the_input_cuts_no_paragraph():
    lines = [(1, "一\n"), None, (2, "二\n"), (3, "\n"), None, (4, "三")]
    assert list(group_text(lines, unwrap=True)) == [None, [lines[0], *lines[2:4]], None, [lines[5]]]
    assert list(group_text(lines, unwrap=False)) == [[lines[0]], None, lines[2:4], None, [lines[5]]]


def test_a_paragraph_that_is_too_long_is_cut_after_a_sentence():
    lines = [*enumerate("字" * 300_000 + end for end in ("\n", "。”\n", "。还\n", "\n", "\n", "\n", "\n"))]
    assert [[number for number, _ in own] for own in group_text(lines, unwrap=True)] == [[0, 1], [2, 3, 4], [5, 6]]


def test_standard_input_is_answered_as_it_arrives():
    command = [sys.executable, "-m", "spacy_synsem", "parse", "-f", "words"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        for text in TEXTS[:2]:
            process.stdin.write(f"{text}\n".encode())
            assert process.stdout.readline().decode().replace(" ", "") == f"{text}\n"
        watchdog.cancel()
