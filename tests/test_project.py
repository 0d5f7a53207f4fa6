"""The whole of project.yml at toy size, with a tiny random BERT."""

import hashlib
import os
import shutil
import subprocess
import sys

import pytest
import srsly
from spacy.vocab import Vocab

from scripts.assets import read_assets
from spacy_synsem.corpus.docbin import read_docs

from .helpers import ROOT, TOY
from .toy_assets import RAW_FILES, toy_entities


def toy_asset(asset):
    if asset.kind == "raw":
        return RAW_FILES[asset.source][0]
    if asset.kind == "lists":
        return "佛山市 9 ns\n李小龙 9 nr\n".encode()
    return TOY.read_bytes() if asset.kind == "treebank" else toy_entities(TOY).encode()


@pytest.fixture
def run(tmp_path, tiny_bert):
    for name in ("configs", "scripts", "assets/cards"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "assets/sources.tsv", tmp_path / "assets")
    rows = ["source\tname\tmd5\tpath"]
    for asset in read_assets():
        (path := tmp_path / "mirror" / asset.path).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(toy_asset(asset))
        rows.append("\t".join([asset.source, asset.name, hashlib.md5(path.read_bytes()).hexdigest(), asset.path]))
    (tmp_path / "assets/files.tsv").write_text("\n".join(rows), encoding="utf-8")
    project = srsly.read_yaml(ROOT / "project.yml")
    quickly = "--training.max_steps 2 --training.eval_frequency 2 --components.synsem_encoder.compiled false"
    project["vars"].update(transformer=str(tiny_bert), overrides=quickly)
    project["vars"]["paper"].update(toolkit="zh_synsem", seeds="0", jobs=1)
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
    assert run("all").stdout.count("Skipping '") == 12
    assert all(doc.has_annotation("ENT_IOB") for doc in read_docs(tmp_path / "work/student.spacy", Vocab()))
    (card,) = tmp_path.glob("work/packages/small/*/README.md")
    assert "| Translated news | [NTREX-128 (Microsoft)](https://" in card.read_text(encoding="utf-8")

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


def test_the_papers_tables_are_written_and_finished_runs_are_kept(run, tmp_path):
    (page := tmp_path / "docs" / "accuracy.md").parent.mkdir()
    shutil.copy(ROOT / "docs" / "accuracy.md", page)
    result = run("paper")
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    written = page.read_text(encoding="utf-8")
    assert written.count(" against ") >= 2 * (1 + 3 + 3) + 3 * 3 and "| 95.83 |" in written
    assert written.startswith("# Accuracy") and "15 runs to train" in result.stdout
    again = run("paper-tables")
    assert "0 runs to train" in again.stdout and "Training:" not in again.stdout
    assert page.read_text(encoding="utf-8") == written
