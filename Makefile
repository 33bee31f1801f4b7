PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Each worker takes its own run of tests, so that two seldom compile the same kernel at once.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: run test test-slow test-fpga test-windows test-arm lint docs clean

run: $(VENV)/.game
	@$(BIN)/tilewright $(ARGS)

test: $(VENV)/.test
	$(PYTEST) $(ARGS)

test-slow: $(VENV)/.test
	$(PYTEST) -m 'slow and not tools' $(ARGS)

# The proofs, the bitstream, and the exported Verilog. It needs iverilog, verilator and ghdl on the PATH.
test-fpga: $(VENV)/.dev
	$(PYTEST) -m tools $(ARGS)

# Every command, from the wheel, under Wine or QEMU. Each says what it needs, and keeps it in .systems.
test-windows test-arm: test-%: $(VENV)/.dev
	rm -rf .systems/dist-$*
	$(BIN)/python -m build --wheel --outdir .systems/dist-$* .
	PATH="$(abspath $(BIN)):$$PATH" .ci/$* --install .systems/dist-$*/*.whl
	$(BIN)/python .ci/check_wheel.py .ci/$*

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.game
	$(BIN)/python docs/make_commands.py

clean:
	rm -rf $(VENV) build dist .systems .*_cache .hypothesis

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tilewright needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

# The pinned versions, or else the newest that have wheels: building NumPy or LLVM needs compilers.
PIP := $(BIN)/pip install --quiet --only-binary :all: --editable
define install
@$(PIP) "$(1)" --constraint constraints.txt 2>$(VENV)/pinned.log || { \
    echo "The versions in constraints.txt could not be installed, so the newest are tried."; \
    $(PIP) "$(1)"; } || { \
    echo "Either there is no network, or a library has no wheel for $$($(BIN)/python -V) here."; \
    echo "An Intel Mac needs Python 3.11 to 3.13, and a new Python waits for Numba. To use another:"; \
    echo "    make clean && make PYTHON=python3.13"; exit 2; }
endef

$(VENV)/.game: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Tilewright into $(VENV). This takes a minute, once."
	$(call install,.)
	@touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(call install,.[$*])
	@touch $@ $(VENV)/.game
