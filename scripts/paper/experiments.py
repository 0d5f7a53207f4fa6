"""The tables to reproduce: each row's settings, and its figures in the paper."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.util import load_config

from spacy_synsem.knowledge.facts import KINDS

CONFIGS = Path("configs")
_TAGGER_COLUMNS = {"Words": "words_f", "UPOS": "upos_f"}
_PARSER_COLUMNS = {"Words": "words_f", "XPOS": "xpos_f", "UAS": "uas_f"}


class Row(NamedTuple):
    name: str
    overrides: dict[str, Any]
    published: tuple[float, ...]  # by column
    against: int | None = None  # another row's number, from 1


class Table(NamedTuple):
    name: str
    title: str
    caption: str
    config: Path
    columns: Mapping[str, str]
    seeds: Sequence[int]
    rows: list[Row]


def plan_tables(source: str, transformer: str, seeds: Sequence[int]) -> list[Table]:
    """The slowest have one seed."""
    return [_seq2action(seeds[:1]), *_bert(source, transformer, seeds[:1]), _components(seeds), *_graphs(source, seeds)]


def _seq2action(seeds: Sequence[int]) -> Table:
    return Table(
        "seq2action",
        "Seq2Action at the paper's sizes",
        "It starts from word2vec vectors. UAS leaves out punctuation. The paper's figures (table 2) are for CTB-5, "
        "which has five times GSD's training words.",
        CONFIGS / "paper/seq2action.cfg",
        _PARSER_COLUMNS,
        seeds,
        [Row("Seq2Action", {}, (97.88, 93.82, 80.47))],
    )


def _components(seeds: Sequence[int]) -> Table:
    switches = (
        "components.seq2action_parser.model.history",
        "components.synsem_encoder.model.position_embeddings",
        "components.seq2action_parser.model.subtree_features",
    )
    published = {
        "BiLSTM joint model": (97.72, 93.12, 79.03),
        "+ decoder LSTM": (97.51, 93.53, 79.62),
        "+ position embeddings": (97.82, 93.42, 80.02),
        "+ tags and subtrees": (97.88, 93.82, 80.47),
    }
    rows = [
        Row(name, {switch: number < on for number, switch in enumerate(switches)}, figures, on or None)
        for on, (name, figures) in enumerate(published.items())
    ]
    caption = "The same model, narrowed. The paper's figures (table 3) are for CTB-5, at full size."
    config = CONFIGS / "paper/seq2action_small.cfg"
    return Table("parts", "Seq2Action's parts", caption, config, _PARSER_COLUMNS, seeds, rows)


def _tagger(source: str, kinds: int, gate: bool = True, combine: str = "concatenate") -> dict[str, Any]:
    settings: dict[str, Any] = {kind: source if number < kinds else "none" for number, kind in enumerate(KINDS)}
    settings |= {"model.gate": gate, "model.combine": combine}
    return {f"components.synsem_tagger.{name}": value for name, value in settings.items()}


def _bert(source: str, transformer: str, seeds: Sequence[int]) -> list[Table]:
    """The paper's 30 epochs need a GPU, so BERT learns as it does in the shipped pipeline."""
    shipped = load_config(CONFIGS / "trf.cfg", interpolate=False)
    schedule = ("max_steps", "max_epochs", "eval_frequency", "batcher", "optimizer")
    shared = {f"training.{name}": shipped["training"][name] for name in schedule}
    shared["components.synsem_encoder.model"] = shipped["components"]["synsem_encoder"]["model"] | {"name": transformer}
    with_gcn = Row("+ SynSemGCN", shared | _tagger(source, 3), (98.31, 95.83), 1)
    as_published = Table(
        "bert",
        "SynSemGCN on BERT",
        f"With the encoder settings and schedule of `configs/trf.cfg`, and graphs from `{source}`. The paper's figures "
        "(table 3, UD1) are means of three runs, on an older release of the same sentences.",
        CONFIGS / "paper/synsemgcn.cfg",
        _TAGGER_COLUMNS,
        seeds,
        [Row("BERT", shared | _tagger(source, 0), (98.20, 95.70)), with_gcn],
    )
    graph_dropout = with_gcn.overrides | {"components.synsem_tagger.model.graph_dropout": 0.3}
    with_dropout = as_published._replace(
        name="dropout",
        title="SynSemGCN on BERT, with graph dropout",
        caption="As row 2 above, with `graph_dropout` 0.3, which the paper does not have.",
        rows=[Row("BERT + SynSemGCN + graph dropout", graph_dropout, with_gcn.published)],
    )
    return [as_published, with_dropout]


def _graphs(source: str, seeds: Sequence[int]) -> list[Table]:
    config, ours = CONFIGS / "paper/synsemgcn_small.cfg", f"On the small encoder, with graphs from `{source}`."
    graphs = [
        Row("No graphs", _tagger(source, 0), (98.25, 95.80)),
        Row("Arcs", _tagger(source, 1), (98.07, 95.89), 1),
        Row("Arcs and constituents", _tagger(source, 2), (98.25, 95.86), 1),
        Row("Arcs, constituents and roles", _tagger(source, 3), (98.24, 95.93), 1),
    ]
    modes = [
        Row("No gate, sum", _tagger(source, 3, False, "sum"), (98.23, 95.83), 4),
        Row("No gate, concatenation", _tagger(source, 3, False), (97.92, 95.91), 4),
        Row("Gate, sum", _tagger(source, 3, True, "sum"), (98.31, 95.94), 4),
        Row("Gate, concatenation", _tagger(source, 3), (98.37, 96.17)),
    ]
    return [
        Table(name, title, f"{ours} The paper's figures {theirs}.", config, _TAGGER_COLUMNS, seeds, rows)
        for name, title, theirs, rows in (
            ("graphs", "SynSemGCN's graphs", "(table 5, UD1) are for RoBERTa", graphs),
            ("gate", "SynSemGCN's gate and combination", "(table 6) are for RoBERTa on PKU's corpus and tags", modes),
        )
    ]
