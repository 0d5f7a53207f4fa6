"""What the words themselves say about a role, where the relation does not tell."""

from .rule_files import word_sets
from .tree import Tree

_ROLE_BY_NOUN = {"TIME_NOUN": "TMP", "PLACE_NOUN": "LOC", "MANNER_NOUN": "MNR", "REASON_NOUN": "PRP", "CLAUSE_NOUN": ""}
_ROLE_BY_MARKER = {"CONDITION_MARKER": "CND", "CAUSAL": "PRP", "TIME_MARKER": "TMP"}


def refined_role(tree: Tree, word: int, role: str) -> str:
    """A dependent's role, given the one that its relation suggests."""
    relation, head = tree.relations[word], tree.heads[word]
    if relation in ("mark", "compound:ext"):
        return ""
    if tree.dependents(word, "mark:adv"):
        return "MNR"
    if relation == "advcl":
        markers = tree.dependents(word, "mark")
        return next((role for name, role in _ROLE_BY_MARKER.items() for m in markers if tree.is_in(m, name)), "")
    if relation == "xcomp" and tree.dependents(head, "compound:ext"):
        return "EXT"
    if relation in ("obj", "iobj"):
        return _object_role(tree, word) or role
    if relation == "obl" and is_person(tree, word) and not tree.is_in(head, "MOTION_VERB"):
        return "A2" if any(tree.is_in(marker, "DATIVE_MARKER") for marker in tree.dependents(word, "case")) else role
    return role


def circumstance(tree: Tree, noun: int) -> str | None:
    """The role of a noun such as 时候 in a clause that describes it. None for a noun that fills a gap in the clause."""
    return next((role for name, role in _ROLE_BY_NOUN.items() if tree.is_in(noun, name)), None)


def is_person(tree: Tree, word: int) -> bool:
    """Whether a word seems to name a person or a body of people."""
    is_listed = tree.is_in(word, "PERSON_WORD") or tree.words[word][-1] in word_sets()["PERSON_ENDING"]
    return tree.tags[word] == "PROPN" or (is_listed and tree.words[word] != "它们")


def _object_role(tree: Tree, word: int) -> str | None:
    """The role of an object that is a duration, a number of times or a place."""
    head, sets = tree.heads[word], word_sets()
    verb = "".join(tree.words[part] for part in (head, *tree.dependents(head, "compound:vv", "compound:dir")))
    if tree.is_in(word, "DURATION") and tree.dependents(word, "nummod") and verb not in sets["SPENDING_VERB"]:
        return "EXT"
    has_path = len(verb) > 1 and verb[0] in sets["MOVING_VERB"] and verb[-1] in sets["PATH_ENDING"]
    if verb in sets["MOTION_VERB"] or has_path:
        return "DIR"
    return "LOC" if verb in sets["LOCATION_VERB"] or tree.dependents(word, "case:loc") else None
