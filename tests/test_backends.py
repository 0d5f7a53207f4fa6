"""ONNX Runtime against PyTorch, saved formats, and life without PyTorch."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest
import spacy
from numba.core import caching

from spacy_synsem.backends.onnx_runner import OnnxRunner
from spacy_synsem.jit import jit

from .helpers import ROOT, TEXTS, analysis, build, gold_analyses, module_of, random_texts, train
from .test_encoders import NGRAM_ENCODER, encode

ON_PYTORCH = {"components.synsem_encoder.compiled": False}
# Makes PyTorch and all that comes with the extras look absent.
WITHOUT_EXTRAS = """import sys
sys.modules.update(dict.fromkeys(["torch", "onnx", "onnxscript", "transformers", "peft"]))
import spacy
"""


def disagreement(first, second, texts):
    """The share of words that two pipelines analyse differently, as rounding decides a near tie."""
    found = [{(n, *row) for n, doc in enumerate(nlp.pipe(texts)) for row in analysis(doc)} for nlp in (first, second)]
    return len(found[0] - found[1]) / len(found[0])


def run_without_extras(program, *arguments, **settings):
    command = [sys.executable, "-c", WITHOUT_EXTRAS + program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **settings)


def test_the_shipped_pipeline_agrees_with_pytorch(shipped):
    plain, texts = spacy.load("zh_synsem", config=ON_PYTORCH), [a[:-1] + "，" + b for a in TEXTS for b in TEXTS]
    assert 0 < abs(encode(shipped, *texts) - encode(plain, *texts)).mean() < 0.02
    assert disagreement(shipped, plain, texts) < 0.02


def test_vectors_are_the_same_to_the_bit_in_any_batch(shipped):
    texts = ["我", *TEXTS, "𠮷" * 50]
    assert np.array_equal(encode(shipped, *texts), np.concatenate([encode(shipped, text) for text in texts]))


def test_the_other_switches_are_exported_and_run_without_pytorch(tmp_path):
    nlp = build(
        encoder=NGRAM_ENCODER,
        tagger={"model": {"@architectures": "spacy_synsem.GCNTagger.v1", "gate": False, "combine": "sum"}},
        parser={
            "model": {
                "@architectures": "spacy_synsem.Seq2ActionDecoder.v1",
                "history": False,
                "subtree_features": False,
            }
        },
        compiled=True,
    )
    train(nlp, 80)
    nlp.to_disk(tmp_path)
    assert isinstance(nlp.get_pipe("synsem_tagger").runner, OnnxRunner)
    assert encode(nlp, *TEXTS) == pytest.approx(encode(spacy.load(tmp_path, config=ON_PYTORCH), *TEXTS), abs=0.1)
    assert [analysis(doc) for doc in nlp.pipe(TEXTS)] == gold_analyses()
    program = "print([[t.dep_ for t in doc] for doc in spacy.load(sys.argv[1]).pipe(sys.argv[2:])])"
    assert run_without_extras(program, tmp_path, *TEXTS).stdout == f"{[[r[4] for r in g] for g in gold_analyses()]}\n"
    assert b"/site-packages/" not in (tmp_path / "synsem_tagger" / "model").read_bytes()


def test_the_graphs_follow_the_weights_as_they_change():
    nlp = build(compiled=True)
    before = analysis(nlp(TEXTS[1]))
    train(nlp)
    assert before != analysis(nlp(TEXTS[1])) == gold_analyses()[1]
    module_of(nlp, "seq2action_parser").output.weight.data.neg_()
    assert analysis(nlp(TEXTS[1])) != gold_analyses()[1]


def test_without_pytorch_it_predicts_saves_and_names_the_extra_and_leaves_no_trace(tmp_path):
    program = """
nlp = spacy.load("zh_synsem")
nlp.add_pipe("synsem_confidence")
nlp.to_disk(sys.argv[1])
doc = spacy.load(sys.argv[1])("我喜欢音乐。")
print(doc[1].text, doc[1]._.head_confidence > 0.9, len(__import__("os").listdir("/proc/self/task")) <= 2)
nlp.update([spacy.training.Example(doc, doc)])
"""
    (home := tmp_path / "home").mkdir()
    unset = ("CI", "ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME")
    environment = {name: own for name, own in os.environ.items() if name not in unset} | {"HOME": str(home)}
    result = run_without_extras(program, tmp_path / "saved", env=environment | {"OPENBLAS_NUM_THREADS": "1"})
    assert result.stdout == "喜欢 True True\n", result.stderr
    assert result.stderr.splitlines()[-1].endswith("need the train extra: pip install 'spacy-synsem[train]'.")
    assert not list(home.iterdir())


def test_compiling_needs_no_folder_that_can_be_written(monkeypatch):
    def refuse(self):
        raise OSError("read-only")

    def double(number):
        return 2 * number

    monkeypatch.setattr(caching._CacheLocator, "ensure_cache_path", refuse)
    with pytest.raises(RuntimeError):
        numba.njit(cache=True)(double)
    assert jit(double)(2) == 4


def test_threads_share_one_pipeline():
    nlp, texts = spacy.load("zh_synsem"), TEXTS * 5 + random_texts(40)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda text: analysis(nlp(text)), texts)) == list(map(analysis, nlp.pipe(texts)))


@pytest.fixture(params=["small", "transformer"])
def format_1(request, tmp_path):
    shutil.unpack_archive(ROOT / "models" / "format1_samples" / f"{request.param}.zip", tmp_path / "old")
    return tmp_path / "old"


def test_format_1_opens_with_its_dictionary_and_saves_as_the_current_one(format_1, tmp_path):
    spacy.load(format_1).to_disk(tmp_path / "new")
    for nlp in map(spacy.load, (format_1, tmp_path / "new")):
        assert [analysis(doc) for doc in nlp.pipe(TEXTS)] == gold_analyses()
        assert [(token.text, token.tag_) for token in nlp("計畫生育")] == [("計畫生育", "NN")]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-3000] + bytes(3000), lambda data: data[:-3000], lambda data: bytes(len(data))]
)
def test_damaged_weights_are_refused_by_name(format_1, trained_folder, tmp_path, damage):
    shutil.copytree(trained_folder, tmp_path / "new")
    for path in (format_1 / "synsem_encoder/model", tmp_path / "new/seq2action_parser/model"):
        path.write_bytes(damage(path.read_bytes()))
        with pytest.raises(ValueError, match=f"{path} is damaged"):
            spacy.load(path.parent.parent)


def test_a_pipeline_folds_by_the_table_that_it_was_saved_with(trained_folder, tmp_path):
    shutil.copytree(trained_folder, tmp_path, dirs_exist_ok=True)
    path = tmp_path / "synsem_encoder" / "cfg"
    sources, targets = json.loads(path.read_text())["folding"]
    assert targets[sources.index("書")] == "书"
    path.write_text(json.dumps({"folding": ["甲乙", "喜欢"]}))
    assert np.array_equal(encode(spacy.load(tmp_path), "我甲乙"), encode(spacy.load(trained_folder), "我喜欢"))
