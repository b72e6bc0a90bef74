"""The example workflows through the installed Python package, beside CuPy and cuCIM, on the host's clock."""

import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import clfilter
import cupy
import numpy as np
from examples.samples import SAMPLES

from . import goals, workflow_routes
from .data import Array
from .peers.cuda import CUPY as CUPY_MODULES
from .python_rows import CUPY, OURS, timed
from .report import figure, outcome, ratio, table

EXAMPLES = Path(__file__).parents[1] / "examples"
SHAPES = {
    "nuclei": (64, 512, 512),
    "tomography": (900, 32, 1024),
    "light_sheet": (128, 384, 512),
    "drift": (64, 1000, 1200),
    "astronomy": (16, 2000, 2500),
    "ct": (120, 512, 512),
    "poisson": (200, 300, 400),
    "denoise": (200, 300, 400),
}
#: Of a result's norm. Rounding moves a few elements across thresholds, and the rims of tomograms differ.
TOLERANCE = 1e-2


@dataclass(frozen=True)
class Times:
    ms: float
    resident_ms: float
    peer_ms: float
    error: float

    @property
    def lead(self) -> float:
        return self.peer_ms / self.ms


def relative_error(found: Array, expected: Array) -> float:
    if found.shape != expected.shape:
        return np.inf
    # The first row of a table is the background, which only the peer measures.
    first = int(found.ndim == 2)
    return float(np.linalg.norm(found[first:] - expected[first:]) / np.linalg.norm(expected[first:]))


def race_workflow(name: str, shrink: int) -> Times:
    inputs = list(SAMPLES[name](tuple(max(length // shrink, 16) for length in SHAPES[name])).values())
    plan, route = clfilter.Plan((EXAMPLES / f"{name}.txt").read_text(), *inputs), getattr(workflow_routes, name)
    resident = list(map(clfilter.asarray, inputs))
    results: dict[str, Array] = {}

    def ours() -> int:
        results["ours"] = plan(*inputs)
        return 0

    def theirs() -> int:
        results["theirs"] = route(CUPY_MODULES, *map(cupy.asarray, inputs)).get()
        return 0

    ms, resident_ms = timed(ours, OURS.finish)[0], timed(lambda: plan(*resident), OURS.finish)[0]
    return Times(ms, resident_ms, timed(theirs, CUPY.finish)[0], relative_error(results["ours"], results["theirs"]))


def measure(device: str, wanted: Sequence[str], shrink: int) -> list[str]:
    """Prints the table, and returns what failed."""
    if unknown := set(wanted) - set(SHAPES):
        raise ValueError(f"there is no workflow '{min(unknown)}'; the workflows are {', '.join(SHAPES)}")
    clfilter.set_default_device(device)
    races, lines = {}, []
    for name in wanted:
        times = races[name] = race_workflow(name, shrink)
        print(f"{name}: {times}", file=sys.stderr)
        met = outcome(times.lead >= goals.WORKFLOW_LEAST_LEAD) if times.error <= TOLERANCE else "**WRONG**"
        figures = [*map(figure, (times.ms, times.resident_ms, times.peer_ms)), ratio(times.lead)]
        lines.append([name, *figures, f"{goals.WORKFLOW_LEAST_LEAD}x", met])
    mean, required = statistics.geometric_mean(each.lead for each in races.values()), goals.WORKFLOW_MEAN_LEAD
    lines.append(["geometric mean", "", "", "", ratio(mean), f"{required}x", outcome(mean >= required)])
    print(f"{clfilter.default_device().name}, CuPy {cupy.__version__}. Times are in milliseconds.\n")
    header = ["workflow", "clfilter", "without transfers", "CuPy and cuCIM", "lead", "required", ""]
    print("\n".join(table(header, lines)).rstrip())
    return [
        f"{name}: differs from the peer by {each.error:.2g}"
        for name, each in races.items()
        if not each.error <= TOLERANCE
    ]
