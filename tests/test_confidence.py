import spacy
from spacy.tokens import Doc

from spacy_synsem.pipeline.confidence import EXTENSIONS

from .helpers import TEXTS, analysis, random_texts


def confidences(token):
    return [token._.get(name) for name in EXTENSIONS]


def test_is_high_for_what_was_learnt_and_low_for_the_opposite(trained_folder):
    nlp = spacy.load(trained_folder)
    plain = nlp(TEXTS[0])
    assert confidences(plain[1]) == [None] * 3
    nlp.add_pipe("synsem_confidence")
    doc = nlp(TEXTS[0])
    assert analysis(doc) == analysis(plain) and min(confidences(doc[1])) > 0.9
    assert max(confidences(nlp(Doc(nlp.vocab, words=["我喜", "欢音乐", "。"], spaces=[False] * 3))[0])) < 0.1
    mistagged = nlp(Doc(nlp.vocab, words=["我", "喜欢", "音乐", "。"], spaces=[False] * 4, tags=["", "NN", "", ""]))
    assert mistagged[1]._.word_confidence > 0.9 > 0.1 > mistagged[1]._.tag_confidence


def test_every_word_gets_probabilities():
    nlp = spacy.load("zh_synsem")
    nlp.add_pipe("synsem_confidence")
    for token in (token for doc in nlp.pipe(random_texts(60)) for token in doc):
        word, tag, head = confidences(token)
        if token.tag_ in ("_SP", "XX"):
            assert word is None
        else:
            assert 0 <= tag <= word <= 1 and 0 <= head <= word
