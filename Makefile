# Each target makes what it needs: a virtual environment in .venv, and the packages in it.
# ARGS goes to the target's program, as in `make run ARGS="--time 10"` or `make test ARGS="-k perft"`.

PYTHON ?= python3
VENV := .venv
PY := $(VENV)/bin/python
INSTALL := $(PY) -m pip install --quiet --disable-pip-version-check --editable
# The benchmarks compare with the last release, which is installed from the history.
RELEASE := 3f5ca71
GYGES_RELEASE ?= $(CURDIR)/build/release-$(RELEASE)/bin/python
# A script asks for linting and type checking with its first line.
CHECKED_JS = $(shell grep -rlI '^// @ts-check' gyges_engine tools)
WEB := build/web/gyges-engine.mjs
WEB_SOURCES = $(shell find gyges_engine tools/web -name __pycache__ -prune -o -type f -print)

# Without cached bytecode, every engine that a test or a benchmark starts is slower than a user's.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run setup web test test-checked test-slow test-train test-oldest test-windows test-arm bench lint format wheel-check clean

run: $(VENV)/.core
	@$(PY) -m gyges_engine analyse $(ARGS)

setup: $(VENV)/.dev

# The engine and the board for a static host. This needs Node and npm.
web: $(WEB)

$(WEB): $(VENV)/.linker node_modules/.package-lock.json $(WEB_SOURCES)
	$(PY) tools/web/build.py $(@D)

# Compiling first keeps the compiler off the clock of every test that starts an engine.
# The tests of build/web are skipped until `make web` has been run once.
test: $(VENV)/.dev $(wildcard $(WEB))
	$(PY) -m gyges_engine warmup
	$(PY) -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

# The kernel's property tests, a search and a proof, with every index tested.
test-checked: export GYGES_CHECKED := 1
test-checked: $(VENV)/.dev
	$(PY) -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile tests/test_batch.py \
		tests/kernel $(addprefix --ignore tests/kernel/test_,loader.py machine_code.py processors.py) $(ARGS)

test-slow: $(VENV)/.dev
	$(PY) -m gyges_engine warmup
	$(PY) -m pytest -m slow $(ARGS)

test-train: $(VENV)/.train
	$(PY) -m pytest -m train tests/training $(ARGS)

# Each builds a Python of its own, in build/platforms or in $GYGES_PLATFORMS_DIR.
test-oldest test-windows test-arm:
	$(PYTHON) tools/platforms/run.py $(@:test-%=%) $(ARGS)

# Saves the run in .benchmarks/ and compares it with the last, or with ARGS=--benchmark-compare=0001.
bench: export GYGES_RELEASE := $(GYGES_RELEASE)
bench: $(VENV)/.dev $(GYGES_RELEASE) $(wildcard $(WEB))
	$(PY) -m gyges_engine warmup
	$(PY) -m pytest bench --benchmark-autosave --benchmark-columns=min,median,max,rounds \
		$(if $(wildcard .benchmarks/*/*.json),--benchmark-compare) $(ARGS)

lint: $(VENV)/.dev node_modules/.package-lock.json
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy
	$(PY) -m mypy --platform win32 --cache-dir .mypy_cache/win32
	$(VENV)/bin/lint-imports
	npx biome ci --error-on-warnings $(CHECKED_JS)
	npx tsc --project jsconfig.json
	npx tsc --project gyges_engine/wasm/jsconfig.json

format: $(VENV)/.dev node_modules/.package-lock.json
	$(PY) -m ruff check --fix-only .
	$(PY) -m ruff format .
	npx biome check --write $(CHECKED_JS)

wheel-check: $(VENV)/.dev
	$(PY) tools/check_wheel.py

clean:
	rm -rf $(VENV) build dist *.egg-info .hypothesis .import_linter_cache .mypy_cache \
		.pytest_cache .ruff_cache node_modules

# A stamp is written last, so a set-up that was interrupted is done again.
$(VENV)/.made:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 10) or sys.exit("Python 3.10 or newer is needed: name one, as in make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	@touch $@

$(VENV)/.core: pyproject.toml $(VENV)/.made
	$(INSTALL) .
	@touch $@

$(VENV)/.dev: pyproject.toml $(VENV)/.made
	$(INSTALL) '.[cluster,env,web,dev]'
	@touch $@ $(VENV)/.core

# Of Zig, only its copy of LLVM's WebAssembly linker is used.
$(VENV)/.linker: $(VENV)/.core
	$(PY) -m pip install --quiet --disable-pip-version-check ziglang==0.17.0
	@touch $@

# One release, so that a CPU build of it, installed or offered to pip, is taken.
$(VENV)/.train: $(VENV)/.dev
	$(INSTALL) '.[train]' torch==2.13.0
	@touch $@

$(CURDIR)/build/release-%/bin/python:
	$(PYTHON) -m venv build/release-$*
	git archive --output build/release-$*/source.tar.gz $*
	$@ -m pip install --quiet --disable-pip-version-check build/release-$*/source.tar.gz \
		|| { rm $@; false; }

node_modules/.package-lock.json: package-lock.json
	npm ci --silent --no-audit --no-fund
