PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet
TORCH := torch==2.13.0
SOURCES := .venv/.torch pyproject.toml models/zh_synsem/meta.json $(wildcard spacy_synsem/compiled/core/*)

.PHONY: demo test lint

demo: .venv/.base
	echo "武汉市长江大桥建成了。" | $(BIN)/synsem parse

test: .venv/.test
	$(BIN)/python -m pytest

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# PyTorch's CPU build is gigabytes smaller than the default one on Linux: take it wherever it is to be had.
.venv/.torch:
	$(PYTHON) -m venv .venv
	$(PIP) --upgrade pip
	$(PIP) "$(TORCH)+cpu" 2>/dev/null \
		|| $(PIP) "$(TORCH)" --index-url https://download.pytorch.org/whl/cpu \
		|| $(PIP) "$(TORCH)"
	touch $@

.venv/.base: $(SOURCES)
	$(PIP) --editable . ./models/zh_synsem
	touch $@

.venv/.test: $(SOURCES)
	$(PIP) --editable ".[test]" ./models/zh_synsem
	touch .venv/.base $@
