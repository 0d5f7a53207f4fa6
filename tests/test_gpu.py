"""`make test-gpu`: both components train on the GPU, and predict there as they do on the CPU."""

import subprocess
import sys
from time import perf_counter

import pytest
import spacy
from thinc.compat import has_gpu

from spacy_synsem.corpus.docbin import write_docs

from .helpers import ROOT, TEXTS, analysis, toy_examples

pytestmark = pytest.mark.skipif(not has_gpu, reason="needs a GPU: CUDA with CuPy, or Apple's")
_STEPS = 200


@pytest.fixture(autouse=True)
def back_to_the_cpu():
    yield
    spacy.require_cpu()


def timed_analyses(nlp, texts):
    """And the characters a second, after a warm-up."""
    list(nlp.pipe(texts[:100]))
    start = perf_counter()
    docs = list(nlp.pipe(texts))
    return list(map(analysis, docs)), sum(map(len, texts)) / (perf_counter() - start)


def assert_devices_agree(name):
    texts = TEXTS + [first[:-1] + "，" + second for first in TEXTS for second in TEXTS] * 10
    on_cpu, cpu_speed = timed_analyses(spacy.load(name), texts)
    spacy.require_gpu(0)
    nlp = spacy.load(name)
    on_gpu, gpu_speed = timed_analyses(nlp, texts)
    assert all(nlp.get_pipe(own).network.is_on_gpu for own in ("synsem_encoder", "synsem_tagger", "seq2action_parser"))
    print(f"Characters a second: {gpu_speed:,.0f} on the GPU, {cpu_speed:,.0f} on the CPU")
    # The two round differently, which decides near ties.
    words = [{(number, *word) for number, own in enumerate(found) for word in own} for found in (on_cpu, on_gpu)]
    assert len(words[0] & words[1]) > 0.9 * len(words[0])


@pytest.mark.parametrize("name", ["quick", "trf"])
def test_spacy_train(name, untrained, tiny_bert, tmp_path):
    write_docs([example.reference for example in toy_examples(untrained)] * 4, corpus := tmp_path / "toy.spacy")
    settings = {"paths.train": corpus, "paths.dev": corpus, "training.max_steps": _STEPS}
    settings |= {"training.eval_frequency": _STEPS, "training.optimizer.learn_rate.initial_rate": 0.01}
    if name == "trf":
        settings["components.synsem_encoder.model.name"] = tiny_bert
        settings["components.synsem_encoder.model.frozen_layers"] = 0
    command = [
        sys.executable,
        "-m",
        "spacy",
        "train",
        ROOT / "configs" / f"{name}.cfg",
        "-o",
        tmp_path,
        "--gpu-id",
        "0",
    ]
    start = perf_counter()
    subprocess.run([*command, *(f"--{key}={value}" for key, value in settings.items())], check=True)
    print(f"{_STEPS} steps, with starting and saving: {perf_counter() - start:.0f} s")
    scores = spacy.util.load_meta(tmp_path / "model-last" / "meta.json")["performance"]
    assert scores["words_f"] > 0.9 and scores["las_f"] > 0.7
    assert_devices_agree(tmp_path / "model-last")


def test_the_shipped_pipeline():
    assert_devices_agree("zh_synsem")
