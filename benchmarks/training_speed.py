"""Characters a second in training, on one core or a GPU, once PyTorch has met the batches' shapes."""

import argparse
import random
import time
from itertools import islice
from pathlib import Path

import spacy
import torch
from spacy.cli._util import parse_config_overrides
from spacy.training.initialize import init_nlp
from spacy.util import load_config, registry

STEPS = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("config", type=Path)
    parser.add_argument("overrides", nargs=argparse.REMAINDER, help="as for spacy train")
    options = parser.parse_args()
    torch.set_num_threads(1)
    if options.gpu_id >= 0:
        spacy.require_gpu(options.gpu_id)
    nlp = init_nlp(load_config(options.config, overrides=parse_config_overrides(options.overrides)))
    config, optimizer = nlp.config.interpolate(), nlp.create_optimizer()
    parts = registry.resolve({"corpus": config["corpora"]["train"], "batcher": config["training"]["batcher"]})
    random.seed(0)
    batches = list(islice(parts["batcher"](parts["corpus"](nlp)), STEPS))
    characters = sum(len(example.text) for batch in batches for example in batch)
    for title in ("first pass", "second pass"):
        start = time.perf_counter()
        for batch in batches:
            nlp.update(batch, sgd=optimizer)
        print(f"{title}: {characters / (time.perf_counter() - start):,.0f} characters a second")


if __name__ == "__main__":
    main()
