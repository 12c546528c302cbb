PYTHON ?= python3
BIN := .venv/bin
# uv installs the same pins as pip, in a tenth of the time.
INSTALL := $(BIN)/uv pip install --python .venv
export UV_SYSTEM_CERTS ?= true
# uv leaves compiling to the first import, which must be allowed to keep the result.
unexport PYTHONDONTWRITEBYTECODE
PINS := requirements.txt $(wildcard lambda_src/requirements*.txt) pyproject.toml

.PHONY: demo test lint eval rehearse

demo: .venv/runnable
	@echo "Starting the demo. The first run downloads a 23 MB model."
	@$(BIN)/paysupport demo

test: .venv/installed
	$(BIN)/pytest -q -rs -n 3 --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

eval: .venv/runnable
	$(BIN)/paysupport eval

rehearse: .venv/installed .rehearsal/installed
	$(BIN)/python -m rehearsal

$(BIN)/uv:
	@echo "Creating a virtual environment in .venv, with the uv installer."
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check $$(grep '^uv==' requirements.txt)

.venv/runnable: $(PINS) | $(BIN)/uv
	@echo "Installing paysupport and the packages that it runs on."
	@$(INSTALL) --constraint requirements.txt --editable .
	@touch $@

.venv/installed: $(PINS) .venv/runnable
	@echo "Installing the tools that test, check and deploy it."
	@$(INSTALL) --requirement requirements.txt
	@touch $@

.rehearsal/installed: rehearsal/requirements.txt rehearsal/package.json | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .rehearsal/venv
	$(BIN)/uv pip install --quiet --python .rehearsal/venv --requirement rehearsal/requirements.txt
	cp rehearsal/package.json .rehearsal/
	npm install --prefix .rehearsal --silent --no-audit --no-fund --no-package-lock --ignore-scripts
	touch $@
