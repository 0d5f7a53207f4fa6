"""GSD's words inside a joined word."""

from typing import NamedTuple

from spacy.tokens import Token

# The name under which a table's extensions, and so a Doc's user data, hold the parts of a joined word: a line for
# each, with its distance from the word's start, its length and its two tags, parted by tabs. With no offset in it,
# that survives `as_doc`, and as a string it comes back the same from every kind of serialization.
SHORT_WORDS = "synsem_short_words"
_EARLIER_KEY = "synsem.short_words.v1"


class ShortWord(NamedTuple):
    text: str
    idx: int
    pos: str
    tag: str


def read_parts(stored: str) -> list[tuple[int, int, str, str]]:
    lines = (line.split("\t") for line in stored.split("\n") if line)
    return [(int(distance), int(length), pos, tag) for distance, length, pos, tag in lines]


def write_parts(parts: list[tuple[int, int, str, str]]) -> str:
    return "\n".join([f"{distance}\t{length}\t{pos}\t{tag}" for distance, length, pos, tag in parts])


def short_words(token: Token) -> list[ShortWord]:
    """The token itself, unless it was joined from several words."""
    data, text, idx = token.doc.user_data, token.text, token.idx
    # A word that was retokenized later no longer ends where its last part does.
    if (parts := read_parts(data.get(("._.", SHORT_WORDS, idx, None), ""))) and sum(parts[-1][:2]) == len(text):
        return [ShortWord(text[start : start + length], idx + start, pos, tag) for start, length, pos, tag in parts]
    if (earlier := data.get((_EARLIER_KEY, idx))) and "".join(part[0] for part in earlier) == text:
        return [ShortWord(*part) for part in earlier]
    return [ShortWord(text, idx, token.pos_, token.tag_)]
