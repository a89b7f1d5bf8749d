"""Fetches the next shot from disk while the present one is reduced."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from proxfold.recordings.reduction import CHUNK_PIXELS
from proxfold.recordings.shots import Shot, Shots

_AHEAD_BYTES = 2**28


def read_ahead(shots: Shots) -> Iterator[Shot]:
    """Yield the shots, each already in memory if two of them fit there with ease."""
    pending = iter(shots)

    def fetch() -> tuple[Shot, int] | None:
        if (shot := next(pending, None)) is None:
            return None
        frames: np.ndarray = shot.read(0, shots.shape[0])
        return replace(shot, read=lambda start, stop: frames[start:stop]), frames.nbytes

    if math.prod(shots.shape) <= CHUNK_PIXELS:
        with ThreadPoolExecutor(1) as pool:
            fetched = fetch()
            while fetched and fetched[1] <= _AHEAD_BYTES:
                following = pool.submit(fetch)
                yield fetched[0]
                fetched = following.result()
        if fetched:
            yield fetched[0]
            del fetched
    yield from pending
