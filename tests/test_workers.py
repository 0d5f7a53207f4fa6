"""`nlp.pipe(n_process=2)`."""

import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor
from itertools import cycle
from multiprocessing.connection import Connection

import pytest
import spacy
from spacy.language import Language

from .helpers import TEXTS, random_texts


@Language.component("test_categorizer")
def categorize(doc):
    if doc.text == "死":
        os._exit(1)
    doc.cats["long"], doc.spans["first"] = len(doc) > 3, [doc[:1]]
    return doc


@pytest.mark.parametrize("added", [None, "synsem_confidence", "test_categorizer"])
def test_docs_come_back_whole_and_in_order(added):
    nlp, texts = spacy.load("zh_synsem"), ["", *TEXTS, *random_texts(30)]
    if added:
        nlp.add_pipe(added)
    inputs = [*texts, *map(nlp.make_doc, TEXTS[:2])]
    contexts = [(text, lambda: None) for text in inputs]  # which cannot be pickled
    found = list(nlp.pipe(contexts, as_tuples=True, n_process=2, batch_size=7))
    assert [context for _, context in found] == [context for _, context in contexts]
    assert [(doc.to_json(), doc.user_data) for doc, _ in found] == [
        (d.to_json(), d.user_data) for d in nlp.pipe(inputs)
    ]


def test_a_bad_text_stops_the_stream_where_it_stands(shipped):
    docs = []
    with pytest.raises(ValueError, match="lone surrogate"):
        docs.extend(shipped.pipe([*TEXTS * 40, "\ud83d", *TEXTS * 400], n_process=2, batch_size=50))
    assert len(docs) == 40 * len(TEXTS) and not multiprocessing.active_children()


def test_a_break_ends_the_workers(shipped):
    for doc in shipped.pipe(cycle(TEXTS), n_process=2):
        assert doc.text == TEXTS[0]
        break
    assert not multiprocessing.active_children()


def test_a_break_ends_a_worker_that_is_halfway_through_a_reply(shipped, monkeypatch):
    parent, send = os.getpid(), Connection._send

    def stall(self, data):
        if os.getpid() != parent and len(data) > 4000:
            wanted.wait()
            send(self, data[:-1])
            sent.set()
            time.sleep(600)
        send(self, data)

    wanted, sent = multiprocessing.Event(), multiprocessing.Event()
    monkeypatch.setattr(Connection, "_send", stall)
    docs = shipped.pipe(["好", "她在图书馆看书。" * 100], n_process=2, batch_size=1)
    next(docs)
    wanted.set()
    assert sent.wait(60)
    docs.close()
    assert not multiprocessing.active_children()


def test_a_dead_worker_is_an_error():
    nlp = spacy.load("zh_synsem")
    nlp.add_pipe("test_categorizer")
    with pytest.raises(BrokenExecutor):
        list(nlp.pipe([*TEXTS, "死"], n_process=2))


def test_pytorch_survives_a_fork_and_a_stream_can_be_left_open():
    program = """if True:
        import spacy, torch
        torch.set_num_threads(2)
        nlp = spacy.load("zh_synsem", config={"components.synsem_encoder.compiled": False})
        texts = ["她在图书馆看书，老师买了三本词典。" * 20] * 8
        torch.ones(1_000_000).sum()  # starts OpenMP's threads, as loading a transformer does
        assert [d.text for d in nlp.pipe(texts, n_process=2, batch_size=2)] == texts  # each worker builds the modules
        assert [d.text for d in nlp.pipe(texts)] == [d.text for d in nlp.pipe(texts, n_process=2, batch_size=2)]
        assert torch.get_num_threads() == 2
        unfinished = nlp.pipe(texts * 5, n_process=2, batch_size=2)
        next(unfinished)
    """
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=300, check=False)
    assert (result.returncode, result.stderr) == (0, b"")
