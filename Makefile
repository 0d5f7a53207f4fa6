PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet
TORCH := torch==2.13.0
SOURCES := .venv/.made pyproject.toml $(wildcard models/*/meta.json)

.PHONY: demo test test-gpu lint

demo: .venv/.base
	echo "工程师王明昨天在武汉市签署了协议。" | $(BIN)/synsem parse

# The tests' networks are tiny, and PyTorch's threads slow to a crawl where another process holds a core.
test: .venv/.test
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest

# In the active environment, since .venv has PyTorch's CPU build. See docs/training.md.
test-gpu:
	$(PYTHON) -c "import spacy; spacy.require_gpu(0)"
	$(PYTHON) -m pytest --capture=no tests/test_gpu.py

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.made:
	$(PYTHON) -m venv .venv
	$(PIP) --upgrade pip
	touch $@

# PyTorch's CPU build is gigabytes smaller than the default one on Linux: take it wherever it is to be had.
.venv/.torch: .venv/.made
	$(PIP) "$(TORCH)+cpu" 2>/dev/null \
		|| $(PIP) "$(TORCH)" --index-url https://download.pytorch.org/whl/cpu \
		|| $(PIP) "$(TORCH)"
	touch $@

.venv/.base: $(SOURCES)
	$(PIP) --editable . ./models/zh_synsem
	touch $@

.venv/.test: $(SOURCES) .venv/.torch
	$(PIP) --editable ".[test]" ./models/zh_synsem
	touch .venv/.base $@
