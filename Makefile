PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/uv pip install --python .venv --compile-bytecode --constraint requirements.txt

.PHONY: help setup lab run progress update doctor chef studio test test-slow test-starter test-install model record test-live site bench lock

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1:/p' Makefile | awk -F: '{printf "make %-13s %s\n", $$1, $$2}'

setup: .venv/dev-installed ## Install the locked libraries into .venv

lab: .venv/installed ## Open your copy in JupyterLab (PORT=8888; EDITION=ko; ORIGINALS=1)
	$(BIN)/course lab $(if $(PORT),--port $(PORT)) $(if $(EDITION),--edition $(EDITION)) $(if $(ORIGINALS),--originals)

run: .venv/installed ## Execute the lessons into runs/ (LESSON=04 for one)
	$(BIN)/course run $(LESSON) $(if $(ORIGINALS),--originals)

progress: .venv/installed ## Show which exercises your notebooks have solved
	$(BIN)/course progress

update: .venv/installed ## Bring your copy up to date, after a git pull
	$(BIN)/course update

doctor: .venv/installed ## Check the installation, the settings and the model
	$(BIN)/course doctor

chef: .venv/installed ## Start the chat service (PORT=8000)
	$(BIN)/course chef $(if $(PORT),--port $(PORT))

studio: .venv/installed ## Serve lesson 12's graphs for LangGraph Studio (PORT=2024)
	$(BIN)/course studio $(if $(PORT),--port $(PORT))

test: setup ## Lint, check types, run the tests and compare every stored output
	$(BIN)/course test

test-slow: setup .venv/search-model ## Run the slow tests: every cell twice, mutated solutions, browsers, PostgreSQL
	$(BIN)/course test --slow

test-starter: setup .venv/search-model ## Run the starter's tests where they stand, in apps/starter
	cd apps/starter && ../../$(BIN)/python -m pytest --quiet tests service/tests

test-install: setup ## Test the wheel, the git address, a lone notebook and the reranker (needs a network)
	$(BIN)/python -m pytest --quiet -m registry tests/test_installed.py tests/apps/test_reranker.py

model: .venv/model-installed ## Build and start the local model (SIZE=8b for the larger one)
	$(BIN)/course model $(if $(SIZE),--size $(SIZE))

record: .venv/model-installed ## Record what is missing and refresh the stored outputs
	$(BIN)/course record $(LESSON)

test-live: .venv/model-installed ## Run the lessons against the chosen live provider
	$(BIN)/course test-live $(LESSON)

site: setup ## Build the course as a web site in site/
	$(BIN)/mkdocs build --strict

bench: setup ## Measure the course's speed (PART=gateway for one part)
	$(BIN)/python -m benchmarks $(PART)

lock: setup ## Upgrade requirements.txt
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--upgrade --no-annotate --custom-compile-command "make lock" -o requirements.txt

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

# Only what the lessons need, so that the first one opens sooner.
.venv/installed: requirements.txt pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --constraint requirements.txt uv
	$(INSTALL) --editable .
	$(BIN)/python -c "import matplotlib.pyplot"  # Builds its font cache now, not inside a lesson.
	@touch $@

.venv/dev-installed: .venv/installed
	$(INSTALL) --editable ".[dev,site]"
	@touch $@

.venv/search-model: .venv/installed
	cd apps/starter && ../../$(BIN)/python -m agent fetch
	@touch $@

.venv/model-installed: .venv/installed
	$(INSTALL) --editable ".[model]"
	@touch $@
