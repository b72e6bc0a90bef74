"""The rows PY-*: the installed Python package beside CuPy, on the host's clock."""

import functools
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import Any

import clfilter
import cupy
import cupyx.scipy.ndimage
import numpy as np

from . import goals
from .bakery import cores
from .blobs import blobs
from .data import Array
from .python_calls import CALLS, Arguments, arguments_for
from .report import figure, outcome, ratio, table
from .rows import blob_images
from .timing import batched_runs, median_ms, wall_ms
from .worker import spawning, summary

ROWS = ("PY-call", "PY-numpy", "PY-cupy", "PY-all")
#: A call that takes longer is timed once.
SLOW_MS = 100
QUEUED_CALLS = 200
SAMPLES = 20000
#: Of a result's norm. Both sides round to single precision.
TOLERANCE = 1e-4
#: Large enough to get the kernels of the full size.
WARMING_SHAPES: list[tuple[int, ...]] = [(1024, 1024), (64, 128, 128)]


@dataclass(frozen=True)
class Side:
    ndimage: Any
    upload: Callable[[Array], Any]
    #: Where it wants weights, matrices and lists of labels.
    parameter: Callable[[Array], Any]
    finish: Callable[[], object]


OURS = Side(clfilter.ndimage, clfilter.asarray, np.asarray, lambda: clfilter.default_device().finish())
CUPY = Side(cupyx.scipy.ndimage, cupy.asarray, cupy.asarray, cupy.cuda.runtime.deviceSynchronize)


@dataclass
class Race:
    ms: float
    cupy_ms: float
    error: str | None

    @property
    def lead(self) -> float:
        return self.cupy_ms / self.ms


