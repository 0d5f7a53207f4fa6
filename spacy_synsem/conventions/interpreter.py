"""The compiled loop that runs rules over the rows of a table.

Whatever the rules say, it keeps each sentence one projective tree, and leaves alone what the user has fixed.
Compiled functions that call each other must share a file, so all are here.
"""

import numpy as np
from numba.extending import register_jitable

from ..jit import jit
from ..labels import label_id
from ..tokens.table import (
    BEGIN,
    DEP,
    END,
    ENT_IOB,
    ENT_TYPE,
    FILLER,
    FIXED_TAG,
    FIXED_WORD,
    FLAGS,
    HEAD,
    INSIDE,
    MORPH,
    POS,
    SENT_START,
    SPAN_EDGE,
    START,
    TAG,
)
from .hashing import MULTIPLIER, SPARE_SLOTS, VALUE_BITS

# Four kinds of link, each to any side, to the left, and to the right.
LINKS = (
    *("any", "before", "after"),
    *("head", "head_before", "head_after"),
    *("child", "left", "right"),
    *("end", "previous", "next"),
)
_IN_SENTENCE, _HEAD, _CHILD, _NEIGHBOUR = range(4)
_ANY_SIDE, _LEFT, _RIGHT = range(3)
ACTIONS = ("join", "attach", "set")
_JOIN, _ATTACH, _SET = range(3)
SCRIPTS = ("han", "other")

# The state has a row for each of the features that tests read, and a column for each token.
FEATURES = (
    *("word", "listed", "starts", "starts_listed", "initial", "final", "length", "script"),
    *("pos", "tag", "dep", "entity", "iob", "joined"),
)
_WORD, _LISTED, _STARTS, _STARTS_LISTED, _INITIAL, _FINAL, _LENGTH, _SCRIPT = range(8)
_POS, _TAG, _DEP, _ENTITY, _IOB, _JOINED = range(8, 14)
# Its other rows: the head; bounds on where the dependents are; the last word of the listed word that starts here;
# whether the token is a word, a filler or a joined word's later part; the tokens whose arc and tags it now has.
PARENT, _LOW, _HIGH, _RUN_END, KIND, ARC, TOP, STATE_SIZE = range(14, 22)
_IS_WORD, _IS_FILLER, IS_PART = range(3)

_MOST_PASSES = 8
_LONGEST_LISTED = 7
_SPACE, _INVISIBLE = label_id("SPACE"), label_id("XX")
# Helpers allocate nothing and are not called from Python. Saying so makes them quicker to compile and to call.
_helper = register_jitable(_nrt=False, error_model="numpy")


@jit
def look_up(table: np.ndarray, key: int | np.int64) -> int:
    """The value in one of hashing.py's tables, or 0."""
    key *= MULTIPLIER
    slot = (key >> 33 & 0x7FFFFFFF) * (len(table) - SPARE_SLOTS) >> 31
    while table[slot] and (table[slot] ^ key) >> VALUE_BITS:
        slot += 1
    return table[slot] & (1 << VALUE_BITS) - 1


@_helper
def _next_joinable(rows: np.ndarray, codes: np.ndarray, state: np.ndarray, word: int) -> int:
    """The next word, if nothing forbids joining it to this one, or else -1. A line break inside a sentence does not."""
    for other in range(word + 1, len(rows)):
        if state[KIND, other] == IS_PART:
            continue
        if rows[other, SENT_START] == 1 or rows[other, FLAGS] & SPAN_EDGE or rows[other, ENT_IOB] == BEGIN:
            break
        if (rows[word, FLAGS] | rows[other, FLAGS]) & (FIXED_WORD | FIXED_TAG):
            break
        if rows[word, ENT_TYPE] and rows[other, ENT_IOB] != INSIDE:
            break
        if state[KIND, other] == _IS_WORD:
            for offset in range(rows[word, END], rows[other, START]):
                if codes[offset] != 10 and codes[offset] != 13:
                    return -1
            return other
    return -1


@_helper
def _describe(
    rows: np.ndarray, codes: np.ndarray, state: np.ndarray, symbols: np.ndarray, lexicon: np.ndarray, word: int
) -> None:
    """The features of a word's text, and of the longest listed or named word that it starts with those after it."""
    key, length, is_han = np.int64(1), 0, True
    state[_STARTS, word] = state[_STARTS_LISTED, word] = 0
    state[_RUN_END, word] = word
    for last in range(word, len(rows)):
        if last > word and (length >= _LONGEST_LISTED or not is_han or rows[last, SENT_START] == 1):
            break
        if last > word and state[KIND, last] != _IS_WORD:
            continue
        for offset in range(rows[last, START], rows[last, END]):
            if codes[offset] > 32:
                key, length = key * MULTIPLIER + codes[offset], length + 1
                is_han &= (
                    0x2E80 <= codes[offset] < 0x3000 or 0x3400 <= codes[offset] < 0xA000 or codes[offset] >= 0x20000
                )
        symbol, listed = look_up(symbols, key), look_up(lexicon, key)
        if last == word:
            state[_WORD, word], state[_LISTED, word] = symbol, listed
            state[_LENGTH, word], state[_SCRIPT, word] = length if length < 5 else 5, not is_han
        elif symbol or listed:
            state[_STARTS, word], state[_STARTS_LISTED, word], state[_RUN_END, word] = symbol, listed, last
    state[_INITIAL, word] = look_up(symbols, MULTIPLIER + codes[rows[word, START]])
    state[_FINAL, word] = look_up(symbols, MULTIPLIER + codes[rows[word, END] - 1])


