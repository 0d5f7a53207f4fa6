"""Training a new pipeline on whatever a corpus annotates."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.train import train
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config, load_model_from_config
from thinc.api import Config

from ..corpus.docbin import write_docs
from ..knowledge.facts import KINDS
from ..sources.registry import DRAFT, NONE, Sources
from ..tokens import UNSEGMENTED
from .annotating import FOLDS, add_drafts, add_facts, count_characters, has_tree, split_paragraphs

DEFAULT_CONFIG = Path(__file__).with_name("small.cfg")
_TAGGER, _PARSER, _NER = "synsem_tagger", "seq2action_parser", "ner"
_EPOCHS, _FEWEST_STEPS, _MOST_STEPS = 20, 200, 20_000
_CHARACTERS_A_STEP = 1400
_LARGE_CORPUS = 1_000_000  # characters, from which a small network is more likely to learn too little than too much
_FOR_A_LARGE_CORPUS = {
    "components.synsem_encoder.model.dropout": 0.15,
    "components.synsem_tagger.model.dropout": 0.1,
    "components.seq2action_parser.model.dropout": 0.1,
    "training.optimizer.L2": 0.02,
}
_MOST_DEV_DOCS = 1000  # for the checks during training


def train_pipeline(
    docs: Sequence[Doc],
    dev: Sequence[Doc],
    folder: Path,
    *,
    config_path: Path | None = None,
    steps: int | None = None,
    overrides: Mapping[str, Any] = {},
    gpu: int = -1,
) -> Language:
    """Leaves in the folder the corpora and the config, with which `spacy train` repeats the run."""
    if not config_path and count_characters(docs) >= _LARGE_CORPUS:
        overrides = {**_FOR_A_LARGE_CORPUS, **overrides}
    config, docs = _filled(config_path or DEFAULT_CONFIG, overrides), split_paragraphs(docs)
    if steps or not (config["training"]["max_steps"] or config["training"]["max_epochs"]):
        _set_steps(config, steps or default_steps(docs))
    trees = sum(map(has_tree, docs))
    has_words = any(UNSEGMENTED not in doc.user_data for doc in docs)
    for name, is_taught in ((_TAGGER, has_words), (_PARSER, trees), (_NER, any(doc.ents for doc in docs))):
        if not is_taught:
            _remove(config, name)
    if len(config["nlp"]["pipeline"]) < 2:
        raise ValueError("The corpus annotates nothing that the config's components learn.")
    folder.mkdir(parents=True, exist_ok=True)
    if tagger := config["components"].get(_TAGGER):
        drafted = [kind for kind in KINDS if tagger[kind] == DRAFT]
        add_facts(docs, Sources(**{kind: tagger[kind] for kind in KINDS if kind not in drafted}))
        if trees < FOLDS:
            tagger.update(dict.fromkeys(drafted, NONE))
        elif drafted:
            drafter = _filled(DEFAULT_CONFIG, {})
            for name in (_TAGGER, _NER):
                _remove(drafter, name)
            # Half of the trees, for half of the epochs.
            _set_steps(drafter, max(1, (steps or default_steps([*filter(has_tree, docs)])) // 4), checks=1)
            drafter.to_disk(folder / "draft.cfg", interpolate=False)
            add_drafts(docs, drafted, folder / "draft.cfg", {}, gpu)
    for name, own in (("train", docs), ("dev", dev[:: -(-len(dev) // _MOST_DEV_DOCS)])):
        write_docs(own, folder / f"{name}.spacy")
        config["paths"][name] = str(folder / f"{name}.spacy")
    config.to_disk(folder / "config.cfg", interpolate=False)
    train(folder / "config.cfg", folder, use_gpu=gpu)
    return spacy.load(folder / "model-best")


def default_steps(docs: Sequence[Doc]) -> int:
    return min(max(_EPOCHS * count_characters(docs) // _CHARACTERS_A_STEP, _FEWEST_STEPS), _MOST_STEPS)


def _filled(path: Path, overrides: Mapping[str, Any]) -> Config:
    config = load_model_from_config(load_config(path), auto_fill=True).config
    return Config().from_str(config.to_str(interpolate=False), interpolate=False, overrides=dict(overrides))


def _set_steps(config: Config, steps: int, checks: int = 4) -> None:
    # spaCy saves a pipeline only when it checks it, so the last step has to be a check.
    frequency = -(-steps // checks)
    config["training"].update(max_steps=-(-steps // frequency) * frequency, max_epochs=0, eval_frequency=frequency)


def _remove(config: Config, component: str) -> None:
    if config["components"].pop(component, None):
        config["nlp"]["pipeline"].remove(component)
        config["training"]["score_weights"] = {}
