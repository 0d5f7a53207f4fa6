"""Components in other pipelines than their own: sourced, renamed or in part."""

import pytest
import spacy
from spacy.tokens import Doc

from .helpers import TEXTS, analysis, gold_analyses

ENCODER, TAGGER, PARSER = "synsem_encoder", "synsem_tagger", "seq2action_parser"


def analyses(nlp, columns=5):
    return [[row[:columns] for row in analysis(doc)] for doc in nlp.pipe(TEXTS)]


@pytest.mark.parametrize("prefix", ["", "my_"], ids=["as named", "renamed"])
@pytest.mark.parametrize(
    "names",
    [(ENCODER, TAGGER, PARSER), (ENCODER, TAGGER), (ENCODER, PARSER), (TAGGER,), (TAGGER, PARSER)],
    ids="+".join,
)
def test_sourced_components_work_before_and_after_saving(trained_folder, tmp_path, names, prefix):
    source, nlp, columns = spacy.load(trained_folder), spacy.blank("zh"), 5 if PARSER in names else 3
    for name in names:
        nlp.add_pipe(name, name=prefix + name, source=source)
    nlp.to_disk(tmp_path / "once")
    spacy.load(tmp_path / "once").to_disk(tmp_path / "twice")
    for own in (nlp, spacy.load(tmp_path / "once"), spacy.load(tmp_path / "twice")):
        assert analyses(own, columns) == [[row[:columns] for row in rows] for rows in gold_analyses()]


def test_components_that_are_renamed_or_removed_in_place(trained_folder, tmp_path):
    nlp = spacy.load(trained_folder)
    nlp.rename_pipe(ENCODER, "tok2vec")
    nlp.remove_pipe(PARSER)
    nlp.to_disk(tmp_path)
    assert analyses(spacy.load(tmp_path), 3) == [[row[:3] for row in rows] for rows in gold_analyses()]


def test_spacy_assemble(trained_folder, tmp_path):
    components = "".join(f'[components.{name}]\nsource = "{trained_folder}"\n' for name in (ENCODER, TAGGER, PARSER))
    pipeline = f'[nlp]\nlang = "zh"\npipeline = ["{ENCODER}","{TAGGER}","{PARSER}"]\n[components]\n'
    spacy.util.load_model_from_config(spacy.util.load_config_from_str(pipeline + components), auto_fill=True).to_disk(
        tmp_path
    )
    assert analyses(spacy.load(tmp_path)) == gold_analyses()


def test_a_sourced_pipeline_gives_what_its_source_does_and_keeps_given_words(shipped):
    source, nlp = spacy.load("zh_synsem"), spacy.blank("zh")
    for name in source.pipe_names:
        nlp.add_pipe(name, source=source)
    for text in ("工程师王明在 https://example.com/a 看了3.5本书👨‍👩‍👧。\n图书馆  很大", "好", ""):
        assert nlp(text).to_json() == shipped(text).to_json()
    assert [token.text for token in nlp(Doc(nlp.vocab, ["图书", "馆"], [False] * 2))] == ["图书", "馆"]


def test_single_characters_that_are_given_stay_apart_in_our_own_language(trained):
    assert len(trained(Doc(trained.vocab, list(TEXTS[0]), [False] * len(TEXTS[0])))) == len(TEXTS[0])


def test_another_component_can_go_first(trained_folder):
    nlp = spacy.load(trained_folder)
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "PLACE", "pattern": "图书"}])
    doc = nlp("她在图书馆看书。")
    assert [entity.text for entity in doc.ents] == ["图书"] and doc.has_annotation("DEP") and not doc.user_data
