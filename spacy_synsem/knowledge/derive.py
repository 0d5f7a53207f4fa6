"""Constituent and role labels derived from a dependency tree. docs/knowledge.md lists the rules.

Relations are UD's, or the Stanford-style ones of spaCy's own Chinese pipelines.
"""

from collections.abc import Sequence

from .facts import Facts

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
    **dict.fromkeys(("dislocated", "nmod:topic"), "TPC"),
    **{"iobj": "A2", "advmod": "ADV", "neg": "ADV", "nmod:tmod": "TMP", "xcomp": "PRD", "compound:ext": "EXT"},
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


def derive_labels(
    words: Sequence[str], tags: Sequence[tuple[str, str]], heads: Sequence[int], relations: Sequence[str]
) -> list[tuple[str, str, bool]]:
    """Each word's constituent, its role (either may be empty), and whether it is a predicate.

    The arguments have one entry a word: its folded text, (UPOS, XPOS), head's number and relation.
    """
    predicates = [tag[0] == "VERB" for tag in tags]
    phrases = [_PHRASE_BY_XPOS.get(xpos) or _PHRASE_BY_UPOS.get(upos) for upos, xpos in tags]
    roles = [_ROLE_BY_RELATION.get(relation, "") for relation in relations]
    for word, head in enumerate(heads):
        if head == word:
            predicates[word] = True
        elif head < word and tags[word][0] == "ADP":
            phrases[word] = "LCP"
        if relations[word] in _OBLIQUES:
            roles[word] = roles[word] or "ADV"
        elif relations[word] == "case" and relations[head] in _OBLIQUES:
            roles[head] = _ROLE_BY_ADPOSITION.get(words[word], "ADV")
    labels = []
    for word, head in enumerate(heads):
        top = word
        while not predicates[top] and not predicates[heads[top]]:
            top = heads[top]
        role = roles[top] if predicates[heads[top]] else ""
        is_mark = tags[word][0] == "PUNCT"
        labels.append(("", "", False) if is_mark else (phrases[word] or phrases[head] or "NP", role, predicates[word]))
    return labels


def derive_facts(
    spans: Sequence[tuple[int, int]],
    words: Sequence[str],
    tags: Sequence[tuple[str, str]],
    heads: Sequence[int],
    relations: Sequence[str],
) -> Facts:
    facts = Facts()
    labels = derive_labels(words, tags, heads, relations)
    for (start, end), head, (phrase, role, is_predicate) in zip(spans, heads, labels, strict=True):
        facts.arcs.append((start, end, spans[head][0]))
        if phrase:
            facts.constituents.append((start, end, phrase))
        if is_predicate:
            facts.roles.append((start, end, "ROOT"))
        if role:
            facts.roles.append((start, end, role))
    return facts
