PYTHON ?= python3
PORT ?= 8000
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
RUN := $(BIN)/python -m
INSTALL := $(RUN) uv pip install --quiet --python .venv --compile-bytecode -c requirements.txt -r pyproject.toml

# Else, on Windows, libraries read their own UTF-8 files in the system's code page.
export PYTHONUTF8 := 1
export LANGGRAPH_CLI_NO_ANALYTICS := 1
export LANGGRAPH_NO_VERSION_CHECK := true

.PHONY: run test test-service lint usage feedback eval baseline record studio lock

run: .venv/installed
	$(RUN) agent serve --port $(PORT) --link-for me

test: .venv/installed
	$(RUN) pytest --quiet tests

test-service: .venv/installed
	$(RUN) pytest --quiet service/tests

lint: .venv/installed
	$(RUN) ruff check
	$(RUN) mypy

usage feedback: .venv/installed
	@$(RUN) agent $@

eval: .venv/installed
	$(RUN) agent eval

baseline: .venv/installed
	$(RUN) agent eval --save

record: .venv/installed
	$(RUN) pytest --quiet --record tests
	$(RUN) pytest --quiet tests

studio: .venv/installed
	$(INSTALL) --extra studio
	$(RUN) langgraph_cli dev

lock: .venv/installed
	$(RUN) uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" -o requirements.txt

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(RUN) pip install --quiet --disable-pip-version-check -c requirements.txt uv
	$(INSTALL) --extra dev
	-$(RUN) agent fetch  # Fetches the search's model, so that no test needs a network.
	@touch $@
