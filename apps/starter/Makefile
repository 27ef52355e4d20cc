PYTHON ?= python3
PORT ?= 8000
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
RUN := $(BIN)/python -m
INSTALL := $(RUN) uv pip install --quiet --python .venv --compile-bytecode -c requirements.txt -r pyproject.toml

.PHONY: run test record studio lock

run: .venv/installed
	$(RUN) agent serve --port $(PORT) --link-for me

test: .venv/installed
	$(RUN) ruff check
	$(RUN) mypy
	$(RUN) pytest --quiet

record: .venv/installed
	$(RUN) pytest --record tests/test_agent.py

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
	@touch $@
