"""GSD's words inside a joined word."""

from typing import NamedTuple

from spacy.tokens import Token

# The name under which a table's extensions, and so a Doc's user data, hold the parts of a joined word: for each, its
# distance from the word's start, its length and its two tags. With no offset in them, they survive `as_doc`.
SHORT_WORDS = "synsem_short_words"
_EARLIER_KEY = "synsem.short_words.v1"


class ShortWord(NamedTuple):
    text: str
    idx: int
    pos: str
    tag: str


def short_words(token: Token) -> list[ShortWord]:
    """The token itself, unless it was joined from several words."""
    data, text, idx = token.doc.user_data, token.text, token.idx
    # A word that was retokenized later no longer ends where its last part does.
    if (parts := data.get(("._.", SHORT_WORDS, idx, None))) and sum(parts[-1][:2]) == len(text):
        return [ShortWord(text[start : start + length], idx + start, pos, tag) for start, length, pos, tag in parts]
    if (parts := data.get((_EARLIER_KEY, idx))) and "".join(part[0] for part in parts) == text:
        return [ShortWord(*part) for part in parts]
    return [ShortWord(text, idx, token.pos_, token.tag_)]
