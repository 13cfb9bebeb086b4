PYTHON ?= python3
BIN := .venv/bin
ENV := .venv/.dev
EXAMPLE := fixtures/helpdesk
DEMO_MODEL := HuggingFaceTB/SmolLM2-360M-Instruct

.PHONY: test lint demo docs constraints

# Two workers share the cores, and torch's threads spin when they have to wait for one.
test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadgroup

lint: $(ENV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# `check` and `diff` are meant to exit 1 here, and anything else fails the demo.
demo: .venv/.verify
	@printf '\n== 1. check finds the faults in v1\n\n'
	$(BIN)/schemalint check $(EXAMPLE)/v1; test $$? -eq 1
	@printf '\n== 2. v2 repairs them, and diff says whom the repair breaks\n\n'
	$(BIN)/schemalint check $(EXAMPLE)/v2
	$(BIN)/schemalint diff --old $(EXAMPLE)/v1 --new $(EXAMPLE)/v2; test $$? -eq 1
	@printf '\n== 3. verify measures what the repair does to a model, from bare messages and the prompt in the code\n\n'
	$(BIN)/schemalint verify --old $(EXAMPLE)/v1 --new $(EXAMPLE)/v2 --cases $(EXAMPLE)/messages.csv --model $(DEMO_MODEL)

docs: $(ENV)
	$(BIN)/python -m docs.generate

constraints: $(ENV)
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.verify: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[verify]'
	$(BIN)/python -m compileall -q schemalint rules
	touch $@

$(ENV): pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[verify,dev]'
	$(BIN)/python -m compileall -q schemalint rules
	touch $@ .venv/.verify

include $(wildcard tests/*/*.mk tests/*/*/*.mk)
