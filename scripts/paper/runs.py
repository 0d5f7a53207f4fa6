"""Training and scoring runs, several at once. A finished run is kept, and never repeated."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from multiprocessing import get_context
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
import spacy
import srsly
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import dot_to_object, load_config
from weasel.util import get_checksum

from spacy_synsem.corpus.files import written_whole
from spacy_synsem.evaluation.pairing import count_by_text, read_gold


class Data(NamedTuple):
    train: Path
    dev: Path
    test: Path
    vectors: Path  # has a folder for each width


class Run(NamedTuple):
    folder: Path  # named by its config and data, so that a change to either makes a new run
    config: str
    test: Path

    @classmethod
    def of(cls, path: Path, overrides: Mapping[str, Any], data: Data, output: Path) -> "Run":
        config, inputs = load_config(path, interpolate=False), [data.train, data.dev, data.test]
        paths = {"paths.train": str(data.train), "paths.dev": str(data.dev)}
        # On PyTorch, so that no figure includes the rounding to integers.
        for name, value in {**paths, "components.synsem_encoder.compiled": False, **overrides}.items():
            section, _, key = name.rpartition(".")
            dot_to_object(config, section)[key] = deepcopy(value)
        if width := config["components"]["synsem_encoder"]["model"].get("embedding_width"):
            config["paths"]["vectors"] = str(vectors := data.vectors / str(width))
            inputs.append(vectors / "vocab" / "vectors")
        text = config.to_str(interpolate=False)
        digest = hashlib.sha256(" ".join([text, *map(get_checksum, inputs)]).encode()).hexdigest()
        return cls(output / f"{path.stem}-{digest[:12]}", text, data.test)

    @property
    def result_path(self) -> Path:
        return self.folder / "result.json"

    def result(self) -> tuple[np.ndarray, float]:
        """The counts of `count_by_text` on the test split, and the minutes that the run took."""
        result = srsly.read_json(self.result_path)
        return np.array(result["counts"]), result["minutes"]


def finish(runs: Iterable[Run], jobs: int, gpu_id: int) -> None:
    """Those that are unfinished, in this order. If one fails, the others still finish."""
    waiting = [run for run in dict.fromkeys(runs) if not run.result_path.exists()]
    print(f"{len(waiting)} runs to train", flush=True)
    if jobs > 1:
        os.environ.setdefault("OMP_NUM_THREADS", str(max(1, (os.cpu_count() or 1) // jobs)))
    with ProcessPoolExecutor(jobs, get_context("spawn")) as workers:
        futures = [workers.submit(_train_and_score, run, gpu_id) for run in waiting]
        try:
            errors = [error for future in futures if (error := future.exception())]
        finally:
            workers.shutdown(cancel_futures=True)  # after an interruption, start no more
    if errors:
        raise errors[0]


def _train_and_score(run: Run, gpu_id: int) -> None:
    start, log_path = monotonic(), run.folder / "train.log"
    print(f"Training: {log_path}", flush=True)
    run.folder.mkdir(parents=True, exist_ok=True)
    (path := run.folder / "config.cfg").write_text(run.config, encoding="utf-8")
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    with log_path.open("w", buffering=1, encoding="utf-8") as log:
        train(init_nlp(load_config(path), use_gpu=gpu_id), run.folder, use_gpu=gpu_id, stdout=log)
    shutil.rmtree(run.folder / "model-last")
    counts = count_by_text(spacy.load(run.folder / "model-best"), read_gold(run.test), punctuation=False)
    with written_whole(run.result_path) as temporary:
        srsly.write_json(temporary, {"counts": counts.tolist(), "minutes": (monotonic() - start) / 60})
