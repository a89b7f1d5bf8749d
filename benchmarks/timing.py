"""Times rivals in turns, so that a busy machine slows them all alike."""

import statistics
import time
from collections.abc import Callable, Mapping


def side_by_side(
    title: str, rivals: Mapping[str, Callable[[], object]], rounds: int = 5
) -> dict[str, float]:
    """Print and return each rival's median CPU seconds, after one call each to warm up.

    The ratio printed is each rival's time over the first one's.
    """
    samples: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds + 1):
        for name, rival in rivals.items():
            start = time.process_time()
            rival()
            samples[name].append(time.process_time() - start)
    medians = {name: statistics.median(times[1:]) for name, times in samples.items()}
    print(title)
    for name, seconds in medians.items():
        ratio = seconds / next(iter(medians.values()))
        print(f"  {name:<44}{1000 * seconds:>11.2f} ms{ratio:>8.1f} ×")
    return medians