@_helper
def _number_labels(rows: np.ndarray, state: np.ndarray, symbols: np.ndarray, word: int) -> None:
    state[_POS, word] = look_up(symbols, rows[word, POS])
    state[_TAG, word] = look_up(symbols, rows[word, TAG])
    state[_DEP, word] = look_up(symbols, rows[word, DEP])


@_helper
def _set_head(state: np.ndarray, word: int, head: int) -> None:
    state[PARENT, word] = head
    if word < state[_LOW, head]:
        state[_LOW, head] = word
    if word > state[_HIGH, head]:
        state[_HIGH, head] = word


@_helper
def _dominates(state: np.ndarray, ancestor: int, word: int) -> bool:
    for _ in range(state.shape[1]):  # bounded, since a Doc's heads can be set to a cycle
        if word == ancestor or word == state[PARENT, word]:
            break
        word = state[PARENT, word]
    return word == ancestor


@_helper
def _take_place(rows: np.ndarray, state: np.ndarray, word: int, other: int) -> None:
    """`word` takes the head and relation of `other`, which becomes its dependent by the relation that `word` had."""
    head = state[PARENT, other]
    _set_head(state, word, word if head == other else head)
    _set_head(state, other, word)
    rows[word, DEP], rows[other, DEP] = rows[other, DEP], rows[word, DEP]
    state[ARC, word], state[ARC, other] = state[ARC, other], state[ARC, word]


@_helper
def _join(rows: np.ndarray, codes: np.ndarray, state: np.ndarray, first: int, last: int) -> bool:
    """Join the words up to `last` into `first`, which gets the labels and the arc of the highest of them."""
    word = first
    while 0 <= word < last:
        word = _next_joinable(rows, codes, state, word)
    if word != last or first == last:
        return False
    top = last
    for word in range(last - 1, first - 1, -1):
        if state[KIND, word] == _IS_WORD and _dominates(state, word, top):
            top = word
    if top != first:
        rows[first, POS], rows[first, TAG], state[TOP, first] = rows[top, POS], rows[top, TAG], state[TOP, top]
        _take_place(rows, state, first, top)
    for word in range(first + 1, last + 1):
        state[KIND, word] = IS_PART
        for child in range(state[_LOW, word], state[_HIGH, word] + 1):
            if state[PARENT, child] == word:
                _set_head(state, child, first)
    rows[first, END], state[_JOINED, first] = rows[last, END], 1
    return True


@_helper
def _match(
    state: np.ndarray,
    patterns: np.ndarray,
    tests: np.ndarray,
    accepted: np.ndarray,
    slots: np.ndarray,
    first_pattern: int,
    size: int,
    anchor: int,
    start: int,
    stop: int,
) -> int:
    """The first word from `anchor` on at which a rule matches, or `stop`. `slots` gets the word of each pattern."""
    step, resume = 0, anchor
    while 0 <= step < size:
        pattern = first_pattern + step
        link, side = patterns[pattern, 0] // 3, patterns[pattern, 0] % 3
        source, is_negated = slots[patterns[pattern, 1]], patterns[pattern, 3]
        low, high = start, stop - 1
        if link == _HEAD:
            low = high = state[PARENT, source]
        elif link == _CHILD:
            low, high = state[_LOW, source], state[_HIGH, source]
        elif link == _NEIGHBOUR and side == _ANY_SIDE:
            low = high = state[_RUN_END, source]
        elif link == _NEIGHBOUR:
            low = source + (direction := 1 if side == _RIGHT else -1)
            while start <= low < stop and state[KIND, low] != _IS_WORD:
                low += direction
            high = low if start <= low < stop else low - 1
        if side == _LEFT and high >= source:
            high = source - 1
        if side == _RIGHT and low <= source:
            low = source + 1
        found, named = -1, patterns[pattern, 2]
        first_test, last_test = patterns[pattern, 4], patterns[pattern + 1, 4]
        for word in range(resume if resume > low else low, high + 1):
            if link == _CHILD and state[PARENT, word] != source:
                continue
            test = first_test
            while test < last_test and accepted[test, state[tests[test], word]]:
                test += 1
            if test == last_test and state[KIND, word] == _IS_WORD:
                # A name that comes again means the same word, and a new name another word.
                earlier = 0
                while earlier < step and slots[earlier] != word:
                    earlier += 1
                if earlier == named:
                    found = word
                    break
        if (found < 0) if is_negated else (found >= 0):
            slots[step], step, resume = found, step + 1, 0
        else:
            step -= 1
            while step > 0 and patterns[first_pattern + step, 3]:
                step -= 1
            resume = slots[step] + 1
    return slots[0] if step == size else stop


