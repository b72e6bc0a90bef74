"""FFTW, through ctypes."""

import ctypes
from collections.abc import Iterator, Sequence
from ctypes import c_char, c_double, c_int, c_void_p
from typing import Any

from ..fourier_works import Transform
from ..opencl import Device
from ..works import Work
from .peer import Peer, Route

FORWARD, MEASURE = -1, 0
PLANNING_LIMIT_S = 15


class Precision:
    """FFTW is a library for each precision, and their functions differ by a prefix."""

    def __init__(self, letter: str, threads: int) -> None:
        self._library, self._prefix = ctypes.CDLL(f"libfftw3{letter}_threads.so.3"), f"fftw{letter}_"
        self.function("init_threads")()
        self.function("plan_with_nthreads")(threads)
        self.function("set_timelimit")(c_double(PLANNING_LIMIT_S))
        self.version = ctypes.string_at(ctypes.addressof(c_char.in_dll(self._library, self._prefix + "version")))

    def function(self, name: str) -> Any:
        return getattr(self._library, self._prefix + name)


class Fftw(Peer):
    def __init__(self, device: Device) -> None:
        threads = device.compute_units if device.is_cpu else 1
        self._single, self._double = Precision("f", threads), Precision("", threads)
        self.version = f"{self._single.version.decode().removeprefix('fftw-')}, {threads} threads"

    def routes(self, work: Work, inputs: Sequence[Any], output: Any) -> Iterator[Route]:
        if not isinstance(work, Transform):
            return
        precision = self._double if work.double else self._single
        make_plan = precision.function("plan_many_dft_r2c" if work.real else "plan_many_dft")
        make_plan.restype = c_void_p
        source = inputs[0]
        kept = source.copy()  # the planner overwrites both arrays
        problem = [work.rank, (c_int * work.rank)(*work.lengths), work.batch]
        for array in (source, output):
            problem += [c_void_p(array.ctypes.data), None, 1, array.size // work.batch]
        plan = c_void_p(make_plan(*problem, *([] if work.real else [FORWARD]), MEASURE))
        source[...] = kept
        execute = precision.function("execute")
        # The route holds the arrays, of which the plan has only the addresses.
        yield Route("a measured plan out of place", lambda: (execute(plan), source, output))
