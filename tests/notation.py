"""Analyses written as in the rule files: `word/UPOS/XPOS/relation/head`, where heads count from 1 and 0 is the root.

A sixth part is an entity tag such as B-PERSON, or features. `!` before a word means that the user gave it.
"""

from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_synsem.tokens.docs import read_docs, write_docs
from spacy_synsem.tokens.table import FIXED_WORD, FLAGS


def doc_of(analysis, vocab=None):
    rows = [[*word.split("/"), ""][:6] for word in analysis.split()]
    words, pos, tags, relations, heads, extras = map(list, zip(*rows, strict=True))
    return Doc(
        Vocab() if vocab is None else vocab,
        words=[word.lstrip("!") for word in words],
        spaces=[False] * len(words),
        pos=pos,
        tags=tags,
        heads=[int(head) - 1 if head != "0" else number for number, head in enumerate(heads)],
        deps=relations,
        morphs=[extra if "=" in extra else "" for extra in extras] if "=" in analysis else None,
        ents=[extra if extra[1:2] == "-" else "O" for extra in extras] if "/B-" in analysis else None,
    )


def analysis_of(doc):
    def parts(token):
        head = 0 if token.head == token else token.head.i + 1
        entity = token.ent_type_ and f"{token.ent_iob_}-{token.ent_type_}"
        return filter(None, (token.text, token.pos_, token.tag_, token.dep_, str(head), entity, str(token.morph)))

    return " ".join("/".join(parts(token)) for token in doc)


def rewritten(function, doc, given=()):
    """A new Doc, with what a function on tables makes of this one."""
    table = read_docs([doc])
    table.rows[list(given), FLAGS] |= FIXED_WORD
    return next(write_docs(function(table), doc.vocab, [doc.copy()]))


def rewritten_analysis(function, analysis):
    given = [number for number, word in enumerate(analysis.split()) if word.startswith("!")]
    return analysis_of(rewritten(function, doc_of(analysis), given))
