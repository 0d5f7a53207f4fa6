"""Label raw text with the teacher, a shard at a time. Run again, it goes on where it stopped."""

import argparse
import sys
from itertools import islice
from pathlib import Path

from spacy.util import minibatch
from weasel.util import get_checksum

from spacy_synsem.evaluation.pairing import read_gold
from spacy_synsem.language.loading import load_pipeline

from .label_files import teacher_of, write_labels
from .raw_text import choose_sentences, read_passages

SENTENCES_A_SHARD = 4000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path)
    parser.add_argument("raw", type=Path, help="the folder of raw text")
    parser.add_argument("output", type=Path)
    parser.add_argument("--held-out", type=Path, nargs="+", required=True, help="treebanks to keep out")
    parser.add_argument("--shards", type=int, default=0, help="stop after so many; 0 labels everything")
    parser.add_argument("--jobs", type=int, default=1, help="processes; on a CPU, one a core is fastest")
    parser.add_argument("--gpu-id", type=int, default=-1)
    options = parser.parse_args()
    teacher = get_checksum(options.teacher / "seq2action_parser" / "model")
    for path in options.output.glob("*.npz"):
        if teacher_of(path) != teacher:
            sys.exit(f"{path} is another teacher's. Empty {options.output} to label again.")
    held_out = [doc.text for path in options.held_out for doc in read_gold(path)]
    shards = list(minibatch(choose_sentences(read_passages(options.raw), held_out), SENTENCES_A_SHARD))
    paths = {
        options.output / f"{number:03}.npz": shard for number, shard in enumerate(shards[: options.shards or None], 1)
    }
    missing = {path: shard for path, shard in paths.items() if not path.exists()}
    texts = (excerpt.text for shard in missing.values() for excerpt in shard)
    docs = load_pipeline(options.teacher, gpu_id=options.gpu_id).pipe(texts, batch_size=400, n_process=options.jobs)
    for path, shard in missing.items():
        write_labels(path, shard, list(islice(docs, len(shard))), teacher)
        print(f"{path} of {len(shards)}: {sum(len(excerpt.text) for excerpt in shard):,} characters", flush=True)


if __name__ == "__main__":
    main()
