# Each target makes its own virtual environment on first use. PYTHON must be 3.10 or later.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PYTEST = $(BIN)/pytest --numprocesses 2 --dist loadfile --ignore tests/compilers

.PHONY: demo test test-slow compilers lint image bench clean

# The samples are our own, so they may run without isolation where no sandbox works (exit 2).
demo: $(VENV)/.has-grader
	$(BIN)/grader check sample_submissions \
		|| { test $$? = 2 && $(BIN)/grader check sample_submissions --sandbox none; }

test: $(VENV)/.has-test
	$(PYTEST) -m quick $(ARGS)

test-slow: $(VENV)/.has-test
	$(PYTEST) -m 'not quick' $(ARGS)

# Grades with other compilers, and for arm64. tests/compilers/toolchains.py says what to install.
compilers: $(VENV)/.has-test
	$(BIN)/pytest tests/compilers $(ARGS)

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

# For machines that reach Debian's packages but no container registry. Needs mmdebstrap.
image: $(VENV)/.has-grader
	$(BIN)/grader image --from-debian

bench: $(VENV)/.has-grader
	$(BIN)/python -m tests.benchmark $(ARGS)

clean:
	rm -rf $(VENV) .venv-extras grader-results dist

$(VENV)/.has-grader: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.has-%: $(VENV)/.has-grader
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
