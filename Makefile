PYTHON ?= python3
VENV ?= .venv

.PHONY: study test benchmark pins

study: $(VENV)/installed
	$(VENV)/bin/clusterline run

test: $(VENV)/installed
	$(VENV)/bin/pytest -n auto -q

benchmark: $(VENV)/installed .venv-extra/installed
	$(VENV)/bin/pip install -q -c envs/requirements.txt -r envs/benchmark.txt
	$(VENV)/bin/python benchmarks/run.py $(ONLY)

$(VENV)/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("clusterline needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install -q -r envs/requirements.txt
	$(VENV)/bin/pip install -q --no-deps -e .
	touch $@

# scikit-learn-extra needs Python 3.11 and NumPy 1, so it gets an environment of its own.
.venv-extra/installed: pyproject.toml
	$(PYTHON) -m venv .venv-extra
	.venv-extra/bin/pip install -q -e ".[sklearn-extra]" pytest pytest-xdist hypothesis
	touch $@

# After a change to the dependencies in pyproject.toml. Needs uv.
PIN = uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate
pins:
	$(PIN) pyproject.toml --group test -o envs/requirements.txt
	$(PIN) --group ci -c envs/requirements.txt -o envs/ci.txt
	$(PIN) --group benchmark -c envs/requirements.txt -o envs/benchmark.txt
