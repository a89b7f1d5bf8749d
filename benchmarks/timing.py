"""Times rivals in turns, so that a busy machine slows them all alike."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence


def median_seconds(calls: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """Return each call's median CPU time, after one call each to warm up."""
    samples: list[list[float]] = [[] for _ in calls]
    for _ in range(rounds + 1):
        for call, times in zip(calls, samples, strict=True):
            start = time.process_time()
            call()
            times.append(time.process_time() - start)
    return [statistics.median(times[1:]) for times in samples]


def side_by_side(
    title: str, rivals: Mapping[str, Callable[[], object]], rounds: int = 5
) -> dict[str, float]:
    """Print and return each rival's median CPU seconds, and print its ratio to the first one's."""
    medians = dict(zip(rivals, median_seconds(list(rivals.values()), rounds), strict=True))
    print(title)
    for name, seconds in medians.items():
        ratio = seconds / next(iter(medians.values()))
        print(f"  {name:<44}{1000 * seconds:>11.2f} ms{ratio:>8.1f} ×")
    return medians
