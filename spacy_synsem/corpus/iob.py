"""Entity tags, in IOB2 and its relatives: IOB1, BIO, BMES, BIOES, BMEO and BILOU."""

from collections.abc import Iterable, Sequence

import regex

ENTITY_FORMATS = ("iob2", "iob", "bio", "bmes", "bioes", "bmeo")  # as options and as suffixes; one reader takes all
ENTITY_TAG = regex.compile(r"[Oo]|[BIMESLU][-_]\S+")
MISC_KEY = "NE"  # the one that `spacy convert` reads
MISC_KEYS = (MISC_KEY, "NER", "ner", "name")


def to_iob2(tags: Iterable[str]) -> list[str]:
    """As in CoNLL's scorer, a tag that cannot go on with an entity begins one."""
    converted, opened = [], None
    for tag in tags:
        if len(tag) == 1:
            converted.append("O")
            opened = None
        else:
            label = "PERSON" if tag[2:] == "PER" else tag[2:]
            converted.append(f"I-{label}" if tag[0] in "IMEL" and label == opened else f"B-{label}")
            opened = label if tag[0] in "BIM" else None
    return converted


def tags_in_misc(columns: Sequence[str]) -> list[str] | None:
    """The IOB2 tags in a sentence's MISC columns, if it has any. A word without one is outside."""
    tags = [_tag_in_misc(misc) for misc in columns]
    return to_iob2(tag or "O" for tag in tags) if any(tags) else None


def _tag_in_misc(misc: str) -> str | None:
    notes = (note.partition("=") for note in misc.split("|"))
    return next((value for key, _, value in notes if key in MISC_KEYS and ENTITY_TAG.fullmatch(value)), None)
