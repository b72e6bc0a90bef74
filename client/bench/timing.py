"""The one method by which everything is timed."""

import statistics
import time
from collections.abc import Callable

Runs = Callable[[int], list[float]]
"""Runs some work a number of times, and gives each run's milliseconds."""

LEAST_RUNS = 9
MOST_RUNS = 201
BUDGET_MS = 50


def median_ms(runs: Runs, estimate_ms: float) -> float:
    """The run that gave the estimate is warm-up enough for slow work. Quick work first brings the clocks up."""
    count = min(int(BUDGET_MS / max(estimate_ms, 1e-3)), MOST_RUNS)
    if count > 1:
        runs(count)
    return statistics.median(runs(max(count, LEAST_RUNS)))


def wall_ms(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return 1e3 * (time.perf_counter() - start)
