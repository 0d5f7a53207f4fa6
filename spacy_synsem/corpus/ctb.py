"""From the Chinese Treebank's phrase structure to tags and dependencies."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from .brackets import Node, scan_trees
from .entries import Entry
from .files import InputError, Line

# Zhang and Clark (2008), after Sun and Jurafsky (2004). Each step searches from the left or the right
# for any of its labels; a step without labels takes the first child that is not punctuation.
_HEAD_RULES = {
    "ADJP": "r ADJP JJ AD; r",
    "ADVP": "r ADVP AD CS JJ NP PP P VA VV; r",
    "CLP": "r CLP M NN NP; r",
    "CP": "r CP IP VP; r",
    "DNP": "r DEG DNP DEC QP; r",
    "DP": "r M; l DP DT OD; l",
    "DVP": "r DEV AD VP; r",
    "FRAG": "r VV NR NN NT; r",
    "IP": "r VP IP NP; r",
    "LCP": "r LCP LC; r",
    "LST": "r CD NP QP; r",
    "NN": "r NP NN IP NR NT; r",
    "NP": "r NP NN IP NR NT; r",
    "PP": "l P PP; l",
    "PRN": "l PU; l",
    "QP": "r QP CLP CD; r",
    "UCP": "l IP NP VP; l",
    "VCD": "l VV VA VE; l",
    "VP": "l VE VC VV VNV VPT VRD VSB VCD VP; l",
    "VPT": "l VA VV; l",
    "VRD": "l VV VA; l",
    "VSB": "r VV VE; r",
}
_UPOS = {
    xpos: upos
    for upos, tags in {
        "ADJ": "JJ VA",
        "ADP": "BA LB LC P SB",
        "ADV": "AD",
        "AUX": "VC",
        "CCONJ": "CC",
        "DET": "DT",
        "INTJ": "IJ",
        "NOUN": "M NN NT",
        "NUM": "CD OD",
        "PART": "AS DEC DEG DER DEV ETC MSP SP",
        "PRON": "PN",
        "PROPN": "NR",
        "PUNCT": "PU",
        "SCONJ": "CS",
        "SYM": "EM URL",
        "VERB": "VE VV",
    }.items()
    for xpos in tags.split()
}
# The names are those that knowledge/derive.py finds roles in.
_RELATION_BY_FUNCTION = {
    **{"SBJ": "nsubj", "OBJ": "dobj", "IO": "iobj", "PRD": "xcomp"},
    **{"TMP": "nmod:tmod", "TPC": "nmod:topic", "APP": "appos", "EXT": "compound:ext"},
}
_RELATION_BY_PARENT = {"PP": "pobj", "LCP": "lobj", "DNP": "comp", "DVP": "comp", "PRN": "dep"}
_RELATION_BY_LABEL = {
    **dict.fromkeys(("NP", "NN", "NR", "NT", "PN", "DNP"), "nmod"),
    **dict.fromkeys(("ADVP", "AD", "DVP"), "advmod"),
    **dict.fromkeys(("QP", "CD", "OD", "CLP"), "nummod"),
    **dict.fromkeys(("DEC", "CS", "DER", "MSP"), "mark"),
    **{"ADJP": "amod", "JJ": "amod", "DP": "det", "DT": "det", "PP": "nmod:prep", "LCP": "advmod:loc"},
    **{"CP": "acl", "CC": "cc", "AS": "aux", "SP": "discourse"},
}


def ctb_entries(path: Path, lines: Iterable[Line | InputError]) -> Iterator[Entry | InputError]:
    """The treebank has a few broken trees. Each comes as an error in its place."""
    for tree in scan_trees(path, lines):
        if isinstance(tree, InputError):
            yield tree
            continue
        leaves, constituents = zip(*tree.leaves(), strict=True)
        heads: list[int] = []
        relations: list[str] = []
        _attach(tree, heads, relations)
        words, xpos = [leaf.word for leaf in leaves], [leaf.label for leaf in leaves]
        upos = [_UPOS.get(tag, "X") for tag in xpos]
        yield Entry(tree.line, words, None, upos, xpos, heads, relations, constituents, is_sentence=True)


def _attach(node: Node, heads: list[int], relations: list[str]) -> int:
    """Add the arcs of the node's words, and give the number of its head word."""
    if node.word:
        heads.append(len(heads))
        relations.append("ROOT")
        return heads[-1]
    words, chosen = [_attach(child, heads, relations) for child in node.children], _head_child(node)
    for child, word in zip(node.children, words, strict=True):
        if word != words[chosen]:
            heads[word], relations[word] = words[chosen], _relation(child, node)
    return words[chosen]


def _head_child(node: Node) -> int:
    labels = list(enumerate(child.label for child in node.children))
    for direction, *wanted in map(str.split, _HEAD_RULES.get(node.label, "r").split(";")):
        for number, label in labels if direction == "l" else labels[::-1]:
            if label in wanted if wanted else label != "PU":
                return number
    return 0


def _relation(child: Node, parent: Node) -> str:
    if child.label == "PU":
        return "punct"
    if child.label == parent.label in ("IP", "VP") and not child.functions:
        return "conj"
    by_function = next(filter(None, map(_RELATION_BY_FUNCTION.get, child.functions)), None)
    return by_function or _RELATION_BY_PARENT.get(parent.label) or _RELATION_BY_LABEL.get(child.label, "dep")
