PYTHON ?= python3
PIP = -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
INPUTS = pyproject.toml constraints.txt scripts/install_parser.py

.PHONY: demo test lint

# The demo has an environment of its own, without PyTorch.
demo: .venv-demo/ready
	@.venv-demo/bin/spacy-absa analyze assets/reviews.csv

test: .venv/ready
	.venv/bin/python -m pytest

lint: .venv/ready
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

.venv-demo/ready: $(INPUTS)
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/python $(PIP) --editable .
	.venv-demo/bin/python scripts/install_parser.py
	@touch $@

.venv/ready: $(INPUTS)
	$(PYTHON) -m venv .venv
	.venv/bin/python $(PIP) --editable ".[dev]"
	.venv/bin/python scripts/install_parser.py
	@touch $@
