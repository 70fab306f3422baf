PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo desk test lint lint-js bench docs vscode

demo: .venv/.installed
	@$(BIN)/record render --row 12 --brief
	@$(BIN)/record site > /dev/null
	@printf '\nThe whole row, with its evidence, is on the site: open _site/ROW-12.html\n'

# The copy lies outside this repository, where git would take all of it for new and uncommitted.
desk: .venv/.installed
	@copy=$$(mktemp -d)/practice && cp -R practice "$$copy" && cd "$$copy" && \
		echo "This is a copy of the practice record, in $$copy" && \
		"$(CURDIR)/$(BIN)/record" desk --by you $(ARGS)

test: .venv/.installed-dev
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/.installed-dev lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

lint-js: node_modules/.installed
	npm run --silent lint

bench: .venv/.installed-dev
	$(BIN)/python -m benchmarks.run $(ARGS)

vscode:
	cd editors/vscode && npm install --no-package-lock && npx vsce package --allow-missing-repository --skip-license

# The files that are made from the code. A test fails when they have drifted.
docs: .venv/.installed
	$(BIN)/record schema

node_modules/.installed: package.json
	npm install --no-package-lock --no-audit --no-fund --loglevel=error
	@touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e . >&2
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[dev,agent,editor,meaning]' >&2
	@touch .venv/.installed $@
