"""spaCy's own checks pass on every config as it is shipped."""

import pytest
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.util import load_config

from spacy_synsem.corpus.docbin import write_docs

from .helpers import ROOT, toy_examples

CONFIGS = pytest.mark.parametrize("config", sorted(ROOT.glob("configs/**/*.cfg")), ids=lambda path: path.stem)


@CONFIGS
def test_debug_config(config, capsys):
    debug_config(config)
    assert "Config is valid" in capsys.readouterr().out


@CONFIGS
def test_debug_data(config, untrained, tiny_bert, tmp_path, capsys):
    # spaCy fails a corpus of under 100 Docs.
    write_docs([example.reference for example in toy_examples(untrained)] * 13, corpus := tmp_path / "toy.spacy")
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus)}
    if "name" in load_config(config)["components"]["synsem_encoder"]["model"]:
        overrides["components.synsem_encoder.model.name"] = str(tiny_bert)
    debug_data(config, config_overrides=overrides, silent=False)
    assert "Pipeline can be initialized with data" in capsys.readouterr().out
