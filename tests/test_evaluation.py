import json
import random

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from udtools.udeval import evaluate, load_conllu_file

from spacy_synsem.cli.main import main
from spacy_synsem.evaluation.pairing import paired_interval
from spacy_synsem.evaluation.scoring import score_entities

from .helpers import TEXTS, TOY

NAMES = {"sents_f": "Sentences", "words_f": "Words", "upos_f": "UPOS", "xpos_f": "XPOS", "uas_f": "UAS", "las_f": "LAS"}


@pytest.fixture
def run(tmp_path, capsys):
    def scores(gold, *options):
        status = main(["evaluate", str(gold), "-o", str(tmp_path / "scores.json"), *map(str, options)])
        printed = capsys.readouterr()
        return (None, printed.err) if status else (json.loads((tmp_path / "scores.json").read_text()), printed.out)

    return scores


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def official(gold, predicted):
    scores = evaluate(load_conllu_file(str(gold)), load_conllu_file(str(predicted)))
    return {name: scores[theirs].f1 for name, theirs in NAMES.items()}


def random_treebank(text, chance):
    lines = []
    while text:
        words = []
        while text and (not words or chance.random() < 0.7):
            length = chance.randint(1, 2)
            words, text = [*words, text[:length]], text[length:]
        order = chance.sample(range(1, len(words) + 1), len(words))
        heads = {word: chance.choice(order[:rank] or [0]) for rank, word in enumerate(order)}
        for number, word in enumerate(words, 1):
            relation = chance.choice(["obj", "nmod", "nmod:tmod"]) if heads[number] else "root"
            tags = f"{chance.choice(['NOUN', 'VERB'])}\t{chance.choice('NV')}"
            lines.append(f"{number}\t{word}\t_\t{tags}\t_\t{heads[number]}\t{relation}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(5))
def test_a_predicted_file_scores_as_in_uds_scorer(run, file, seed):
    chance = random.Random(seed)
    gold, predicted = (file(name, random_treebank("".join(TEXTS) * 8, chance)) for name in ("gold", "predicted"))
    scores, expected = run(gold, "--predicted", predicted)[0], official(gold, predicted)
    assert {name: scores[name] for name in NAMES} == expected and 0 < expected["las_f"] < 1


def test_a_pipeline_scores_as_its_output_does_in_uds_scorer(run, file, capsys):
    assert main(["parse", str(file("text", "".join(TEXTS)))]) == 0
    output = capsys.readouterr().out
    scores = run(TOY)[0]
    assert {name: scores[name] for name in NAMES} == official(TOY, file("out", output))


def test_unknown_words_and_the_commonest_errors(run, file):
    gold = file("gold", "我/r 喜欢/v 音樂/n\n火车/n 到/v 了/y\n火车/n 站/n\n")
    predicted = file("predicted", "我/n 喜欢/v 音樂/n 火/n 车到/v 了/y\n火车/n 站/n\n")
    scores, printed = run(gold, "-f", "pku", "--predicted", predicted, "--train", file("train", "我/r 音乐/n 了/y"))
    assert (scores["words_f"], scores["xpos_f"], scores["oov_rate"], scores["oov_recall"]) == (
        6 / 8,
        5 / 8,
        5 / 8,
        3 / 5,
    )
    assert scores["sents_f"] is scores["upos_f"] is scores["las_f"] is None
    assert "1  火车 到 → 火 车到" in printed and "1  r → n" in printed


def test_punctuation_counts_in_one_pair_of_scores_only(run, file):
    moved = TOY.read_text(encoding="utf-8").replace("\t2\tpunct", "\t1\tpunct", 1)
    scores, printed = run(TOY, "--predicted", file("predicted", moved))
    assert scores["las_f"] == scores["uas_f"] < scores["uas_no_punct_f"] == scores["las_no_punct_f"] == 1
    assert "1  punct" in printed


def test_a_segmenters_output_gets_only_the_scores_of_words(run, file):
    scores, _ = run(TOY, "--predicted", file("words", " ".join("".join(TEXTS))), "--predicted-format", "sighan")
    assert [name for name, score in scores.items() if score is not None] == ["words_f"]


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ("我 喜欢\n电 车\n", "predicted, line 2: the text has '电车' where {}, line 2 has '火车'"),
        ("我 喜欢\n", "predicted, line 1: the file ends here"),
        ("我 喜欢 火车 了\n", "{}, line 2: the file ends here"),
    ],
    ids=["other", "shorter", "longer"],
)
def test_files_with_different_texts_are_refused(run, file, predicted, message):
    gold = file("gold", "我 喜欢\n火车\n")
    assert message.format(gold) in run(gold, "-f", "sighan", "--predicted", file("predicted", predicted))[1]


