"""Constituent and role labels derived from a dependency tree. docs/knowledge.md lists the rules.

Relations are GSD's, those of UD's Chinese guidelines, or the Stanford-style ones of spaCy's own Chinese pipelines.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ..jit import jit
from ..labels import label_id
from .facts import CONSTITUENTS, ROLES, Facts

_PHRASE_BY_UPOS = {
    **dict.fromkeys(("NOUN", "PROPN", "PRON", "X"), "NP"),
    **dict.fromkeys(("VERB", "AUX"), "VP"),
    **{"ADJ": "ADJP", "ADV": "ADVP", "SCONJ": "ADVP", "NUM": "QP", "DET": "DP", "ADP": "PP"},
}
_PHRASE_BY_XPOS = {"NNB": "CLP", "M": "CLP", "DEC": "DNP", "DEG": "DNP", "DEV": "DVP", "LC": "LCP", "LS": "LST"}
_ROLE_BY_RELATION = {
    **dict.fromkeys(("nsubj", "csubj", "obl:agent"), "A0"),
    **dict.fromkeys(("obj", "dobj", "ccomp", "nsubj:pass", "nsubjpass", "csubj:pass", "obl:patient"), "A1"),
    **dict.fromkeys(("mark", "discourse"), "DIS"),
    **dict.fromkeys(("dislocated", "nmod:topic", "nsubj:outer"), "TPC"),
    **dict.fromkeys(("nmod:tmod", "obl:tmod"), "TMP"),
    **{"iobj": "A2", "advmod": "ADV", "neg": "ADV", "xcomp": "PRD", "compound:ext": "EXT"},
}
_OBLIQUES = ("obl", "nmod:prep", "advmod:loc")
_ROLE_BY_ADPOSITION = {
    adposition: role
    for role, adpositions in {
        "LOC": "在 于 上 中 里 内 下",
        "DIR": "从 向 往 到 至 自 朝",
        "BNF": "为 给 替",
        "MNR": "以 用 按 按照 通过 根据",
        "PRP": "为了 因 因为 由于",
        "TMP": "时 前 后 之前 之后 以来 期间",
        "CRD": "与 和 跟 同",
        "A0": "被 由",
    }.items()
    for adposition in adpositions.split()
}


def _lookup_table(labels: Mapping[int, str], inventory: Sequence[str]) -> np.ndarray:
    """(2, keys): the sorted keys, and the bit of each one's label."""
    return np.array(sorted((key, 1 << inventory.index(label)) for key, label in labels.items()), np.int64).T.copy()


def _by_id(labels: Mapping[str, str]) -> dict[int, str]:
    return {label_id(key): label for key, label in labels.items()}


def _packed(word: str) -> int:
    """A word of up to three characters as one number."""
    return sum(ord(character) << 21 * place for place, character in enumerate(word))


_UPOS_TABLE = _lookup_table(_by_id(_PHRASE_BY_UPOS), CONSTITUENTS)
_XPOS_TABLE = _lookup_table(_by_id(_PHRASE_BY_XPOS), CONSTITUENTS)
_RELATION_TABLE = _lookup_table(_by_id(_ROLE_BY_RELATION | dict.fromkeys(_OBLIQUES, "ADV")), ROLES)
_OBLIQUE_TABLE = _lookup_table(_by_id(dict.fromkeys(_OBLIQUES, "ADV")), ROLES)
_ADPOSITION_TABLE = _lookup_table({_packed(word): role for word, role in _ROLE_BY_ADPOSITION.items()}, ROLES)
_VERB, _ADP, _PUNCT, _CASE, _LOCALIZER = map(label_id, ("VERB", "ADP", "PUNCT", "case", "case:loc"))
_NP, _LCP = (1 << CONSTITUENTS.index(label) for label in ("NP", "LCP"))
_ADV, _ROOT = (1 << ROLES.index(label) for label in ("ADV", "ROOT"))


@jit
def _find(table: np.ndarray, key: int) -> int:
    for column in range(table.shape[1]):
        if table[0, column] == key:
            return table[1, column]
    return 0


