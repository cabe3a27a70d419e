# Each target sets up what it needs in .venv, so Python 3.11 or later and make are enough.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet

.PHONY: demo test check docs generated bench coverage-study test-lowest

demo: $(VENV)/.core
	@$(BIN)/fourfold demo --output demo-report.html

test: $(VENV)/.test
	$(BIN)/python -m pytest -q -rs -n auto --maxprocesses 4 --dist loadgroup

check: $(VENV)/.test $(VENV)/.check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.docs
	$(BIN)/sphinx-build -q -W -b html docs site

generated: $(VENV)/.core $(VENV)/.check
	$(BIN)/python scripts/metric_reference.py > docs/metrics.md
	$(BIN)/python scripts/metric_stubs.py

bench: $(VENV)/.bench
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m benchmarks.speed $(ARGS)

coverage-study: $(VENV)/.core
	$(BIN)/python -m benchmarks.coverage $(ARGS)

# The tests, on the oldest versions of its dependencies that pyproject.toml allows.
test-lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	$(PYTHON) scripts/lowest_versions.py > .venv-lowest/constraints.txt
	PIP_CONSTRAINT=.venv-lowest/constraints.txt $(MAKE) test VENV=.venv-lowest

$(VENV)/.core: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(INSTALL) "pip>=25.1"
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.%: $(VENV)/.core
	$(INSTALL) --editable . --group $*
	@touch $@
