"""Named random streams, so that training, validation and test data never overlap."""

from typing import Literal, get_args

import numpy as np

Stream = Literal["operator", "training", "validation", "test", "weights", "specimen"]


def stream(seed: int, name: Stream, *index: int) -> np.random.Generator:
    """Return the generator of one child of the seed's ``SeedSequence``.

    The index (a step, a test set) makes each draw independent of those before it, so that work
    can resume or be split without changing any number.
    """
    key = (get_args(Stream).index(name), *index)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
