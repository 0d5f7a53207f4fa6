import pytest
import spacy

from .helpers import TEXTS, build, train


@pytest.fixture(scope="session")
def untrained():
    return build()


@pytest.fixture(scope="session")
def trained():
    nlp = build(compiled=True)
    train(nlp)
    return nlp


@pytest.fixture(scope="session")
def trained_folder(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    trained.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def shipped():
    return spacy.load("zh_synsem")


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A folder with a random BERT that, like the real one, knows no capitals and no curly quotes."""
    from transformers import BertConfig, BertModel, BertTokenizer, set_seed

    from spacy_synsem.text.folding import fold

    folder = tmp_path_factory.mktemp("bert")
    characters = sorted(set(fold("".join(TEXTS)) + "ok「」20"))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "20", *characters]
    BertTokenizer({piece: number for number, piece in enumerate(pieces)}, do_lower_case=False).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(pieces), hidden_size=32, num_hidden_layers=3, num_attention_heads=2, intermediate_size=32
    )
    set_seed(0)
    BertModel(config).save_pretrained(folder)
    return folder
