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


def derive_facts(
    spans: Sequence[tuple[int, int]],
    words: Sequence[str],
    tags: Sequence[tuple[str, str]],
    heads: Sequence[int],
    relations: Sequence[str],
) -> Facts:
    """Facts from one entry a word: its offsets, folded text, (UPOS, XPOS), head's number and relation."""
    phrases = [
        "LCP" if upos == "ADP" and head < word else _PHRASE_BY_XPOS.get(xpos) or _PHRASE_BY_UPOS.get(upos)
        for word, ((upos, xpos), head) in enumerate(zip(tags, heads, strict=True))
    ]
    predicates = [upos == "VERB" or heads[word] == word for word, (upos, _) in enumerate(tags)]
    adpositions = {heads[word]: words[word] for word, relation in enumerate(relations) if relation == "case"}
    roles = []
    for word, relation in enumerate(relations):
        role = _ROLE_BY_RELATION.get(relation)
        if relation in _OBLIQUES:
            role = _ROLE_BY_ADPOSITION.get(adpositions.get(word, ""), "ADV")
        roles.append(role if predicates[heads[word]] else None)
    facts = Facts()
    for word, (start, end) in enumerate(spans):
        facts.arcs.append((start, end, spans[heads[word]][0]))
        if tags[word][0] == "PUNCT":
            continue
        facts.constituents.append((start, end, phrases[word] or phrases[heads[word]] or "NP"))
        top = word
        while not predicates[top] and not predicates[heads[top]]:
            top = heads[top]
        if predicates[word]:
            facts.roles.append((start, end, "ROOT"))
        if role := roles[top]:
            facts.roles.append((start, end, role))
    return facts
