"""No command destroys a file, or reads its own output."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from spacy_synsem.cli.guard import files_apart_from_stdout
from spacy_synsem.cli.main import main
from spacy_synsem.corpus.files import written_whole

from .helpers import TOY


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(line):
        status = main(line.split())
        return status, capsys.readouterr().err

    Path("c").mkdir()
    for name in ("c/a.conllu", "gold.conllu", "other.conllu"):
        shutil.copy(TOY, name)
    Path("meta.json").write_text('{"name": "mine"}')
    Path("soft.conllu").symlink_to("gold.conllu")
    Path("hard.conllu").hardlink_to("gold.conllu")
    assert command("convert gold.conllu -o gold.spacy")[0] == 0
    Path("link.spacy").symlink_to("gold.spacy")
    Path("parts").mkdir()
    Path("parts/dev.spacy").write_text("mine")
    for number in (1, 271, 301):
        Path(f"parts/chtb_{number:03}.fid").write_text("(NP (NN a))")
    return command


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate gold.conllu -o gold.conllu", "is an input"),
        ("evaluate gold.conllu -o soft.conllu", "is an input, gold.conllu"),
        ("evaluate gold.conllu -o hard.conllu", "is an input"),
        ("evaluate gold.conllu --predicted other.conllu -o other.conllu", "is an input"),
        ("evaluate gold.conllu --train c -o c/../c/a.conllu", "is an input"),
        ("evaluate gold.conllu -o meta.json", "is not a file of scores"),
        ("evaluate gold.conllu -o gold.spacy", "is not a file of scores"),
        ("evaluate gold.conllu -o c", "is not a file of scores"),
        ("convert c -o c/a.conllu", "is an input"),
        ("convert c -o other.conllu", "is not a DocBin file"),
        ("convert c gold.spacy -o link.spacy", "is an input"),
        ("convert c -o gold.conllu/a.spacy", "Not a directory"),
        ("convert parts --split ctb5 -o parts", "dev.spacy exists, and is not a DocBin file"),
        ("knowledge gold.spacy -o link.spacy --source none", "is an input"),
        ("knowledge gold.spacy -o meta.json --config meta.json", "is an input"),
        ("knowledge gold.spacy -o other.conllu --source file:other.conllu", "is an input"),
        ("knowledge gold.spacy -o other.conllu --source none", "is not a DocBin file"),
        ("train c -o c", "is not empty"),
        ("finetune c -o gold.conllu", "is not empty"),
        ("parse c -o gold.conllu", "is not a folder"),
        ("parse c -o c", "lies in the output folder"),
        ("parse . -o c", "c/a.conllu lies in the output folder"),
    ],
)
def test_a_file_that_would_be_lost_stops_the_command(run, line, message):
    before = snapshot()
    status, error = run(line)
    assert status == 1 and message in error and snapshot() == before


def test_an_output_in_the_input_folder_is_never_read(run):
    assert run("convert c -o c/all.spacy")[0] == 0
    before = snapshot()
    assert "Name a file outside c" in run("convert c -o c/all.spacy")[1] and snapshot() == before


def test_an_earlier_output_or_an_empty_file_is_replaced(run):
    Path("scores.json").touch()
    for _ in range(2):
        assert run("evaluate gold.conllu --predicted other.conllu -o scores.json")[0] == 0
    assert json.loads(Path("scores.json").read_text())["las_f"] == 1
    Path("gold.spacy").chmod(0o600)
    before = Path("gold.spacy").read_bytes()
    assert run("convert c other.conllu -o link.spacy")[0] == 0
    assert Path("link.spacy").is_symlink() and Path("gold.spacy").read_bytes() != before
    assert Path("gold.spacy").stat().st_mode & 0o777 == 0o600
    assert run(f"evaluate gold.conllu --predicted other.conllu -o {os.devnull}")[0] == 0


def test_parse_does_not_read_its_standard_output(run, monkeypatch):
    with Path("c/out").open("w") as output, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", output)
        assert files_apart_from_stdout([Path("c")]) == [Path("c/a.conllu")]
        print("earlier", flush=True)
        for name in ("c", "c/out"):
            with pytest.raises(ValueError, match="c/out is both an input and the output"):
                files_apart_from_stdout([Path(name)])


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(KeyboardInterrupt), written_whole(tmp_path / "a") as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
