PYTHON ?= python3
VENV ?= .venv
# `make UV=uv` installs with uv, which is quicker.
install = $(if $(UV),$(UV) pip install -q --compile-bytecode --python $(1),$(1)/bin/pip install -q)

.PHONY: study test benchmark pins

study: $(VENV)/installed
	$(VENV)/bin/clusterline run

test: $(VENV)/installed
	$(VENV)/bin/pytest -n auto -q

benchmark: $(VENV)/installed .venv-extra/installed
	$(call install,$(VENV)) -c envs/requirements.txt -r envs/benchmark.txt
	$(VENV)/bin/python benchmarks/run.py $(ONLY)

$(VENV)/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("clusterline needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(call install,$(VENV)) -r envs/requirements.txt
	$(call install,$(VENV)) --no-deps -e .
	touch $@

# scikit-learn-extra needs Python 3.11 and NumPy 1, so it gets an environment of its own.
.venv-extra/installed: pyproject.toml
	$(PYTHON) -m venv .venv-extra
	$(call install,.venv-extra) -e ".[sklearn-extra]" pytest pytest-xdist hypothesis
	touch $@

# After a change to the dependencies in pyproject.toml. Needs uv.
PIN = uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate
pins:
	$(PIN) pyproject.toml --group test -o envs/requirements.txt
	$(PIN) --group ci -c envs/requirements.txt -o envs/ci.txt
	$(PIN) --group benchmark -c envs/requirements.txt -o envs/benchmark.txt
