"""A table's trees as lists, for rules that are written in Python."""

from ..labels import label_of
from ..text.folding import fold
from ..tokens.table import DEP, POS, TokenTable
from .rule_files import word_sets


class Tree:
    """A word is its row number."""

    def __init__(self, table: TokenTable) -> None:
        self.words, self.heads = [fold(text) for text in table.texts()], table.heads().tolist()
        self.tags, self.relations = ([*map(label_of, table.rows[:, column].tolist())] for column in (POS, DEP))
        self.children: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads):
            if word != head:
                self.children[head].append(word)

    def dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self.children[word] if self.relations[child] in relations]

    def is_in(self, word: int, name: str) -> bool:
        """Whether a word is in a set of rules/sets.txt."""
        return self.words[word] in word_sets()[name]

    def start(self, word: int) -> int:
        """The first word of a word's phrase."""
        while self.children[word] and self.children[word][0] < word:
            word = self.children[word][0]
        return word

    def end(self, word: int) -> int:
        """The word after a word's phrase."""
        while self.children[word] and self.children[word][-1] > word:
            word = self.children[word][-1]
        return word + 1
