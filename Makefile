# Each target sets up the virtual environment that it needs.
PYTHON ?= python3
DEMO = .venv-demo
DEV = .venv
LAYERS = support cypher graph loaders motifs learning
TYPED = build/typed
JOBS ?= 2
# The test processes fill the cores, so more threads would only wait for each other. And the embedded engine frees
# large blocks at each commit, which glibc would hand back and fetch again.
QUICK = OMP_NUM_THREADS=1 MALLOC_TRIM_THRESHOLD_=268435456 MALLOC_MMAP_THRESHOLD_=33554432
# The training corpora, as benchmarks/shipped_models.py describes them.
DATA ?= ../shared/data

.PHONY: demo test slow kills lint bench model encoder

demo: $(DEMO)/installed
	$(DEMO)/bin/verbmotif demo

# To pick tests: make test TESTS='tests/motifs -k "not neo4j"'. To use another Python, set PYTHON in a fresh clone.
test: $(DEV)/installed
	$(QUICK) $(DEV)/bin/pytest -n $(JOBS) --dist loadgroup --no-loadscope-reorder -m "not slow" $(TESTS)

slow: $(DEV)/installed
	$(DEV)/bin/pytest -n $(JOBS) --dist loadgroup -m slow

kills: $(DEV)/installed
	$(DEV)/bin/pytest -n $(JOBS) tests/faults/test_kills.py -k test_a_kill_loses --kills 50
	$(DEV)/bin/pytest tests/motifs/test_never_stale.py tests/faults/test_histories.py --kills 50

# mypy cannot follow the folders to their installed names, so it gets them as links.
lint: $(DEV)/installed
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	rm -rf $(TYPED) && mkdir -p $(TYPED)/verbmotif
	@ln -s $(abspath $(wildcard app/*) $(LAYERS)) $(TYPED)/verbmotif
	MYPYPATH=$(TYPED) $(DEV)/bin/mypy -p verbmotif

bench: $(DEV)/installed
	$(DEV)/bin/python benchmarks/scale.py $(PARTS)

model: $(DEV)/installed
	$(DEV)/bin/python benchmarks/shipped_models.py bundled $(DATA)

encoder: $(DEV)/installed
	$(DEV)/bin/python benchmarks/shipped_models.py encoder $(DATA)

$(DEMO)/installed: pyproject.toml
	$(PYTHON) -m venv $(DEMO)
	$(DEMO)/bin/pip install -q -e .
	touch $@

$(DEV)/installed: pyproject.toml
	$(PYTHON) -m venv $(DEV)
	$(DEV)/bin/pip install -q -e '.[dev]'
	touch $@