@jit
def _derive(
    codes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    upos: np.ndarray,
    xpos: np.ndarray,
    heads: np.ndarray,
    relations: np.ndarray,
    labels: np.ndarray,
) -> None:
    phrases, roles, predicates = labels[2], labels[3], labels[4]
    for word in range(len(heads)):
        predicates[word] = upos[word] == _VERB or heads[word] == word
        phrases[word] = _find(_XPOS_TABLE, xpos[word]) or _find(_UPOS_TABLE, upos[word])
        if upos[word] == _ADP and heads[word] < word:
            phrases[word] = _LCP
        roles[word] = _find(_RELATION_TABLE, relations[word])
    for word in range(len(heads)):
        if relations[word] in (_CASE, _LOCALIZER) and _find(_OBLIQUE_TABLE, relations[heads[word]]):
            key, length = np.int64(0), ends[word] - starts[word]
            for place in range(length if length <= 3 else 0):
                key |= codes[starts[word] + place] << 21 * place
            roles[heads[word]] = _find(_ADPOSITION_TABLE, key) or _ADV
    for word in range(len(heads)):
        if upos[word] != _PUNCT:
            top = word
            while not predicates[top] and not predicates[heads[top]]:
                top = heads[top]
            labels[0, word] = phrases[word] or phrases[heads[word]] or _NP
            labels[1, word] = roles[top] * predicates[heads[top]] | _ROOT * predicates[word]


def derive_labels(
    codes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    upos: np.ndarray,
    xpos: np.ndarray,
    heads: np.ndarray,
    relations: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's constituent and roles, as bit sets over CONSTITUENTS and ROLES. A predicate has the ROOT bit.

    `starts` and `ends` index `codes`, the folded code points. The other arrays have one entry a word, for any number
    of sentences: label ids, and the head's number. A root is its own head.
    """
    labels = _labels(codes, starts, ends, upos, xpos, heads, relations)
    return labels[0], labels[1]


def dependent_roles(codes: np.ndarray, *columns: np.ndarray) -> list[str]:
    """The role that each word would have for its head, or "". The arguments are those of `derive_labels`."""
    return [ROLES[bit.bit_length() - 1] if bit else "" for bit in _labels(codes, *columns)[3].tolist()]


def _labels(codes: np.ndarray, *columns: np.ndarray) -> np.ndarray:
    """(5, words): the two results; then each word's own phrase and role, and whether it is a predicate."""
    labels = np.zeros((5, len(columns[0])), np.int32)
    # One array type each, so that Numba compiles once.
    arrays = [np.ascontiguousarray(codes, np.int32), *(np.ascontiguousarray(column, np.int64) for column in columns)]
    _derive(*arrays, labels=labels)  # type: ignore[misc]
    return labels


def derive_from_words(
    words: Sequence[str], tags: Sequence[tuple[str, str]], heads: Sequence[int], relations: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """`derive_labels` for folded words, (UPOS, XPOS) pairs and the names of relations."""
    codes = np.array([ord(character) for word in words for character in word], np.int32)
    bounds = np.cumsum([0, *map(len, words)])
    upos, xpos = (np.array([label_id(tag[part]) for tag in tags]) for part in (0, 1))
    relation_ids = np.array([label_id(relation) for relation in relations])
    return derive_labels(codes, bounds[:-1], bounds[1:], upos, xpos, np.array(heads), relation_ids)


def derive_facts(
    spans: Sequence[tuple[int, int]],
    words: Sequence[str],
    tags: Sequence[tuple[str, str]],
    heads: Sequence[int],
    relations: Sequence[str],
) -> Facts:
    facts = Facts()
    phrases, roles = (bits.tolist() for bits in derive_from_words(words, tags, heads, relations))
    for (start, end), head, phrase_bits, role_bits in zip(spans, heads, phrases, roles, strict=True):
        facts.arcs.append((start, end, spans[head][0]))
        facts.constituents += [(start, end, label) for n, label in enumerate(CONSTITUENTS) if phrase_bits >> n & 1]
        facts.roles += [(start, end, label) for n, label in enumerate(ROLES) if role_bits >> n & 1][::-1]
    return facts
