"""The real LTP library, on a tiny model with random weights."""

import json
import shutil

import pytest
import spacy
import torch

from spacy_synsem.knowledge.facts import ROLES
from spacy_synsem.sources import ltp_source
from spacy_synsem.sources.ltp_source import LtpSource

from .helpers import TEXTS, assert_one_tree_a_sentence


def part(name, **settings):
    return {"_ltp_target_": f"ltp_core.models.{name}", **settings}


@pytest.fixture(scope="module")
def ltp_folder(tiny_bert, tmp_path_factory):
    from ltp_core.models.utils import instantiate

    folder = shutil.copytree(tiny_bert, tmp_path_factory.mktemp("ltp") / "model")
    vocabs = {"cws": ["B-W", "I-W"], "dep": ["HED", "SBV"], "srl": ["O", "B-A0", "B-ARG1", "B-ARGM-ADV"]}
    model = part(
        "ltp_model.LTPModule",
        backbone=part("utils.load_transformers", config=json.loads((folder / "config.json").read_text())),
        processor={
            "cws": part("processor.TokenOnly"),
            "dep": part("processor.WordsWithHead"),
            "srl": part("processor.WordsOnly"),
        },
        heads={
            "cws": part("components.token.MLPTokenClassifier", input_size=32, num_labels=2),
            "dep": part("components.graph.BiaffineClassifier", input_size=32, num_labels=2, arc_hidden_size=8),
            "srl": part("components.token.BiaffineTokenClassifier", input_size=32, num_labels=4, hidden_size=8),
        },
    )
    torch.manual_seed(0)
    weights = {
        name: torch.randn_like(value) if name.startswith("task_heads") else value
        for name, value in instantiate(model).state_dict().items()
    }
    torch.save(weights, folder / "pytorch_model.bin")
    (folder / "config.json").write_text(json.dumps({"nerual": True, "model": model, "vocabs": vocabs}))
    return folder


@pytest.fixture(scope="module")
def source(ltp_folder):
    return LtpSource(str(ltp_folder))


def covered(text, facts):
    return "".join(text[start:end] for start, end, _ in facts.arcs)


def test_gives_a_tree_and_roles_in_the_papers_spelling(source):
    found = source(TEXTS)
    for text, facts in zip(TEXTS, found, strict=True):
        assert covered(text, facts) == text
        assert {head for *_, head in facts.arcs} <= {start for start, *_ in facts.arcs}
        assert any(start == head for start, _, head in facts.arcs)
    assert {role for facts in found for *_, role in facts.roles} == {"ROOT", "A0", "A1", "ADV"} <= set(ROLES)


def test_nothing_is_lost_after_510_pieces(source):
    text = "我喜欢音乐" * 110
    assert covered(text, source([text])[0]) == text


def test_leading_white_space_moves_the_offsets(source):
    plain, indented = source([TEXTS[0], "  " + TEXTS[0]])
    assert indented.arcs == [(start + 2, end + 2, head + 2) for start, end, head in plain.arcs]


def test_text_without_pieces_gives_no_facts(source):
    assert [bool(facts.arcs) for facts in source(["", " ", "\ufffd", "我"])] == [False, False, False, True]


def test_a_short_sentence_gets_no_phantom_word_from_its_batch(source):
    assert source(["我看书", TEXTS[3]])[0] == source(["我看书"])[0]


def test_a_hub_name_is_downloaded_without_ltps_help_and_quietly(ltp_folder, monkeypatch, capsys):
    monkeypatch.setattr(ltp_source, "snapshot_download", {"LTP/small": ltp_folder}.__getitem__)
    assert LtpSource("LTP/small")(["我"])[0].arcs == [(0, 1, 0)]
    assert capsys.readouterr().out == ""


def test_serves_the_tagger(trained_folder, ltp_folder):
    config = {f"components.synsem_tagger.{kind}": f"ltp:{ltp_folder}" for kind in ("arcs", "roles")}
    assert_one_tree_a_sentence(spacy.load(trained_folder, config=config)("".join(TEXTS)))
    with pytest.raises(ValueError, match="gives no constituents"):
        spacy.load(trained_folder, config={"components.synsem_tagger.constituents": f"ltp:{ltp_folder}"})("我")
