# Each target installs what it needs: Python packages into .venv, other programs into .tools or with apt.

PYTHON ?= python$(shell cat .python-version)
WORKERS ?= auto
export PYTHON
# Without bytecode, each of the many processes that the tests start compiles its imports again.
unexport PYTHONDONTWRITEBYTECODE

# `env`, because make looks a plain command up on the PATH that it started with.
RUN := env PATH="$(CURDIR)/.venv/bin:$(CURDIR)/.tools/bin:$$PATH"
PYTEST := $(RUN) pytest --numprocesses $(WORKERS) --dist loadfile

.PHONY: help demo test quick lowest lint bench image engines galaxy forms manual lock version dev programs environments

help: ## List the targets
	@sed -n 's/^\([a-z]*\):.*## \(.*\)/make \1\t\2/p' Makefile | expand -t 14

demo: ## Run the pipeline on the bundled example, into results/
	@scripts/install_python.sh demo
	@scripts/install_nextflow.sh
	$(RUN) NXF_OFFLINE=true nextflow run . -profile test --outdir results
	@echo "Open results/report.html"

test: lint ## Run every check and test that this machine and user can, and list those left out
	@NO_SUDO=1 $(MAKE) --no-print-directory --jobs 2 programs environments
	@$(MAKE) --no-print-directory lowest
	$(PYTEST) --durations 15
	@cat .tools/left-out

lowest: ## Run the quick tests with the oldest libraries that pyproject.toml allows
	@scripts/install_python.sh lowest
	$(subst .venv,.tools/lowest,$(PYTEST)) -m "not system and not slow"

quick: lint ## Run the checks, and the tests that need only Python
	$(PYTEST) -m "not system"

lint: dev ## Run ruff, mypy and the check of the floors
	@scripts/install_python.sh lowest
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports --no-cache

bench: dev ## Measure speed and memory
	$(RUN) python benchmarks/bench.py

image: ## Build the container image with Docker, Podman or Apptainer
	@scripts/build_image.sh

engines: ## Install Podman and Apptainer, and make a base image without a registry
	@scripts/install_containers.sh

galaxy: dev engines ## Start a Galaxy with the tools at http://127.0.0.1:8089
	@scripts/install_python.sh galaxy
	$(RUN) python tests/galaxy_server.py

forms: dev ## Rewrite all that is derived from the stages: modules, schema, Galaxy tools, type stub and reference pages
	$(RUN) python -m scripts.wrappers
	$(RUN) python scripts/python_stubs.py
	$(RUN) python scripts/reference_pages.py

manual: dev ## Build the manual as a site, in site/
	$(RUN) mkdocs build --strict

lock: ## Pin the Python dependencies in requirements/
	@scripts/install_python.sh
	scripts/lock.sh

version: ## Set the version everywhere: make version TO=1.2.3
	$(PYTHON) scripts/set_version.py $(TO)

dev:
	@scripts/install_python.sh dev
	@.venv/bin/python -m compileall -q src

environments:
	@scripts/install_python.sh galaxy planemo nf-core

programs: ## Install the programs that the tests drive, with sudo where that is needed
	@scripts/install_programs.sh
