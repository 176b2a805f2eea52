# Needs only Python 3.11 or later. The C compiler and Node.js come from wheels, for the build alone.
PYTHON ?= python3
BIN := .venv/bin
CORE := $(shell find src/subpixel/console/core -name '*.[ch]')
WEB := $(shell find src/subpixel/pages/*/web src/subpixel/desk/web -type f) package-lock.json

.PHONY: study test test-slow lint dist tools

study: .venv/has-subpixel
	$(BIN)/subpixel study -o out/jump

test: .venv/has-test
	$(BIN)/pytest -n auto --dist worksteal

test-slow: .venv/has-test
	$(BIN)/pytest -n auto --dist worksteal -m slow

lint: .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/clang-format --dry-run --Werror $(CORE)
	$(BIN)/python hatch_build.py --check

dist: .venv/has-lint
	rm -rf dist
	$(BIN)/python -m hatchling build

$(BIN)/pip:
	$(PYTHON) -m venv .venv

# Installing builds the core and the pages' scripts, so a change to either installs again.
BUILT_FROM := pyproject.toml hatch_build.py $(CORE) $(WEB)
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check
INSTALL := $(PIP_INSTALL) --editable
install_listed = $(BIN)/python -c 'import tomllib; \
	toml = tomllib.load(open("pyproject.toml", "rb")); project = toml["project"]; \
	extras = project["optional-dependencies"]; print(*$(1), sep="\n")' \
	| $(PIP_INSTALL) --requirement /dev/stdin

.venv/has-subpixel: $(BUILT_FROM) | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/has-%: $(BUILT_FROM) | $(BIN)/pip
	$(INSTALL) '.[$*]'
	touch $@ .venv/has-subpixel

# All that the others need. The cores compile while pip fetches, and then come from zig's cache.
tools: | $(BIN)/pip
	$(call install_listed,toml["build-system"]["requires"] + ["editables"])
	$(BIN)/python hatch_build.py & \
	$(call install_listed,project["dependencies"] + extras["lint"] + extras["test"]); \
	fetched=$$?; wait $$! && exit $$fetched
	$(INSTALL) '.[lint,test]' --no-build-isolation
	touch .venv/has-lint .venv/has-test .venv/has-subpixel