def test_paragraphs_are_not_joined_and_have_no_sentence_score(run, file, trained_folder):
    scores, _ = run(file("gold", "我 喜欢 音乐 。 火车 已经 到 了 。\n我\n"), "-f", "sighan", "-p", trained_folder)
    assert scores["words_f"] == 1 and scores["sents_f"] is None


def characters(*texts):
    """BIO by character, from words such as 王明/PER."""
    rows = []
    for text in texts:
        for word, _, label in (item.partition("/") for item in text.split()):
            rows += [f"{own} {'I' if at else 'B'}-{label}" if label else f"{own} O" for at, own in enumerate(word)]
        rows.append("")
    return "\n".join(rows)


def test_entities_are_scored_in_the_gold_corpuss_labels(run, file):
    gold = file("gold.bio", characters("王明/PER 昨天 到 武汉市/LOC", "长江/LOC 在 湖北/LOC"))
    predicted = file("predicted.bio", characters("王明/PERSON 昨天/DATE 到 武汉/GPE 市 长江/LOC 在/PER 湖北/GPE"))
    scores, printed = run(gold, "--predicted", predicted)
    assert (scores["ents_p"], scores["ents_r"], scores["ents_f"]) == pytest.approx((3 / 5, 3 / 4, 2 / 3))
    assert scores["ents_per_type"] == {
        "LOC": pytest.approx(dict.fromkeys("prf", 2 / 3)),
        "PERSON": pytest.approx({"p": 1 / 2, "r": 1, "f": 2 / 3}),
    }
    assert scores["words_f"] is scores["sents_f"] is None and "Words," not in printed
    assert "1  武汉市/LOC → 武汉/LOC" in printed and "1  none → 在/PERSON" in printed
    gold = file("gold.bio", characters("王明 昨天 到 武汉/GPE 市", "长江/LOC 在 湖北/LOC"))
    assert run(gold, "--predicted", predicted)[0]["ents_f"] == pytest.approx(2 / 3)


def test_a_pipeline_and_its_conllu_get_the_same_entity_scores(run, file, trained_folder, tmp_path, capsys):
    gold = file("gold.bio", characters("我/PER 喜欢音乐。", "她/PER 在 图书馆/LOC 看书。"))
    assert run(TOY.with_suffix(".iob2"), "-p", trained_folder)[0]["ents_f"] is None
    nlp = spacy.load(trained_folder)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PERSON", "pattern": [{"ORTH": "她"}]}])
    nlp.to_disk(tmp_path / "ruled")
    assert main(["parse", str(file("text", TEXTS[0] + TEXTS[1])), "-p", str(tmp_path / "ruled")]) == 0
    predicted = file("predicted", capsys.readouterr().out)
    for options in (["-p", tmp_path / "ruled"], ["--predicted", predicted]):
        scores = run(gold, *options)[0]
        assert (scores["ents_p"], scores["ents_r"], scores["words_f"]) == (1, 1 / 3, None)


def test_only_annotated_words_count_for_a_components_entity_score():
    vocab = Vocab()
    predicted = Doc(vocab, words=["王明", "和", "李四"], ents=["B-PERSON", "O", "B-PERSON"])
    partly, bare = (
        Doc(vocab, words=list("王明和李四"), ents=own) for own in (["B-PERSON", "I-PERSON", "O", "", ""], None)
    )
    assert score_entities([Example(predicted, partly), Example(predicted, bare)])["ents_f"] == 1
    assert set(score_entities([Example(predicted, bare)]).values()) == {None}


def test_the_bootstrap_is_paired():
    right = np.random.default_rng(0).integers(0, 90, (200, 1))
    ours, theirs = (np.stack([right + gain, right * 0 + 100, right * 0 + 100], -1) for gain in (5, 0))
    assert paired_interval(ours, theirs) == pytest.approx(np.array([[0.05, 0.05]]))
    low, high = paired_interval(ours[::-1], ours)[0]
    assert low < 0 < high
