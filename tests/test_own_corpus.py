"""`synsem train` and `synsem finetune`."""

import shutil
import subprocess
import sys
import zipfile

import pytest
import spacy
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_synsem.cli.main import main
from spacy_synsem.corpus.readers import read_corpus
from spacy_synsem.pipeline.segmenter import Tag
from spacy_synsem.training.finetuning import finetune
from spacy_synsem.training.from_scratch import train_pipeline

from .helpers import ROOT, TEXTS, TOY, analysis, gold_analyses, random_texts

TINY = {"components.synsem_encoder.model.units": 16, "components.synsem_encoder.model.depth": 1}
TINY["components.synsem_encoder.compiled"] = False
CORRECTED = """\
1	我	_	PRON	PRP	_	2	nsubj	_	_
2	喜欢	_	VERB	VV	_	0	root	_	_
3	龘𠀀	_	PROPN	BRAND	_	2	obj:brand	_	_
4	。	_	PUNCT	.	_	2	punct	_	_
"""


def read(format):
    return read_corpus([TOY.with_suffix(f".{format}")], Vocab(), format)


def words(doc):
    return [token.text for token in doc]


def test_from_treebank_files_to_a_wheel_that_loads(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PIP_LOG", str(pip_log := tmp_path / "pip.log"))
    for number in (1, 2, 271, 301):
        (tmp_path / f"chtb_{number:03}.fid").write_bytes(TOY.with_suffix(".ctb").read_text("utf-8").encode("gb18030"))
    options = ["--split", "ctb5", "--encoding", "gb18030", "--name", "toy", "--steps", "6", "-o", tmp_path / "out"]
    assert main(["train", *map(str, [tmp_path, *options])]) == 0
    assert "Test: sents_f" in capsys.readouterr().out
    assert not pip_log.exists(), "building the wheel must not install anything"
    monkeypatch.delenv("PIP_LOG")
    (wheel,) = tmp_path.glob("out/zh_toy-0.1.0-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        texts = [archive.read(name) for name in archive.namelist() if name.endswith((".json", ".cfg", ".md"))]
    assert not any(str(tmp_path).encode() in text or "图书馆".encode() in text or b"\\u56fe" in text for text in texts)
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", tmp_path / "site", wheel], check=True
    )
    program = "import spacy; assert 'lobj' in spacy.load('zh_toy').get_pipe('seq2action_parser').labels"
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path / "site", check=False).returncode == 0
    assert main(["train", *map(str, [tmp_path, *options])]) == 1 and "is not empty" in capsys.readouterr().err


@pytest.mark.parametrize("format", ["sighan", "pku"])
def test_a_corpus_without_trees_trains_a_tagger_alone(tmp_path, format):
    docs = read(format)[:2]
    nlp = train_pipeline(docs * 2, docs, tmp_path, steps=80, overrides=TINY)
    assert nlp.pipe_names == ["synsem_encoder", "synsem_tagger"]
    assert [[(t.text, t.tag_) for t in nlp(doc.text)] for doc in docs] == [[(t.text, t.tag_) for t in d] for d in docs]


def test_a_mix_trains_the_parser_on_its_trees_and_the_tagger_on_everything(tmp_path):
    trees, bare = read("conllu")[:3], read("sighan")[1]
    nlp = train_pipeline([*trees, bare] * 2, [*trees, bare], tmp_path, steps=100, overrides=TINY)
    assert [analysis(doc) for doc in nlp.pipe(TEXTS[:3])] == gold_analyses()[:3]
    assert words(nlp(bare.text)) == words(bare)


def test_a_transformer_trains_from_its_config_and_takes_new_tags(tiny_bert, tmp_path):
    docs, overrides = read("conllu"), {"components.synsem_encoder.model.name": str(tiny_bert)}
    train_pipeline(docs, docs, tmp_path, config_path=ROOT / "configs" / "trf.cfg", steps=2, overrides=overrides)
    nlp = finetune(str(tmp_path / "model-best"), read("word_tag")[:1], epochs=1)
    assert [token.tag_ for token in nlp(TEXTS[0])[:3]] == ["PN", "VV", "NN"]


@pytest.mark.parametrize("command", ["train", "finetune"])
def test_a_malformed_test_file_stops_the_command_before_any_output(tmp_path, capsys, command):
    (tmp_path / "bad").write_text("1\tword\n")
    assert main([command, str(TOY), "--test", str(tmp_path / "bad"), "-o", str(tmp_path / "out")]) == 1
    assert "bad, line 1" in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize("command", ["train", "finetune"])
