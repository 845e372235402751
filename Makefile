PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv
INSTALL := $(UV) pip install --quiet --compile-bytecode --python $(BIN)/python

.PHONY: demo test test-clients test-browser bench docs lint lock

demo: .venv/product  ## Install Acquis in .venv and play its story
	$(BIN)/acquis demo

test: lint  ## Lint, then run every test that needs only Python and git
	$(BIN)/pytest -q -rfEs -n auto

test-clients: .venv/tools  ## Five real agent clients, from npm, against a scripted model
	tests/real_clients/install.sh
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal tests/real_clients

test-browser: .venv/tools  ## The local page in the Chromium on your PATH
	$(BIN)/pytest -q tests/browser

bench: .venv/tools  ## Measure, and rewrite the figures in docs/benchmarks.md
	$(BIN)/python -m benchmarks $(DATA) $(if $(REPOSITORIES),--repositories $(REPOSITORIES))

docs: .venv/product  ## Regenerate the command reference
	$(BIN)/python scripts/reference.py > docs/commands.md

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock: $(UV)  ## Pin every dependency again
	$(UV) pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-annotate \
		--custom-compile-command "make lock" --all-extras --group dev pyproject.toml \
		--output-file requirements.lock

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv==0.13.15

.venv/product: pyproject.toml requirements.lock | $(UV)
	$(INSTALL) --constraint requirements.lock --editable .
	@touch $@

.venv/tools: .venv/product
	$(INSTALL) --require-hashes --requirement requirements.lock
	@touch $@
