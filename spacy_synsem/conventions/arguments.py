"""Who did what to whom: a predicate's arguments, derived from the tree. docs/roles.md lists the rules.

A dependent's role comes from knowledge/derive.py, as in the tagger's role graph. This file adds the arguments that
are not the predicate's own dependents.
"""

from dataclasses import replace
from typing import NamedTuple

from ..knowledge.derive import dependent_roles
from ..tokens.table import DEP, END, FLAGS, POS, START, TAG, TokenTable
from .levels import apply_conventions
from .role_words import circumstance, is_person, refined_role
from .tree import Tree

_SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "csubj:pass")
_COORDINATE = ("conj", "parataxis")
_CHAINED = (*_COORDINATE, "advcl", "xcomp")
_RELATIVE = ("acl:relcl", "acl", "amod")
_SEPARATORS = frozenset("，、：；。！？")


class Argument(NamedTuple):
    start: int  # rows of the table
    end: int
    role: str


class ArgumentFinder:
    """Reads trees in GSD's conventions or the default ones, by taking both to the default over the same words."""

    def __init__(self, table: TokenTable) -> None:
        rows = table.rows.copy()
        rows[:, FLAGS] = 0  # the rules may retag a given word here, since nothing is written back
        table = apply_conventions(replace(table, rows=rows, extensions={}), words=False)
        starts, ends, upos, xpos, relations = table.rows[:, [START, END, POS, TAG, DEP]].T
        self.roles = dependent_roles(table.codes, starts, ends, upos, xpos, table.heads(), relations)
        self.tree = Tree(table)

    def arguments(self, word: int) -> list[Argument]:
        """In the order of the text. A verb, an adjective that is a predicate, and a copula have arguments."""
        if self.tree.relations[word] == "cop":
            return self._copula_arguments(word)
        roles = self._roles(word) if self._is_predicate(word) else {}
        return sorted(Argument(*self._extent(other, word), role) for other, role in roles.items() if role)

    def _is_predicate(self, word: int) -> bool:
        tag, relation = self.tree.tags[word], self.tree.relations[word]
        if tag == "ADJ":
            is_clause = relation in ("ROOT", "csubj", "ccomp", "acl:relcl", *_CHAINED)
            return is_clause and not self.tree.dependents(word, "cop")
        return tag == "VERB" and relation.split(":")[0] not in ("compound", "mark", "case")

    def _roles(self, verb: int) -> dict[int, str]:
        """The role of each argument's head."""
        tree = self.tree
        roles = {child: refined_role(tree, child, self.roles[child]) for child in tree.children[verb]}
        if "A1" not in roles.values():
            roles |= dict.fromkeys(self._shared_objects(verb), "A1")
        is_passive = bool(tree.dependents(verb, "aux:pass", "obl:agent", "nsubj:pass"))
        subjects = tree.dependents(verb, *_SUBJECTS)
        takes_object = tree.tags[verb] == "VERB" and "A1" not in roles.values()
        # Of a topic and a subject, a person acts on a thing: 这本书我看过, 我什么都不缺.
        for topic in tree.dependents(verb, "nsubj:outer")[-1:]:
            if subjects and not is_passive and is_person(tree, topic) != is_person(tree, subjects[0]):
                actor, thing = (topic, subjects[0]) if is_person(tree, topic) else (subjects[0], topic)
                roles[thing], subjects, takes_object = "A1" if takes_object else "TPC", [actor], False
        if tree.relations[verb] not in _RELATIVE:
            subjects = subjects or self._subjects(verb)
        elif (role := circumstance(tree, noun := tree.heads[verb])) is not None:
            roles[noun] = role
        elif not subjects:
            subjects = [noun]
        elif takes_object:
            roles[noun], takes_object = "A1", False
        if takes_object and tree.is_in(verb, "PATIENT_SUBJECT_VERB") and not tree.dependents(verb, "obj"):
            is_passive |= not any(is_person(tree, subject) for subject in subjects)
        objects = [word for word in tree.dependents(verb, "obj") if roles[word] == "A1"]
        if tree.dependents(verb, "obl:patient") or (is_passive and subjects):
            roles |= dict.fromkeys(objects, "A2")  # the patient came first, so this is a goal: 把它改成红色
        elif tree.is_in(verb, "PRESENTING_VERB") and not subjects:
            roles |= dict.fromkeys(objects, "A0")
        return roles | dict.fromkeys(subjects, "A1" if is_passive else "A0")

    def _subjects(self, verb: int) -> list[int]:
        """The verb's own subject, or the earlier one that it shares with the clause that it depends on or follows."""
        tree, clause, needs_person = self.tree, verb, False
        while not (subjects := tree.dependents(clause, *_SUBJECTS)):
            head, relation = tree.heads[clause], tree.relations[clause]
            if relation == "xcomp" and (objects := [word for word in tree.dependents(head, "obj") if word < clause]):
                return objects if tree.is_in(head, "PIVOT_VERB") else []
            earlier = tree.dependents(clause, "advcl")
            earlier += tree.dependents(head, *_COORDINATE) if relation in _COORDINATE else []
            for other in sorted(earlier, reverse=True):
                if other < min(clause, verb) and (subjects := tree.dependents(other, *_SUBJECTS)):
                    return subjects
            if relation in _RELATIVE and circumstance(tree, head) is None:
                return [head]
            if relation not in _CHAINED or head == clause:
                return []
            needs_person |= relation == "xcomp" and not tree.is_in(head, "CONTROL_VERB")
            clause = head
        if clause == verb:
            return subjects
        return [word for word in subjects if word < verb and (is_person(tree, word) or not needs_person)]

    def _shared_objects(self, verb: int) -> list[int]:
        """Of two verbs that a conjunction links, as in 研究和开发新产品, the tree gives the object to one."""
        tree = self.tree
        for other in [tree.heads[verb]] if tree.relations[verb] == "conj" else tree.dependents(verb, "conj"):
            first, last = sorted((verb, other))
            if last - first == 2 and (tree.relations[first + 1] == "cc" or tree.words[first + 1] == "、"):
                return [word for word in tree.dependents(other, "obj") if word > last]
        return []

    def _copula_arguments(self, copula: int) -> list[Argument]:
        tree, predicate = self.tree, self.tree.heads[copula]
        found = [Argument(*self._extent(subject, copula), "A0") for subject in self._subjects(predicate)]
        if copula < predicate:
            parts = tree.dependents(predicate, "conj", "appos", "flat:name", "flat:foreign", "case:loc")
            parts = [word for word in parts if tree.tags[word] != "VERB" and not tree.dependents(word, "cop")]
            found.append(Argument(copula + 1, max([predicate + 1, *map(tree.end, parts)]), "A1"))
        return sorted(found)

    def _extent(self, word: int, predicate: int) -> tuple[int, int]:
        """The word's phrase, without the predicate's own clause, 把 or 被, and commas at its ends."""
        tree = self.tree
        start, end = tree.start(word), tree.end(word)
        for child in tree.children[word] if start <= predicate < end else []:
            if tree.start(child) <= predicate < tree.end(child):
                start, end = (tree.end(child), end) if child < word else (start, tree.start(child))
        if tree.relations[word] in ("obl:agent", "obl:patient") and start in tree.dependents(word, "case"):
            start += 1
        while start < word and (tree.words[start].isspace() or tree.words[start] in _SEPARATORS):
            start += 1
        while end - 1 > word and (tree.words[end - 1].isspace() or tree.words[end - 1] in _SEPARATORS):
            end -= 1
        return start, end
