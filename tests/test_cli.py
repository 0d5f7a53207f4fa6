import json
import subprocess
import sys

import pytest
from spacy.vocab import Vocab

from spacy_synsem.cli.main import main
from spacy_synsem.corpus.docbin import read_docs

from .helpers import TEXTS, TOY, analysis, gold_analyses, synsem
from .test_conllu import rebuild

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
        (TEXT.encode("utf-16"), ["--encoding", "utf-16"]),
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
        (b"a" * 1_000_001, "line 1: the line has 1,000,001 characters"),
    ],
    ids=["encoding", "length"],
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
