"""Label raw text with the teacher, a shard at a time. Run again, it goes on where it stopped."""

import argparse
import sys
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.util import minibatch
from weasel.util import get_checksum

from spacy_synsem.language.loading import load_pipeline

from .label_files import holds_labels, write_labels
from .sampling import sample_raw_text

SENTENCES_A_SHARD = 4000


def load_teacher(name: str, gpu_id: int) -> Language:
    """It labels in the treebank's conventions, as the student's gold data is."""
    nlp = load_pipeline(name, gpu_id=gpu_id)
    if "synsem_conventions" in nlp.pipe_names:
        nlp.disable_pipe("synsem_conventions")
    return nlp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", help="a pipeline's folder or name")
    parser.add_argument("raw", type=Path, help="the folder of raw text")
    parser.add_argument("output", type=Path)
    parser.add_argument("--held-out", type=Path, nargs="+", required=True, help="corpora or folders to keep out")
    parser.add_argument("--shards", type=int, default=0, help="stop after so many; 0 labels everything")
    parser.add_argument("--jobs", type=int, default=1, help="processes; on a CPU, one a core is fastest")
    parser.add_argument("--gpu-id", type=int, default=-1)
    options = parser.parse_args()
    nlp = load_teacher(options.teacher, options.gpu_id)
    teacher = get_checksum(Path(str(nlp.path), "seq2action_parser"))
    planned = minibatch(sample_raw_text(options.raw, options.held_out), SENTENCES_A_SHARD)
    shards = {options.output / f"{number:03}.npz": shard for number, shard in enumerate(planned, 1)}
    for path in sorted(options.output.glob("*.npz")):
        if not holds_labels(path, shards.get(path, []), teacher):
            sys.exit(f"{path} has another teacher's labels, or other sentences. Empty {options.output} to label again.")
    missing = {path: shard for path, shard in islice(shards.items(), options.shards or None) if not path.exists()}
    texts = (excerpt.text for shard in missing.values() for excerpt in shard)
    docs = nlp.pipe(texts, batch_size=400, n_process=options.jobs)
    for path, shard in missing.items():
        write_labels(path, shard, list(islice(docs, len(shard))), teacher)
        print(f"{path} of {len(shards)}: {sum(len(excerpt.text) for excerpt in shard):,} characters", flush=True)


if __name__ == "__main__":
    main()
