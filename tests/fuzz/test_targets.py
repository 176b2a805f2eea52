"""A moment of fuzzing for each parser, and all that longer runs have found."""

import random

import pytest

from fuzz import FOLDER, targets

TARGETS = targets()
MUTANTS = 40


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mutant(seed, chance):
    start = chance.randrange(len(seed))
    end, other = start + chance.randrange(8), chance.randrange(len(seed))
    middle = chance.choice([b"", chance.randbytes(end - start), seed[other : other + 12]])
    return seed[:start] + middle + (seed[end:] if chance.random() < 0.9 else b"")


@pytest.mark.parametrize("name", TARGETS)
def test_good_input_is_read_and_damaged_input_is_read_or_refused(name):
    target, chance = TARGETS[name], random.Random(name)
    seeds = list(target.seeds())
    assert seeds
    for seed in seeds:
        target.read(seed)
    for _ in range(MUTANTS):
        target.survive(mutant(chance.choice(seeds), chance))
    for find in sorted(FOLDER.glob(f"finds/{name}/*")):
        target.survive(find.read_bytes())
