"""Race a pipeline against zh_core_web_sm without NER, on one core, in turns. Linux only."""

# ruff: noqa: E402
import os

ALL_CORES = os.sched_getaffinity(0)
os.environ["OMP_NUM_THREADS"] = "1"  # before PyTorch and NumPy read it

import argparse
import json
import random
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import spacy
from spacy.language import Language

from scripts.raw_text import read_passages
from spacy_synsem.evaluation.pairing import read_gold

PEER, ROUNDS = "zh_core_web_sm", 3
_CHILD = """
import itertools, json, sys, spacy
nlp, marks, done = spacy.load(sys.argv[1], exclude=["ner"]), [int(mark) for mark in sys.argv[2:]], 0
texts = json.load(sys.stdin)
for doc in nlp.pipe(itertools.cycle(texts) if marks[-1] else texts):
    if (done := done + len(doc.text)) >= marks[0]:
        print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
        if not (marks := marks[1:]):
            break
"""


def seconds(work: Callable[[], Iterable[object]]) -> float:
    start = time.perf_counter()
    deque(work(), maxlen=0)
    return time.perf_counter() - start


def piped(nlp: Language, texts: list[str], **settings: int) -> float:
    return seconds(lambda: nlp.pipe(texts, **settings))  # type: ignore[call-overload]


def child(pipeline: str, texts: list[str], *marks: int) -> list[float]:
    """The peak megabytes of a new process, each time that it has analysed so many characters."""
    command = [sys.executable, "-c", _CHILD, pipeline, *map(str, marks)]
    return [int(peak) / 1024 for peak in subprocess.check_output(command, input=json.dumps(texts), text=True).split()]


def paragraphs(folder: Path) -> list[str]:
    passages = [passage for own in read_passages(folder).values() for passage in own]
    random.Random(0).shuffle(passages)
    return ["".join(passages[first : first + 10]) for first in range(0, len(passages), 10)]


def race(options: argparse.Namespace, texts: list[str]) -> Iterator[str]:
    """Each round has sentences that neither pipeline has seen."""
    for title, ours_off, peers_off in (("everything", [], []), ("words and tags", ["seq2action_parser"], ["parser"])):
        both = spacy.load(options.pipeline, disable=ours_off), spacy.load(PEER, exclude=["ner", *peers_off])
        for nlp in both:
            piped(nlp, texts[:60])
        rounds = [texts[60 + number :: ROUNDS] for number in range(ROUNDS)]
        costs = [[1e6 * piped(nlp, own[40:]) / len("".join(own[40:])) for nlp in both] for own in rounds]
        waits = [[1000 * seconds(map(nlp, own[:40]).__iter__) / 40 for nlp in both] for own in rounds]
        yield f"{title}: throughput {median(b / a for a, b in costs):.2f}x, {_medians(costs)} µs a character"
        yield f"{title}: latency {median(a / b for a, b in waits):.2f}x, {_medians(waits)} ms"


def start(options: argparse.Namespace, texts: list[str]) -> Iterator[str]:
    both = (options.pipeline, PEER)
    rounds = [[seconds(partial(child, name, texts[:1], 0)) for name in both] for _ in range(2)]
    yield f"time to first result {median(a / b for a, b in rounds):.2f}x, {_medians(rounds)} s"
    (ours,), (peers,) = (child(name, texts, 30_000) for name in both)
    yield f"peak memory {ours / peers:.2f}x, {ours:.0f} / {peers:.0f} MB"


def scaling(options: argparse.Namespace, texts: list[str]) -> Iterator[str]:
    nlp, text = spacy.load(options.pipeline), "".join(texts)
    for title, own in (("with", text[:10_000]), ("without", "".join(filter(str.isalpha, text))[:10_000])):
        nlp(own)
        yield f"ten times the text {title} punctuation: {piped(nlp, [own * 10]) / piped(nlp, [own]):.1f}x the time"


def processes(options: argparse.Namespace, _: list[str]) -> Iterator[str]:
    texts, times = paragraphs(options.raw)[:3000], []
    for count in (2, 1):
        nlp = spacy.load(options.pipeline)  # anew, so that neither run finds the words in its vocabulary
        piped(nlp, texts[:20])
        os.sched_setaffinity(0, sorted(ALL_CORES)[:count])
        times.append(piped(nlp, texts, n_process=count, batch_size=50))
    yield f"two processes: {times[1] / times[0]:.2f}x one"


def dictionary(options: argparse.Namespace, texts: list[str]) -> Iterator[str]:
    """Characters are drawn as often as the text has them, so entries of two match all over, and longer ones seldom."""
    chance, characters = random.Random(0), [character for character in "".join(texts) if character.isalpha()]
    for shortest in (2, 3):
        entries: set[str] = set()
        while len(entries) < 500_000:
            entries.add("".join(chance.choices(characters, k=chance.randint(shortest, 6))))
        plain, loaded = spacy.load(options.pipeline), spacy.load(options.pipeline)
        began = time.perf_counter()
        loaded.tokenizer.add_words(entries)  # type: ignore[union-attr]
        loaded(texts[0])
        yield f"500,000 entries of {shortest} to 6 characters load in {time.perf_counter() - began:.1f} s"
        plain(texts[0])
        ratios = [piped(plain, texts[n::ROUNDS]) / piped(loaded, texts[n::ROUNDS]) for n in range(ROUNDS)]
        yield f"and leave {100 * median(ratios):.0f}% of the throughput"


def streaming(options: argparse.Namespace, _: list[str]) -> Iterator[str]:
    short, long = child(options.pipeline, paragraphs(options.raw), 10**6, 10**7)
    yield f"peak memory for 10M characters {long / short:.2f}x that for 1M, {long:.0f} / {short:.0f} MB"


def compiled(options: argparse.Namespace, texts: list[str]) -> Iterator[str]:
    """The default path against plain PyTorch in fp32."""
    nlp, rounds = spacy.load(options.pipeline), []
    encoder = nlp.get_pipe("synsem_encoder")
    for number in range(3):
        times = []
        for is_default in (True, False):
            encoder.compiled = encoder.network.bf16 = is_default  # type: ignore[attr-defined]
            times.append(piped(nlp, texts[number::30] if number else texts[:1]))
        rounds.append(times)
    yield f"the default path: {median(plain / ours for ours, plain in rounds[1:]):.2f}x the throughput of fp32"


def _medians(rounds: list[list[float]]) -> str:
    return " / ".join(f"{median(column):.1f}" for column in zip(*rounds, strict=True))


def main() -> None:
    measures = {
        measure.__name__: measure for measure in (race, start, scaling, processes, dictionary, streaming, compiled)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("raw", type=Path, help="the project's folder of raw text")
    parser.add_argument("treebanks", type=Path, nargs="+")
    parser.add_argument("--only", nargs="+", choices=measures, default=list(measures))
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(ALL_CORES)})
    texts = [doc.text for path in options.treebanks for doc in read_gold(path)]
    for name in options.only:
        for line in measures[name](options, texts):
            print(line, flush=True)


if __name__ == "__main__":
    main()
