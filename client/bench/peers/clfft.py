"""clFFT, through ctypes, on our device."""

import ctypes
import itertools
import operator
from collections.abc import Iterator, Sequence
from ctypes import byref, c_size_t, c_uint
from typing import Any

from ..fourier_works import Transform
from ..opencl import Device
from ..works import Work
from .opencl_peer import OpenClPeer
from .peer import DeclinedError, Route

COMPLEX_INTERLEAVED, HERMITIAN_INTERLEAVED, REAL = 1, 3, 5
SINGLE, DOUBLE = 1, 2
FORWARD, OUT_OF_PLACE = -1, 2
NOT_IMPLEMENTED = 4097


class ClFft(OpenClPeer):
    def __init__(self, device: Device) -> None:
        super().__init__(device)
        self._library = ctypes.CDLL("libclFFT.so.2")
        numbers = [c_uint() for _ in range(3)]
        self._call("GetVersion", *map(byref, numbers))
        self.version = ".".join(str(number.value) for number in numbers)
        self._call("Setup", None)

    def routes(self, work: Work, inputs: Sequence[Any], output: Any) -> Iterator[Route]:
        if not isinstance(work, Transform):
            return
        plan, sizes, queue = c_size_t(), c_size_t * work.rank, byref(self.queue.handle)
        self._call("CreateDefaultPlan", byref(plan), self.queue.context, work.rank, sizes(*work.lengths[::-1]))
        self.row.callback(self._call, "DestroyPlan", byref(plan))
        self._call("SetPlanPrecision", plan, DOUBLE if work.double else SINGLE)
        self._call("SetLayout", plan, *((REAL, HERMITIAN_INTERLEAVED) if work.real else (COMPLEX_INTERLEAVED,) * 2))
        self._call("SetResultLocation", plan, OUT_OF_PLACE)
        self._call("SetPlanBatchSize", plan, c_size_t(work.batch))
        distances = []
        for side, image in (("In", work.image), ("Out", work.output)):
            *strides, distance = itertools.accumulate(image.shape[::-1][: work.rank], operator.mul, initial=1)
            self._call(f"SetPlan{side}Stride", plan, work.rank, sizes(*strides))
            distances.append(c_size_t(distance))
        self._call("SetPlanDistance", plan, *distances)
        self._call("BakePlan", plan, 1, queue, None, None)
        arguments = (plan, FORWARD, 1, queue, 0, None, None, byref(inputs[0].buffer), byref(output.buffer), None)
        yield Route("a baked plan out of place", lambda: self._call("EnqueueTransform", *arguments))

    def _call(self, name: str, *arguments: object) -> None:
        status = getattr(self._library, f"clfft{name}")(*arguments)
        if status == NOT_IMPLEMENTED:
            raise DeclinedError(f"clfft{name} refuses the length as not implemented")
        if status != 0:
            raise DeclinedError(f"clfft{name} failed with status {status}")