def sample(result: Any) -> Array:
    """Some of the numbers in a result of any build, on the host."""
    if isinstance(result, dict):
        return sample(sorted((int(key), places) for key, places in result.items()))
    if isinstance(result, slice):
        return sample((result.start, result.stop))
    if isinstance(result, tuple | list):
        return np.concatenate([sample(each) for each in result[:: 1 + len(result) // 50]])
    if isinstance(result, clfilter.Array | cupy.ndarray | np.ndarray):
        picked = result.reshape(-1)[:: result.size // SAMPLES | 1]
        return np.asarray(picked.get() if isinstance(picked, cupy.ndarray) else picked).astype(complex)
    return np.array([result], complex)


def difference(found: Array, expected: Array) -> str | None:
    if found.shape != expected.shape:
        return "has another shape than CuPy's"
    error = np.linalg.norm(found - expected) / (np.linalg.norm(expected) or 1)
    return None if error <= TOLERANCE else f"differs from CuPy's by {error:.2g}"


def timed(call: Callable[[], object], finish: Callable[[], object]) -> tuple[float, Array]:
    """With a sample of the result. The first call compiles and allocates."""
    found = sample(call())
    once_ms = wall_ms(lambda: (call(), finish()))
    if once_ms > SLOW_MS:
        return once_ms, found
    runs = functools.partial(batched_runs, call, lambda _: finish())
    return median_ms(runs, max(once_ms, 5)), found


def race(ours: Callable[[], object], theirs: Callable[[], object]) -> Race:
    (ms, found), (cupy_ms, expected) = timed(ours, OURS.finish), timed(theirs, CUPY.finish)
    return Race(ms, cupy_ms, difference(found, expected))


def call_cost_ms() -> float:
    image = clfilter.asarray(np.zeros((256, 256), np.float32))

    def run() -> float:
        OURS.finish()
        return wall_ms(lambda: [OURS.ndimage.gaussian_filter(image, 2).ndim for _ in range(QUEUED_CALLS)])

    return median_ms(lambda count: [run() for _ in range(count)], run()) / QUEUED_CALLS


def race_from_numpy(side: int) -> Race:
    image = np.random.default_rng(1).random((side, side), np.float32)
    return race(
        lambda: OURS.ndimage.gaussian_filter(image, 2, mode="nearest"),
        lambda: CUPY.ndimage.gaussian_filter(cupy.asarray(image), 2, mode="nearest").get(),
    )


def race_from_cupy(shape: tuple[int, ...]) -> Race:
    stack = cupy.asarray(blobs(shape, np.dtype(np.uint16)))
    ours, theirs = (side.ndimage.gaussian_filter for side in (OURS, CUPY))
    return race(lambda: ours(stack, (1, 3, 3), output=np.float32), lambda: theirs(stack, (1, 3, 3), output=np.float32))


@functools.lru_cache(1)
def resident(shape: tuple[int, ...]) -> list[Arguments]:
    """For our side and for CuPy's."""
    arguments = arguments_for(shape, clfilter.ndimage.label)
    return [arguments.placed(side.upload, side.parameter) for side in (OURS, CUPY)]


def calls_of(name: str, shape: tuple[int, ...]) -> list[Callable[[], object]]:
    sides = zip((OURS, CUPY), resident(shape), strict=True)
    return [functools.partial(CALLS[name], side.ndimage, arguments) for side, arguments in sides]


def compile_kernels(device: str, name: str, shape: tuple[int, ...]) -> None:
    clfilter.set_default_device(device)
    for call in calls_of(name, shape):
        call()


def race_functions(device: str, names: Sequence[str], shapes: Sequence[tuple[int, ...]]) -> dict[str, Race | str]:
    """A text says why a function has no times."""
    with ProcessPoolExecutor(cores(), spawning()) as pool:
        for shape in WARMING_SHAPES:
            for name in names:
                pool.submit(compile_kernels, device, name, shape)
    races: dict[str, Race | str] = {}
    for shape in shapes:
        for name in names:
            title = f"`{name}`, {'x'.join(map(str, shape))}"
            try:
                races[title] = race(*calls_of(name, shape))
            except Exception as error:  # CuPy may raise anything
                races[title] = summary(error)
            print(f"{title}: {races[title]}", file=sys.stderr)
    return races


def cells(row: str, work: str, result: Race, lead: float) -> list[str]:
    met = "**WRONG**" if result.error else outcome(result.lead >= lead)
    return [row, work, figure(result.ms), figure(result.cupy_ms), ratio(result.lead), f"{lead}x CuPy", met]


def summary_cells(races: Sequence[Race]) -> Iterator[list[str]]:
    leads = [each.lead for each in races]
    mean, capped = (statistics.geometric_mean(min(lead, cap) for lead in leads) for cap in (np.inf, goals.LEAD_CAP))
    work = f"geometric mean of {len(leads)} calls ({ratio(capped)} with leads capped at {goals.LEAD_CAP}x)"
    yield [
        "PY-all",
        work,
        "",
        "",
        ratio(mean),
        f"{goals.PYTHON_MEAN_LEAD}x CuPy",
        outcome(mean >= goals.PYTHON_MEAN_LEAD),
    ]


def measure(device: str, wanted: Sequence[str], side: int, volume_side: int) -> list[str]:
    """Prints the table, and returns what failed. `wanted` names rows, or functions of PY-all."""
    if unknown := set(wanted) - {*ROWS, *CALLS}:
        raise ValueError(f"there is no row '{min(unknown)}'; the rows are {', '.join(ROWS)} and ndimage's functions")
    clfilter.set_default_device(device)
    shapes = [each.shape for each in blob_images(side, volume_side)]
    lines, races = [], dict[str, Race | str]()
    if "PY-call" in wanted:
        ms, most = call_cost_ms(), goals.PYTHON_CALL_MS
        work = "the host's time for a repeated `gaussian_filter`"
        lines.append(["PY-call", work, figure(ms), "", "", f"under {most} ms", outcome(ms < most)])
    if "PY-numpy" in wanted:
        races["PY-numpy"] = result = race_from_numpy(side)
        lines.append(cells("PY-numpy", "G2 from NumPy to NumPy", result, goals.PYTHON_NUMPY_LEAD))
    if "PY-cupy" in wanted:
        races["PY-cupy"] = result = race_from_cupy(shapes[1])
        lines.append(cells("PY-cupy", "G6 from CuPy to CuPy", result, goals.PYTHON_CUPY_LEAD))
    if names := [name for name in CALLS if name in wanted or "PY-all" in wanted]:
        races |= (functions := race_functions(device, names, shapes))
        finished = {title: each for title, each in functions.items() if isinstance(each, Race)}
        lines += summary_cells(list(finished.values()))
        lines += [cells("PY-all", title, each, goals.PYTHON_LEAST_LEAD) for title, each in finished.items()]
    failures = [f"{title}: {why}" for title, each in races.items() if (why := getattr(each, "error", each))]
    print(f"{clfilter.default_device().name}, CuPy {cupy.__version__}. Times are in milliseconds.\n")
    print("\n".join([*table(["row", "work", "clfilter", "CuPy", "lead", "required", ""], lines), *failures]).rstrip())
    return failures
