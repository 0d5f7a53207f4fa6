"""Facts kept in a training Doc's `user_data`, so that training never runs a source."""

from collections.abc import Sequence

from spacy.tokens import Doc

from .facts import Facts

KEY = "synsem.facts.v1"


def store_facts(doc: Doc, facts: Facts, kinds: Sequence[str]) -> None:
    """Keep these kinds of fact, whose offsets count from the Doc's start."""
    doc.user_data[KEY] = {**doc.user_data.get(KEY, {}), **{kind: getattr(facts, kind) for kind in kinds}}


def stored_facts(doc: Doc, kinds: Sequence[str]) -> Facts:
    """These kinds of fact, with offsets counted from the Doc's start."""
    stored = doc.user_data.get(KEY, {})
    if missing := [kind for kind in kinds if kind not in stored]:
        raise ValueError(
            f"The training text {doc.text[:20]!r} has no stored {missing[0]}. Run `synsem knowledge` on the corpus, "
            f"or set the tagger's {missing[0]} to 'none'."
        )
    return Facts(**{kind: stored[kind] for kind in kinds})
