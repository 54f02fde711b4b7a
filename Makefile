# Each target sets up the virtual environment that it needs.
PYTHON ?= python3
DEMO = .venv-demo
DEV = .venv
# Each test process starts a Neo4j of its own. They fill the cores, so more threads would only wait for each other.
JOBS ?= 2
# As `verbmotif download gum` leaves it.
ONTOGUM ?= gum

.PHONY: demo test slow kills lint bench model encoder

demo: $(DEMO)/installed
	$(DEMO)/bin/verbmotif demo

test: $(DEV)/installed
	OMP_NUM_THREADS=1 $(DEV)/bin/pytest -n $(JOBS) --dist loadfile --no-loadscope-reorder -m "not slow" $(TESTS)

slow: $(DEV)/installed
	$(DEV)/bin/pytest -n $(JOBS) --dist loadfile -m slow

kills: $(DEV)/installed
	$(DEV)/bin/pytest -n $(JOBS) tests/faults/test_kills.py -k test_a_kill_loses --kills 50
	$(DEV)/bin/pytest tests/motifs/cache/test_never_stale.py --kills 50

# mypy sees the installed layout only in a strict editable install, which must be renewed for each new file.
lint: $(DEV)/installed
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/pip install -q --no-deps -e . --config-settings editable_mode=strict
	$(DEV)/bin/mypy -p verbmotif; status=$$?; $(DEV)/bin/pip install -q --no-deps -e .; exit $$status

bench: $(DEV)/installed
	$(DEV)/bin/python benchmarks/scale.py $(PARTS)

# The bundled model learns from the parser's trees, which are what it will meet.
model: $(DEV)/installed
	$(DEV)/bin/python benchmarks/bundled_model.py $(ONTOGUM)

encoder: $(DEV)/installed
	$(DEV)/bin/verbmotif load $(ONTOGUM)/train --reparse --db build/ontogum.db
	$(DEV)/bin/verbmotif train --db build/ontogum.db --preset encoder --model learning/resolver/data/encoder.zip

$(DEMO)/installed: pyproject.toml
	$(PYTHON) -m venv $(DEMO)
	$(DEMO)/bin/pip install -q -e .
	touch $@

$(DEV)/installed: pyproject.toml
	$(PYTHON) -m venv $(DEV)
	$(DEV)/bin/pip install -q -e '.[dev]'
	touch $@
