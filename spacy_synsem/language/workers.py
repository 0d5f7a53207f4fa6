"""`nlp.pipe(n_process=...)`.

spaCy's own workers hang for good after an error or a `break`, and serialize each Doc token by token. Ours send a
batch back as one table where they can.
"""

import multiprocessing
import pickle
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any

from spacy.tokens import Doc
from spacy.tokens.underscore import Underscore
from spacy.vocab import Vocab

from ..labels import label_id
from ..tokens.docs import labels_in, write_docs
from .stages import CHARACTERS_AT_ONCE, Item, Text, batches

_work: dict[str, Any] = {}  # in a worker: its pipeline, and the settings of the call


def pipe_in_workers(nlp: Any, items: Iterable[Item], count: int, settings: dict[str, Any]) -> Iterator[Doc]:
    executor = ProcessPoolExecutor(count, initializer=_start, initargs=(nlp, settings, Underscore.get_state()))
    running: deque[tuple[Future[Any], list[Any]]] = deque()
    workers = set[Any]()
    try:
        for batch in batches(items, settings["batch_size"], 2 * CHARACTERS_AT_ONCE):
            contexts = [item.context if isinstance(item, Text) else item._context for item in batch]
            texts = [item.text if isinstance(item, Text) else item.to_bytes() for item in batch]
            others = multiprocessing.active_children()
            running.append((executor.submit(_analyse, texts), contexts))
            workers |= set(multiprocessing.active_children()).difference(others)
            if len(running) > 2 * count:  # which bounds the memory
                yield from _receive(*running.popleft(), nlp.vocab)
        while running:
            yield from _receive(*running.popleft(), nlp.vocab)
    finally:
        if running:  # rather than wait for what nobody will read
            for worker in workers:
                worker.kill()
            # A worker may have died halfway through a reply, and the pool would wait for the rest for good.
            executor._result_queue._writer.close()  # type: ignore[attr-defined]
        executor.shutdown(cancel_futures=True)


def _receive(future: Future[Any], contexts: list[Any], vocab: Vocab) -> Iterator[Doc]:
    results, error = future.result()
    for numbers, content, labels in results:
        for label in labels:
            label_id(label)
        docs = [Doc(vocab).from_bytes(content)] if isinstance(content, bytes) else write_docs(content, vocab)
        for number, doc in zip(numbers, docs, strict=True):
            doc._context = None if number is None else contexts[number]
            yield doc
    if error:
        raise error


def _start(nlp: Any, settings: dict[str, Any], extensions: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Underscore.load_state(extensions)
    _work.update(nlp=nlp, settings=settings)


def _analyse(texts: list[str | bytes]) -> tuple[list[Any], Exception | None]:
    """What was finished, as (the items' numbers, a table or a Doc's bytes, the labels); and what stopped the rest."""
    nlp, settings, results = _work["nlp"], _work["settings"], list[Any]()
    items: list[Any] = []
    for number, text in enumerate(texts):
        items.append(Text(text, number) if isinstance(text, str) else Doc(nlp.vocab).from_bytes(text))
        if isinstance(text, bytes):
            items[-1]._context = number
    try:
        (_, stage), *others = nlp.stages(settings["disable"])
        if not others and hasattr(stage, "tables") and type(items[0]) is Text:
            for table, batch in stage.tables(items, settings["batch_size"]):
                results.append(([item.context for item in batch], table, labels_in(table)))
        else:
            for doc in nlp.pipe_items(items, **settings):
                results.append(([doc._context], doc.to_bytes(), ()))
    except Exception as error:
        return results, _portable(error)
    return results, None


def _portable(error: Exception) -> Exception:
    """An error that the parent cannot unpickle would break the pool."""
    try:
        return pickle.loads(pickle.dumps(error))
    except Exception:
        return ValueError(f"{type(error).__name__}: {error}")
