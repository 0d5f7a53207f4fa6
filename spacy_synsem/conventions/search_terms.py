"""The terms under which a search engine should index a text."""

from spacy.tokens import Doc

from ..tokens.docs import read_docs
from ..tokens.table import END, FLAGS, START
from .levels import join_long_words
from .short_words import short_words


def search_terms(doc: Doc) -> list[str]:
    """Each word, after its parts and before the long word that it ends, as written. Punctuation is left out."""
    table = read_docs([doc])
    table.rows[:, FLAGS] = 0  # a word of the user's dictionary is still part of the name around it
    long_starts = {end: start for start, end in join_long_words(table).rows[:, [START, END]].tolist()}
    terms = []
    for token in doc:
        parts, end = short_words(token), token.idx + len(token)
        terms += [part.text for part in parts] if len(parts) > 1 else []
        terms.append(token.text)
        if long_starts.get(end, token.idx) < token.idx:
            terms.append(table.text[long_starts[end] : end])
    # A wrapped line may break inside a word.
    return ["".join(term.splitlines()) for term in terms if any(map(str.isalnum, term))]