@pytest.mark.parametrize("missing", ["torch", "onnxscript", "build", "setuptools>=70.1"])
def test_a_missing_tool_stops_the_command_before_training(tmp_path, capsys, monkeypatch, command, missing):
    if missing.startswith("setuptools"):
        (old := tmp_path / "setuptools-69.5.1.dist-info").mkdir()
        (old / "METADATA").write_text("Name: setuptools\nVersion: 69.5.1\n")
        monkeypatch.syspath_prepend(tmp_path)
    else:
        monkeypatch.setitem(sys.modules, missing, None)
    assert main([command, str(TOY), "-o", str(tmp_path / "out")]) == 1
    assert f"Training needs {missing}: pip install" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_growing_alone_changes_no_answer(trained_folder):
    nlp = spacy.load(trained_folder, config={"components.synsem_encoder.compiled": False})
    encoder, texts = nlp.get_pipe("synsem_encoder"), TEXTS + random_texts(20)
    before = [analysis(doc) for doc in nlp.pipe(texts)]
    rows = len(encoder.network.weights()["characters.keys"])
    encoder.add_ngrams(nlp.pipe(texts))
    for name in ("synsem_tagger", "seq2action_parser"):
        nlp.get_pipe(name).add_labels({Tag("NOUN", "NEW"): Tag("VERB", "VV")}, {"new": "obj"})
    assert (
        len(encoder.network.weights()["characters.keys"]) > rows and "new" in nlp.get_pipe("seq2action_parser").labels
    )
    assert [analysis(doc) for doc in nlp.pipe(texts)] == before


def test_finetuning_learns_new_characters_and_labels_and_keeps_the_rest(shipped, tmp_path, capsys):
    (tmp_path / "new.conllu").write_text(CORRECTED, encoding="utf-8")
    assert main(["finetune", str(tmp_path / "new.conllu"), "--test", str(TOY), "-o", str(tmp_path / "out")]) == 0
    assert "Before: sents_f" in capsys.readouterr().out
    nlp = spacy.load(tmp_path / "out" / "pipeline")
    assert analysis(nlp("我喜欢龘𠀀。"))[2] == ("龘𠀀", "PROPN", "BRAND", 1, "obj:brand")
    assert ord("𠀀") in nlp.get_pipe("synsem_encoder").network.weights()["characters.keys"]
    old, new = ({(n, *row) for n, doc in enumerate(own.pipe(TEXTS)) for row in analysis(doc)} for own in (shipped, nlp))
    assert len(old & new) >= 0.9 * len(old)
    with zipfile.ZipFile(next(tmp_path.glob("out/*.whl"))) as archive:
        assert any(name.endswith("LICENSES_SOURCES") for name in archive.namelist())


def test_a_few_corrections_move_their_own_rows_and_hardly_the_shared_weights(trained_folder):
    old = spacy.load(trained_folder).get_pipe("synsem_encoder").network.weights()
    docs = read("conllu")[:1]
    docs[0][0].pos_, docs[0][0].tag_ = docs[0][2].pos_, docs[0][2].tag_
    nlp = finetune(str(trained_folder), docs, TEXTS[1:], epochs=1)
    new = nlp.get_pipe("synsem_encoder").network.weights()
    assert nlp(TEXTS[0])[0].tag_ == docs[0][2].tag_
    moved = {name: abs(new[name].astype(float) - old[name]).max() for name in old if "weight" in name}
    assert moved["characters.weight"] > 10 * max(own for name, own in moved.items() if name.startswith("lstm"))


def test_another_tag_set_replaces_the_old_one_and_keeps_upos_and_trees(trained_folder):
    docs = read("conllu")
    renamed = [
        Doc(doc.vocab, words(doc), [False] * len(doc), tags=[f"new-{token.tag_}" for token in doc]) for doc in docs
    ]
    nlp = finetune(str(trained_folder), renamed, TEXTS, epochs=1)
    expected = [[(word, upos, f"new-{xpos}", *arc) for word, upos, xpos, *arc in rows] for rows in gold_analyses()]
    assert [analysis(doc) for doc in nlp.pipe(TEXTS)] == expected


ENTITY_FILES = {
    "by word": "我\tO\n喜欢\tO\n音乐\tB-ART\n。\tO\n\n她\tB-PER\n在\tO\n图书馆\tO\n看\tO\n书\tB-ART\n。\tO\n",
    "by character": "我 O\n喜 O\n欢 O\n音 B-ART\n乐 E-ART\n。 O\n\n"
    "她 S-PER\n在 O\n图 O\n书 O\n馆 O\n看 O\n书 S-ART\n。 O\n",
}


def entities(nlp):
    return [[(entity.text, entity.label_) for entity in doc.ents] for doc in nlp.pipe(TEXTS[:2])]


@pytest.mark.parametrize("layout", ENTITY_FILES)
def test_an_entity_file_trains_a_recogniser_and_adds_one_to_a_trained_pipeline(trained_folder, tmp_path, layout):
    (tmp_path / "a.bio").write_text(ENTITY_FILES[layout], encoding="utf-8")
    docs, expected = (
        read_corpus([tmp_path / "a.bio"], Vocab(), "iob2"),
        [[("音乐", "ART")], [("她", "PERSON"), ("书", "ART")]],
    )
    new = train_pipeline(docs * 2, docs, tmp_path / "new", steps=80, overrides=TINY)
    assert entities(new) == expected and ("synsem_tagger" in new.pipe_names) == (layout == "by word")
    assert entities(finetune(str(tmp_path / "new" / "model-best"), docs, TEXTS[2:], epochs=1)) == expected
    shutil.copytree(trained_folder, tmp_path / "base")
    config = tmp_path / "base" / "config.cfg"
    config.write_text(config.read_text().replace("compiled = true", "compiled = false"))
    tuned = finetune(str(tmp_path / "base"), docs, TEXTS, epochs=100)
    assert entities(tuned) == expected and [analysis(doc) for doc in tuned.pipe(TEXTS)] == gold_analyses()
