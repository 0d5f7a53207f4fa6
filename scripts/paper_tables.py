"""Train and score the rows of both papers' ablation tables."""

import argparse
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.cli._util import parse_config_overrides
from spacy.cli.train import train

from spacy_synsem.evaluation.pairing import count_by_text, paired_interval, read_gold
from spacy_synsem.evaluation.scoring import METRICS, f_scores
from spacy_synsem.knowledge.facts import KINDS

TAGGER_COLUMNS = {"Words": "words_f", "UPOS": "upos_f", "XPOS": "xpos_f"}
PARSER_COLUMNS = {"Words": "words_f", "XPOS": "xpos_f", "UAS without punctuation": "uas_f"}


class Row(NamedTuple):
    name: str
    overrides: dict[str, Any]
    compared_with: int | None  # another row's number


def tagger_rows(source: str) -> list[Row]:
    def settings(graphs: int, gate: bool = True, combine: str = "concatenate") -> dict[str, Any]:
        own = {kind: source if number < graphs else "none" for number, kind in enumerate(KINDS)}
        own_model = {"model.gate": gate, "model.combine": combine}
        return {f"components.synsem_tagger.{name}": value for name, value in (own | own_model).items()}

    return [
        Row("Baseline", settings(0), None),
        Row("+ dep", settings(1), 1),
        Row("+ dep + syn", settings(2), 1),
        Row("+ dep + syn + sem (gate, concatenation)", settings(3), 1),
        Row("No gate, concatenation", settings(3, gate=False), 4),
        Row("Gate, sum", settings(3, combine="sum"), 4),
        Row("No gate, sum", settings(3, gate=False, combine="sum"), 4),
    ]


def parser_rows() -> list[Row]:
    switches = (
        "components.seq2action_parser.model.history",
        "components.synsem_encoder.model.position_embeddings",
        "components.seq2action_parser.model.subtree_features",
    )
    names = ("BiLSTM joint model", "+ history LSTM", "+ position embeddings", "+ tag and subtree features")
    return [
        Row(name, {switch: number < on for number, switch in enumerate(switches)}, on or None)
        for on, name in enumerate(names)
    ]


def count_run(config: Path, overrides: dict[str, Any], options: argparse.Namespace) -> np.ndarray:
    """A run's counts on the test split. They are kept under a name that any change to the run changes."""
    corpora = [options.work / name for name in (options.train, options.dev, options.test)]
    inputs = b"".join(path.read_bytes() for path in (config, *corpora)) + repr(overrides).encode()
    folder = options.work / "paper" / hashlib.sha256(inputs).hexdigest()[:12]
    if not (folder / "counts.npy").exists():
        paths = {"paths.train": str(corpora[0]), "paths.dev": str(corpora[1])}
        train(config, folder, use_gpu=options.gpu_id, overrides=overrides | paths)
        counts = count_by_text(spacy.load(folder / "model-best"), read_gold(corpora[2]), punctuation=False)
        np.save(folder / "counts.npy", counts)
    return np.load(folder / "counts.npy")


def table(config: Path, rows: list[Row], columns: dict[str, str], options: argparse.Namespace) -> Iterator[str]:
    shared = parse_config_overrides(list(options.set))
    counts = [
        sum(count_run(config, row.overrides | {"system.seed": seed} | shared, options) for seed in options.seeds)
        for row in rows
    ]
    yield f"| | Model | Against | {' | '.join(columns)} |"
    yield "|---" * (3 + len(columns)) + "|"
    for number, (row, own) in enumerate(zip(rows, counts, strict=True), 1):
        scores = 100 * f_scores(np.sum(own, 0))
        cells = [f"{score:.2f}" for score in scores]
        if row.compared_with:
            other = np.asarray(counts[row.compared_with - 1])
            gains, intervals = scores - 100 * f_scores(other.sum(0)), 100 * paired_interval(np.asarray(own), other)
            for metric, (low, high) in enumerate(intervals):
                cells[metric] += f" ({gains[metric]:+.2f}; {low:+.2f} to {high:+.2f})"
        chosen = " | ".join(cells[METRICS.index(metric)] for metric in columns.values())
        yield f"| {number} | {row.name} | {row.compared_with or ''} | {chosen} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    for split in ("train", "dev", "test"):
        parser.add_argument(f"--{split}", required=True, help="a .spacy file, relative to the work folder or absolute")
    parser.add_argument("--tagger-config", type=Path, required=True)
    parser.add_argument("--parser-config", type=Path, required=True)
    parser.add_argument("--source", required=True, help="the tagger's knowledge source on dev and test")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--set", nargs=argparse.REMAINDER, default=[], help="overrides for every run")
    options = parser.parse_args()
    lines = [
        "F1 over all seeds, with the difference from another row and its 95% paired bootstrap interval.\n",
        "## SynSemGCN\n",
        *table(options.tagger_config, tagger_rows(options.source), TAGGER_COLUMNS, options),
        "\n## Seq2Action\n",
        *table(options.parser_config, parser_rows(), PARSER_COLUMNS, options),
    ]
    (options.work / "paper" / "tables.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
