import random

import numpy as np
import pytest

from spacy_synsem.text.atoms import is_filler
from spacy_synsem.text.constraints import TagConstraint, atomize, describe_words
from spacy_synsem.text.dictionary import Dictionary, Entry

from .helpers import random_texts

MARKS = {1: "|", 0: "/", -1: "+"}


def shown(text, **settings):
    tokens = atomize([text], **settings)
    return "".join(MARKS[boundary] + text[start:end] for start, end, boundary in zip(*tokens[:3], strict=True))


def dictionary_of(*entries):
    dictionary = Dictionary()
    dictionary.add(Entry(*entry) for entry in entries)
    return dictionary


def rows(tokens, offset=0):
    tags = [tokens.tag_constraints[number] for number in tokens.tags]
    flags = tokens.boundaries, tokens.is_filler, tokens.opens_sentence, tokens.is_dictionary_word
    return list(zip(tokens.starts + offset, tokens.ends + offset, tags, *flags, strict=True))


def test_boundaries():
    assert shown("第3个T恤，买iPhone 吧  好") == "|第/3/个/T/恤|，|买|iPhone|吧| |好"


def test_a_forced_word_cuts_atoms_and_hides_its_stops():
    dictionary = dictionary_of(("ai", "", True), ("好！再 见", "NOUN", True))
    assert shown("EMAIL好！再 见了", dictionary=dictionary) == "|EM|AI|L|好+！+再+见|了"
    tokens = atomize(["说好！再 见了"], dictionary=dictionary)
    assert tokens.opens_sentence.sum() == 1 and tokens.is_dictionary_word.nonzero()[0].tolist() == [1]
    assert tokens.tag_constraints[tokens.tags[1]] == TagConstraint("NOUN")


def test_matches_keep_only_known_tags_and_stay_inside_a_text():
    dictionary = dictionary_of(("耳机", "NN"), ("降噪", "nz"))
    tokens = atomize(["好耳", "机降噪耳机"], dictionary=dictionary, known_tags={"NN"})
    found = [(start, end, tokens.tag_constraints[tag]) for start, end, tag in tokens.matches]
    assert found == [(3, 5, TagConstraint()), (5, 7, TagConstraint(xpos="NN"))]


@pytest.mark.parametrize("unwrap", [False, True])
@pytest.mark.parametrize("entries", [0, 100])
def test_a_batch_is_its_texts_and_tokens_cover_them(unwrap, entries):
    texts, chance = random_texts(400), random.Random(0)
    words = [text[at : at + chance.randint(1, 4)] for text in texts if text and (at := chance.randrange(len(text)))]
    dictionary = dictionary_of(*((word, "", chance.random() < 0.5) for word in words[:entries]))
    expected, offset = [], 0
    for text in texts:
        tokens = atomize([text], dictionary=dictionary, unwrap=unwrap)
        gaps = [text[end:start] for end, start in zip([0, *tokens.ends], [*tokens.starts, len(text)], strict=True)]
        assert gaps[0] == "" and set(gaps) <= {"", " "} and (tokens.starts < tokens.ends).all()
        assert tokens.is_filler.tolist() == [is_filler(text[start:end]) for start, end in zip(*tokens[:2], strict=True)]
        assert (tokens.boundaries[tokens.is_filler | tokens.opens_sentence] == 1).all()
        assert tokens.opens_sentence[:1].all()
        if not entries:
            given = describe_words([text], tokens.starts, tokens.ends, unwrap=unwrap)
            assert np.array_equal(given.opens_sentence, tokens.opens_sentence)
        expected += rows(tokens, offset)
        offset += len(text)
    assert rows(atomize(texts, dictionary=dictionary, unwrap=unwrap)) == expected


def test_given_words_get_tag_constraints():
    words = ["你好", "`", "。", "\n", "a@b.cn", "**", "3.5%", "好！"]
    ends = np.cumsum([len(word) for word in words])
    tokens = describe_words(["".join(words)], np.append(0, ends[:-1]), ends)
    allowed = [
        "".join(upos[0] for upos in ("NOUN", "PUNCT", "SYM") if tokens.tag_constraints[tag].allows(upos, "ADD"))
        for tag in tokens.tags
    ]
    assert allowed == ["N", "PS", "P", "NPS", "S", "PS", "N", "NPS"]


def test_a_constraint_relaxes_step_by_step():
    assert TagConstraint("SYM", "ADD").relaxed() == [
        ("SYM", "", None),
        ("", "ADD", None),
        ("", "", True),
        ("", "", None),
    ]


def test_a_lone_surrogate_is_refused_with_its_offset_in_its_own_text():
    with pytest.raises(ValueError, match=r"U\+D83D at offset 1,"):
        atomize(["很好", "", "好\ud83d"])
