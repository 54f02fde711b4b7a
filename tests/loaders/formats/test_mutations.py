"""The checks of tests/fuzz.py, on seeded mutations."""

import random

import fuzz
import pytest

from verbmotif.loaders.formats.detection import reader
from verbmotif.loaders.reading import ReadOptions

NEEDS_PARSER = ("gigaword", "ace")


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_bad_input_gives_only_our_own_error(target, request):
    if target in NEEDS_PARSER:
        request.getfixturevalue("parser")
    rng, check, seeds = random.Random(0), fuzz.TARGETS[target].check, fuzz.seeds(target)
    outcomes = {
        check(fuzz.mutate(rng.choice(seeds), rng)) for _ in range(50 if target in NEEDS_PARSER else 100)
    }
    assert outcomes == {True, False}


@pytest.mark.parametrize("target", ["graphml", "corenlp-xml", "corenlp-json", "agiga", "conll2012"])
def test_a_file_that_is_cut_short_gives_no_part_of_a_document(target):
    content = fuzz.seeds(target)[0].rstrip()
    whole, failures, _ = fuzz.read(reader(target), content, ReadOptions())
    assert whole and not failures
    for end in range(len(content) - 1, 0, -23):
        documents, failures, _ = fuzz.read(reader(target), content[:end], ReadOptions())
        assert failures and documents == whole[: len(documents)]


@pytest.mark.parametrize("pattern", [b"a\xff < b", rb'"\ud800" < b'])
def test_a_lemma_that_is_no_text_is_refused(pattern):
    assert not fuzz.check_notation(pattern)
