PYTHON ?= python3
CORPORA ?= ../shared/corpora
BIN := .venv/bin
READY := .venv/.installed

.PHONY: demo test lint model bench

demo: $(READY)
	$(BIN)/homepager demo

test: $(READY)-dev
	$(BIN)/pytest -q -rs -n 2 --dist loadscope

lint: $(READY)-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

model: $(READY)
	$(BIN)/homepager train $(addprefix $(CORPORA)/,webkb modern-en modern-ja) -d build/none \
		--out classify/shipped.model

bench: $(READY)-dev
	$(BIN)/python -m benchmarks.speed --corpora $(CORPORA)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

$(READY)-dev: $(READY)
	$(BIN)/pip install -q -c constraints.txt -e '.[cluster,fleet,parquet,dev]'
	touch $@
