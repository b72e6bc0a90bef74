"""The one method by which everything is timed."""

import math
import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

Runs = Callable[[int], list[float]]
"""Runs some work a number of times, and gives each run's milliseconds."""

LEAST_RUNS = 9
MOST_RUNS = 201
BUDGET_MS = 50
TURNS = 3
BATCH_MS = 4

# A host can take longer to enqueue a short run than a GPU to do it. So the GPU first dawdles through a chain of
# dependent steps, for about 50 microseconds a run. The text suits both OpenCL and CUDA.
DELAY_STEPS_PER_RUN = 25_000
DELAY_FUNCTION = """
void delay({}float* target, unsigned steps) {{
  float value = steps;
  for (unsigned step = 0; step < steps; ++step) value = value * value - 1;
  if (value == 0.125f) target[0] = value;
}}
"""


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


def medians_by_turns(rivals: Sequence[Runs]) -> list[float]:
    """For close rivals. They take turns, so that a drifting clock favours none."""
    estimates = [runs(1)[0] for runs in rivals]
    turns = [list(map(median_ms, rivals, estimates)) for _ in range(TURNS if len(rivals) > 1 else 1)]
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def batched_runs(call: Callable[[], object], finish: Callable[[Any], object], count: int) -> list[float]:
    """For a library whose events are out of reach: a run is the mean of a queued batch, which hides the host's time.
    `finish` waits for the device, given what the last call returned."""

    def batch(size: int) -> None:
        for _ in range(size - 1):
            call()
        finish(call())

    single_ms = wall_ms(lambda: batch(1))
    size = math.ceil(BATCH_MS / single_ms)
    if size == count == 1:
        return [single_ms]
    return [wall_ms(lambda: batch(size)) / size for _ in range(count)]
