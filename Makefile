BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --no-compile --constraint constraints.txt
# pip would compile on one core, with the libraries' own tests and without Tagfield's sources.
COMPILE := $(BIN)/python -m compileall -qq -j0 -x '/tests/' .venv/lib core annotator_gui || true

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
	@$(COMPILE)
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	@$(COMPILE)
	@touch $@ .venv/installed

$(BIN)/pip:
	@sh scripts/create-venv.sh
