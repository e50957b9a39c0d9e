BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt

.PHONY: run test test-wheel test-peers

run: .venv/installed
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" = Darwin ]; then \
		sh scripts/system-packages.sh run; \
		$(BIN)/tagfield --sample; \
	else \
		echo "There is no display, so the sample is keyworded in the terminal." >&2; \
		$(BIN)/tagfield-cli annotate --sample; \
	fi

test: .venv/installed-dev
	@sh scripts/system-packages.sh test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

test-wheel:
	@sh scripts/system-packages.sh test
	sh scripts/test-wheel.sh

test-peers: .venv/installed-dev
	sh scripts/test-peers.sh

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed

$(BIN)/pip:
	@sh scripts/create-venv.sh
