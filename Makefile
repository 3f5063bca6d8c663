PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench bench-wide bench-browser bench-class

run: .venv/run.installed
	$(BIN)/streamlit run app.py $(ARGS)

# Browser tests wait much of the time, so four workers suit even two cores.
test: .venv/dev.installed
	$(BIN)/pytest --numprocesses 4 --dist worksteal $(ARGS)

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/typed && ln -sfn ../.. build/typed/fitscope
	$(BIN)/mypy
	npm install --prefix .ci --no-package-lock --no-audit --no-fund --silent
	.ci/node_modules/.bin/eslint --config .ci/eslint.config.mjs --max-warnings 0 pages/live/web

bench: .venv/bench.installed
	$(BIN)/python -m benchmarks $(ARGS)

bench-wide: .venv/bench.installed
	$(BIN)/python -m benchmarks --wide $(ARGS)

bench-browser: .venv/dev.installed
	$(BIN)/python -m benchmarks.live
	$(BIN)/python -m benchmarks.page_times
	$(BIN)/python -m benchmarks.first_visit
	$(BIN)/python -m benchmarks.lessons

bench-class: .venv/dev.installed
	$(BIN)/python -m benchmarks.classroom $(ARGS)
	$(BIN)/python -m benchmarks.crowd
	$(BIN)/python -m benchmarks.memory
	$(BIN)/python -m benchmarks.marking

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.installed: requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

.venv/bench.installed: requirements-bench.txt .venv/dev.installed
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-bench.txt
	touch $@

.venv/dev.installed: requirements.txt requirements-dev.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@