@_helper
def _lift_crossing_arcs(state: np.ndarray, start: int, stop: int) -> None:
    """An arc over a word that its head does not dominate moves up to the head's head."""
    word = start
    while word < stop:
        head = state[PARENT, word]
        low, high = (word, head) if word < head else (head, word)
        following = word + 1
        for other in range(low + 1, high if state[KIND, word] != IS_PART else low):
            above = state[PARENT, other]
            leaves = above < low or above > high or above == other
            if leaves and state[KIND, other] != IS_PART and not _dominates(state, head, other):
                if not _dominates(state, head, state[PARENT, head]):
                    _set_head(state, word, state[PARENT, head])
                    following = start
                break
        word = following


@_helper
def _act(
    rows: np.ndarray, codes: np.ndarray, state: np.ndarray, action: int, word: int, target: int, label: int
) -> bool:
    """Whether the rule may go on. `target` is the other word, or the column to set."""
    if action == _JOIN:
        return _join(rows, codes, state, word, target)
    if action == _ATTACH:
        if rows[word, DEP]:  # or else there is no tree
            if _dominates(state, word, target):
                _take_place(rows, state, target, word)
            _set_head(state, word, target)
    elif target == DEP:
        if state[PARENT, word] != word:
            rows[word, DEP] = label
    elif target == MORPH or not rows[word, FLAGS] & FIXED_TAG:
        rows[word, target] = label
    return True


@jit
def run_rules(
    rows: np.ndarray,
    codes: np.ndarray,
    state: np.ndarray,
    slots: np.ndarray,
    lexicon: np.ndarray,
    rules: np.ndarray,
    patterns: np.ndarray,
    tests: np.ndarray,
    accepted: np.ndarray,
    actions: np.ndarray,
    symbols: np.ndarray,
) -> None:
    """Apply the rules in order to each sentence, again and again until they change nothing.

    Labels change in `rows`. Heads and joins are left in `state`, which starts as zeros.
    """
    for word in range(len(rows)):
        state[_LOW, word] = state[_HIGH, word] = state[ARC, word] = state[TOP, word] = word
        state[KIND, word] = rows[word, FLAGS] & FILLER > 0 or rows[word, POS] == _SPACE or rows[word, TAG] == _INVISIBLE
    for word in range(len(rows)):
        _set_head(state, word, word + rows[word, HEAD])
        _describe(rows, codes, state, symbols, lexicon, word)
        _number_labels(rows, state, symbols, word)
        state[_ENTITY, word], state[_IOB, word] = look_up(symbols, rows[word, ENT_TYPE]), rows[word, ENT_IOB]
    start = 0
    for stop in range(1, len(rows) + 1):
        if stop < len(rows) and rows[stop, SENT_START] != 1:
            continue
        checksum = 0
        for _ in range(_MOST_PASSES):
            for rule in range(len(rules) - 1):
                first, size = rules[rule, 0], rules[rule + 1, 0] - rules[rule, 0]
                anchor, retries, test = start, stop - start, patterns[first, 4]
                feature = tests[test]
                while True:
                    # Most words fail a rule's first test, and this loop finds that out fastest.
                    while anchor < stop and not accepted[test, state[feature, anchor]]:
                        anchor += 1
                    if anchor < stop:
                        anchor = _match(state, patterns, tests, accepted, slots, first, size, anchor, start, stop)
                    if anchor >= stop:
                        break
                    is_reshaped = False
                    for number in range(rules[rule, 1], rules[rule + 1, 1]):
                        action, word = actions[number, 0], slots[actions[number, 1]]
                        target = actions[number, 2] if action == _SET else slots[actions[number, 2]]
                        if not _act(rows, codes, state, action, word, target, actions[number, 3]):
                            break
                        is_reshaped |= action != _SET
                        _number_labels(rows, state, symbols, word)
                        if action == _ATTACH:
                            _number_labels(rows, state, symbols, target)
                        elif action == _JOIN:
                            for other in range(start if start > word - 4 else word - 4, word + 1):
                                _describe(rows, codes, state, symbols, lexicon, other)
                    # The rule may match here again, with the next word or another dependent.
                    retries -= is_reshaped
                    anchor += not is_reshaped or retries < 0
            _lift_crossing_arcs(state, start, stop)
            earlier, checksum = checksum, 0
            for word in range(start, stop):
                for value in (rows[word, POS], rows[word, TAG], rows[word, DEP], rows[word, END], state[PARENT, word]):
                    checksum = checksum * MULTIPLIER + value
            if checksum == earlier:
                break
        start = stop
