"""Race a pipeline against zh_core_web_sm, on one core, in turns. Linux only.

The peer has its NER if the pipeline has. Where PyTorch is installed, spaCy imports it for both, so measure start-up and
memory where it is not.
"""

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
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import spacy
from spacy.language import Language

from scripts.raw_text import read_passages
from spacy_synsem.cli.main import main as synsem
from spacy_synsem.evaluation.pairing import read_gold
from spacy_synsem.output.formats import FORMATS

PEER, ROUNDS = "zh_core_web_sm", 3
_CHILD = """
import itertools, json, sys, spacy
nlp, marks, done = spacy.load(sys.argv[1], exclude=sys.argv[2].split()), [int(mark) for mark in sys.argv[3:]], 0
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


def child(pipeline: str, texts: list[str], *marks: int, exclude: str = "") -> list[float]:
    """The peak megabytes of a new process, each time that it has analysed so many characters."""
    command = [sys.executable, "-c", _CHILD, pipeline, exclude, *map(str, marks)]
    return [int(peak) / 1024 for peak in subprocess.check_output(command, input=json.dumps(texts), text=True).split()]


def paragraphs(folder: Path) -> list[str]:
    passages = [passage for own in read_passages(folder).values() for passage in own]
    random.Random(0).shuffle(passages)
    return ["".join(passages[first : first + 10]) for first in range(0, len(passages), 10)]


def race(options: argparse.Namespace, texts: list[str]) -> Iterator[str]:
    """Each round has sentences that neither pipeline has seen."""
    for title, off in (("everything", []), ("words and tags", ["seq2action_parser", "parser", "ner"])):
        both = spacy.load(options.pipeline, disable=off), spacy.load(PEER, exclude=[*off, options.peer_lacks])
        for nlp in both:
            piped(nlp, texts[:60])
        rounds = [texts[60 + number :: ROUNDS] for number in range(ROUNDS)]
        costs = [[1e6 * piped(nlp, own[40:]) / len("".join(own[40:])) for nlp in both] for own in rounds]
        waits = [[1000 * singly(nlp, own[:40]) / 40 for nlp in both] for own in rounds]
        yield f"{title}: throughput {median(b / a for a, b in costs):.2f}x, {_medians(costs)} µs a character"
        yield f"{title}: latency {median(a / b for a, b in waits):.2f}x, {_medians(waits)} ms"


def start(options: argparse.Namespace, texts: list[str]) -> Iterator[str]:
    both = (options.pipeline, PEER)
    rounds = [
        [seconds(partial(child, name, texts[:1], 0, exclude=options.peer_lacks)) for name in both] for _ in range(2)
    ]
    yield f"time to first result {median(a / b for a, b in rounds):.2f}x, {_medians(rounds)} s"
    (ours,), (peers,) = (child(name, texts, 30_000, exclude=options.peer_lacks) for name in both)
    yield f"peak memory {ours / peers:.2f}x, {ours:.0f} / {peers:.0f} MB"
    with TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        yield f"the very first result, with nothing compiled: {seconds(partial(child, both[0], texts[:1], 0)):.1f} s"


def scaling(options: argparse.Namespace, texts: list[str]) -> Iterator[str]:
    nlp, text = spacy.load(options.pipeline), "".join(texts)
    for title, own in (("with", text[:10_000]), ("without", "".join(filter(str.isalpha, text))[:10_000])):
        nlp(own)
        ratio = median(piped(nlp, [own * 10]) / piped(nlp, [own]) for _ in range(ROUNDS))
        yield f"ten times the text {title} punctuation: {ratio:.1f}x the time"
    (peak,) = child(options.pipeline, ["".join(paragraphs(options.raw))[:800_000]], 0)
    yield f"peak memory for 800,000 characters in one Doc: {peak:.0f} MB"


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


def lines_and_documents(raw: Path, characters: int) -> dict[str, list[str]]:
    """So many characters of chat lines, and of documents."""
    passages = read_passages(raw)
    chat = "\n".join(line for name, own in passages.items() if "crosswoz" in name.lower() for line in own)
    prose = "".join(paragraphs(raw)).replace("\n", "")
    documents = [prose[start : start + 20_000] for start in range(0, characters, 20_000)]
    return {"chat lines": chat[:characters].splitlines(), "long documents": documents}


def components(options: argparse.Namespace, texts: list[str]) -> Iterator[str]:
    """The time with each component that can be added, or without one that can be left out, over the default's."""
    default, inputs = spacy.load(options.pipeline), lines_and_documents(options.raw, 40_000)
    for name in ("ner", "synsem_conventions", "synsem_long_words", "synsem_confidence"):
        other, is_default = spacy.load(options.pipeline), name in default.pipe_names
        if is_default:
            other.disable_pipe(name)
        elif name.startswith("synsem"):
            other.add_pipe(name)
        runs = {title: partial(piped, texts=own) for title, own in inputs.items()}
        runs["one sentence"] = partial(singly, texts=texts[:40])
        ratios = {title: median(run(other) / run(default) for _ in range(2 + ROUNDS)) for title, run in runs.items()}
        yield f"{'without' if is_default else 'with'} {name}: " + ", ".join(f"{t} {r:.2f}x" for t, r in ratios.items())


def singly(nlp: Language, texts: list[str]) -> float:
    return seconds(lambda: map(nlp, texts))


def formats(options: argparse.Namespace, _: list[str]) -> Iterator[str]:
    """`synsem parse` in this process, less the time that it takes for one character."""

    def parse(texts: list[str], format: str) -> float:
        with TemporaryDirectory() as folder, Path(os.devnull).open("w") as nowhere, redirect_stdout(nowhere):
            Path(folder, "input").write_text("\n".join(texts), encoding="utf-8")
            return seconds(lambda: [synsem(["parse", folder, "--pipeline", options.pipeline, "--format", format])])

    start_up = min(parse(["好"], "words") for _ in range(ROUNDS))
    for title, texts in lines_and_documents(options.raw, 200_000).items():
        costs = {name: 1e6 * (parse(texts, name) - start_up) / len("".join(texts)) for name in FORMATS}
        yield f"{title}, µs a character: " + ", ".join(f"{name} {cost:.1f}" for name, cost in costs.items())


def _medians(rounds: list[list[float]]) -> str:
    return " / ".join(f"{median(column):.1f}" for column in zip(*rounds, strict=True))


def main() -> None:
    measures = {
        measure.__name__: measure
        for measure in (race, start, scaling, processes, dictionary, streaming, components, formats)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("raw", type=Path, help="the project's folder of raw text")
    parser.add_argument("treebanks", type=Path, nargs="+")
    parser.add_argument("--only", nargs="+", choices=measures, default=list(measures))
    options = parser.parse_args()
    options.peer_lacks = "" if "ner" in spacy.load(options.pipeline).pipe_names else "ner"
    os.sched_setaffinity(0, {min(ALL_CORES)})
    texts = [doc.text for path in options.treebanks for doc in read_gold(path)]
    for name in options.only:
        for line in measures[name](options, texts):
            print(line, flush=True)


if __name__ == "__main__":
    main()
