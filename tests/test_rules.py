"""The rule files and their interpreter."""

import numpy as np
import pytest

from spacy_synsem.conventions import apply_conventions, join_long_words
from spacy_synsem.conventions.hashing import hash_table, word_keys
from spacy_synsem.conventions.interpreter import look_up
from spacy_synsem.conventions.levels import CONVENTION_FILES, LONG_WORD_FILES
from spacy_synsem.conventions.program import compile_rules
from spacy_synsem.conventions.rewriting import rewrite
from spacy_synsem.conventions.rule_files import FOLDER, parse_rules, read_rules, word_sets
from spacy_synsem.conventions.splitting import split_words
from spacy_synsem.text.folding import fold

from .notation import doc_of, rewritten, rewritten_analysis

RULES = [(name, rule) for name in (*CONVENTION_FILES, "long_words") for rule in read_rules(name)]


@pytest.mark.parametrize(("name", "rule"), RULES, ids=[f"{name}-{n}" for n, (name, _) in enumerate(RULES)])
def test_a_rule_is_needed_for_its_example(name, rule):
    is_long = name == "long_words"
    function, files = (join_long_words, LONG_WORD_FILES) if is_long else (apply_conventions, CONVENTION_FILES)
    before, after = rule.example
    assert rewritten_analysis(function, before) == after
    others = compile_rules([other for file, other in RULES if file in files and other is not rule])

    def without(table):
        return rewrite(table if is_long else split_words(table), others)

    assert rewritten_analysis(without, before) != after or not rewritten(without, doc_of(before))[0].has_morph()


def test_the_rules_name_folded_words():
    words = {value for _, rule in RULES for line in rule.patterns for test in line.tests for value in test.values}
    words |= {word for values in word_sets().values() for word in values}
    assert len(words) > 1000 and not [word for word in words if not word.isascii() and fold(word) != word]


def test_every_set_is_used():
    sources = "".join(path.read_text(encoding="utf-8") for path in [*FOLDER.iterdir(), *FOLDER.parent.glob("*.py")])
    assert not [name for name in word_sets() if f"${name}" not in sources and f'"{name}"' not in sources]


def test_matching_backtracks_over_dependents():
    lines = ["Rule.", "  verb = any pos=VERB", "  noun = child(verb)", "  child(noun) word=红", "  no left(verb)"]
    program = compile_rules(parse_rules([*lines, "  set noun dep=found"]))
    analysis = "给/VERB/VV/ROOT/0 他/PRON/PRP/iobj/1 红/ADJ/JJ/amod/4 花/NOUN/NN/obj/1"
    assert rewritten_analysis(lambda table: rewrite(table, program), analysis) == analysis.replace("/obj/", "/found/")


@pytest.mark.parametrize("line", ["  b = cousin(a)", "  b = head(c)", "  b = head(a) colour=red", "  set c dep=obj"])
def test_a_mistake_in_a_rule_is_reported_with_the_rule(line):
    with pytest.raises(ValueError, match="My rule"):
        compile_rules(parse_rules(["My rule.", "  a = any pos=VERB", line]))


def test_a_hash_table_holds_its_keys_and_no_others():
    words = [chr(0x4E00 + n % 70) + chr(0x4E00 + n // 70) * (1 + n % 3) for n in range(4000)]
    keys = word_keys(words)
    table = hash_table(keys[:3000], np.arange(1, 3001))
    assert [look_up(table, key) for key in keys.tolist()] == [*range(1, 3001), *[0] * 1000]
