PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Each worker takes its own run of tests, so that two seldom compile the same kernel at once.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: run test test-fpga lint clean

run: $(VENV)/.game
	@$(BIN)/tilewright $(ARGS)

test: $(VENV)/.test
	$(PYTEST) $(ARGS)

# The proofs, the bitstream, and the exported Verilog. It needs iverilog and verilator on the PATH.
test-fpga: $(VENV)/.dev
	$(PYTEST) -m tools $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

clean:
	rm -rf $(VENV) build dist .*_cache .hypothesis

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tilewright needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.game: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Tilewright into $(VENV). This takes a minute, once."
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	@touch $@ $(VENV)/.game
