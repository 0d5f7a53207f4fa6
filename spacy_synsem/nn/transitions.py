"""The arc-standard transition system over characters (Liu et al., section 2), and its oracle."""

from collections.abc import Sequence
from dataclasses import dataclass

APPEND, SHIFT, LEFT, RIGHT = range(4)


@dataclass(frozen=True)
class Tree:
    """One entry a word. The root is its own head, and its relation means nothing."""

    starts: list[int]
    tags: list[int]
    heads: list[int]
    relations: list[int]


class TransitionSystem:
    """Numbers the actions: AP, then SH(tag), RL(relation) and RR(relation).

    SH starts a word with the next character, and AP adds the next character to it. RL makes the
    second stack item a dependent of the top one, and RR the top one a dependent of the second.
    """

    def __init__(self, tag_count: int, relation_count: int) -> None:
        sizes = (1, tag_count, relation_count, relation_count)
        self.actions = [(kind, label) for kind, size in enumerate(sizes) for label in range(size)]
        self._numbers = {action: number for number, action in enumerate(self.actions)}

    def oracle(self, tree: Tree, length: int) -> list[int]:
        """The actions that build a projective tree over `length` characters, reducing early."""
        waiting = [0] * len(tree.heads)
        for word, head in enumerate(tree.heads):
            waiting[head] += head != word
        actions: list[tuple[int, int]] = []
        stack: list[int] = []
        for word, (start, end) in enumerate(zip(tree.starts, [*tree.starts[1:], length], strict=True)):
            actions += [(SHIFT, tree.tags[word]), *[(APPEND, 0)] * (end - start - 1)]
            stack.append(word)
            while len(stack) > 1:
                if tree.heads[stack[-2]] == stack[-1]:
                    kind, dependent = LEFT, stack.pop(-2)
                elif tree.heads[stack[-1]] == stack[-2] and not waiting[stack[-1]]:
                    kind, dependent = RIGHT, stack.pop()
                else:
                    break
                actions.append((kind, tree.relations[dependent]))
                waiting[stack[-1]] -= 1
        if len(stack) != 1 or any(waiting):
            raise ValueError("The heads do not form one projective tree.")
        return [self._numbers[action] for action in actions]

    def replay(self, actions: Sequence[int]) -> Tree:
        tree = Tree([], [], [], [])
        stack: list[int] = []
        position = 0
        for kind, label in map(self.actions.__getitem__, actions):
            if kind == SHIFT:
                stack.append(len(tree.starts))
                tree.starts.append(position)
                tree.tags.append(label)
                tree.heads.append(stack[-1])
                tree.relations.append(0)
            elif kind != APPEND:
                dependent = stack.pop(-2 if kind == LEFT else -1)
                tree.heads[dependent], tree.relations[dependent] = stack[-1], label
            position += kind <= SHIFT
        return tree


def projectivize(heads: Sequence[int]) -> list[int]:
    """Lift the shortest crossing arc to the grandparent until none is left (Nivre and Nilsson, 2005)."""
    heads = list(heads)
    while crossing := _crossing_dependents(heads):
        word = min(crossing, key=lambda word: abs(heads[word] - word))
        heads[word] = heads[heads[word]]
    return heads


def _crossing_dependents(heads: list[int]) -> list[int]:
    descendants = [0] * len(heads)  # bit sets
    for word in range(len(heads)):
        ancestor = word
        while not descendants[ancestor] >> word & 1:
            descendants[ancestor] |= 1 << word
            ancestor = heads[ancestor]
    return [word for word, head in enumerate(heads) if abs((1 << word) - (1 << head)) & ~descendants[head]]
