"""The whole of project.yml at toy size, with a tiny random BERT."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import srsly
from spacy.vocab import Vocab

from scripts.label_files import read_labels, write_labels
from scripts.raw_text import Excerpt, choose_sentences

from .helpers import ROOT, TEXTS, TOY, analysis

RAW = ["老师喜欢火车。", "你看书吗？我明天 去。"]


def write_toy_asset(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".conllu":
        shutil.copy(TOY, path)
    elif path.suffix == ".json":
        path.write_text(json.dumps({"data": [{"paragraphs": [{"context": RAW[0], "qas": [{"question": RAW[1]}]}]}]}))
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("a.json", json.dumps({"1": {"messages": [{"content": "她睡觉了。"}]}}))
    else:
        path.write_text("1\tcmn\t猫到了。\n" if path.suffix == ".tsv" else "狗使用词典。\n", encoding="utf-8")


@pytest.fixture
def run(tmp_path, tiny_bert):
    for name in ("configs", "scripts", "assets/cards"):
        shutil.copytree(ROOT / name, tmp_path / name)
    project = srsly.read_yaml(ROOT / "project.yml")
    for asset in project["assets"]:
        path = Path(asset["url"].replace("${vars.source}", str(tmp_path / "mirror")))
        write_toy_asset(path)
        asset["checksum"] = hashlib.md5(path.read_bytes()).hexdigest()
    project["vars"].update(transformer=str(tiny_bert), overrides="--training.max_steps 2 --training.eval_frequency 2")
    srsly.write_yaml(tmp_path / "project.yml", project)

    def run(workflow):
        command = [sys.executable, "-m", "spacy", "project", "run", workflow, ".", "--vars.source", tmp_path / "mirror"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


def test_all_builds_both_wheels_and_then_has_nothing_to_do(run, tmp_path):
    result = run("all")
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    small, trf = sorted(tmp_path.glob("work/packages/*/*/dist/*.whl"))
    assert small.name.startswith("zh_synsem-") and trf.name.startswith("zh_synsem_trf-")
    assert run("all").stdout.count("Skipping '") == 9

    site = tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, trf], check=True)
    (config,) = site.glob("zh_synsem_trf/*/config.cfg")
    assert "drafted.spacy" not in config.read_text(encoding="utf-8")
    program = "import spacy; spacy.load('zh_synsem_trf', config={'components.synsem_encoder.model.name': 'x/y'})('我')"
    offline = os.environ | {"PYTHONPATH": str(site), "HF_HUB_OFFLINE": "1"}
    assert subprocess.run([sys.executable, "-c", program], env=offline, check=False).returncode == 0


def test_a_wrong_checksum_stops_the_run(run, tmp_path):
    next(tmp_path.glob("mirror/**/zh_gsd-ud-train.conllu")).write_text("changed")
    result = run("quick")
    assert result.returncode and "its MD5 is not" in result.stderr and not (tmp_path / "work").exists()


def test_the_papers_tables(run, tmp_path):
    result = run("paper")
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    lines = (tmp_path / "work" / "paper" / "tables.md").read_text(encoding="utf-8").splitlines()
    assert sum(line.count(" to ") == 3 for line in lines) == 6 + 3


def test_text_that_overlaps_the_held_out_text_is_left_out():
    held_out = ["這是一個相當長的句子，它出現在測試集裡面。", "好的。"]
    passages = {"a": ["开头。这是一个相当长的句子,它出现在别处。", "好的。别的话。", "别的话。"]}
    assert choose_sentences(passages, held_out) == [Excerpt("a", 1, 3, "别的话。")]


def test_labels_come_back_whole_and_only_on_their_own_text(trained, tmp_path):
    passages = {"a": ["序。" + TEXTS[1], "看 书  Python"]}
    excerpts = [Excerpt("a", 0, 2, TEXTS[1]), Excerpt("a", 1, 0, passages["a"][1])]
    docs = list(trained.pipe(excerpt.text for excerpt in excerpts))
    write_labels(tmp_path / "1.npz", excerpts, docs, "teacher")
    read = list(read_labels(tmp_path / "1.npz", passages, Vocab()))
    assert [(doc.text, analysis(doc)) for doc in read] == [(doc.text, analysis(doc)) for doc in docs]
    with pytest.raises(ValueError, match="other text"):
        list(read_labels(tmp_path / "1.npz", {"a": passages["a"][::-1]}, Vocab()))
