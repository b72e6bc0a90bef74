"""VkFFT on our device. It is only a header, so it is reached through vkfft.c."""

import ctypes
from collections.abc import Iterator, Sequence
from ctypes import byref, c_size_t, c_void_p
from pathlib import Path
from typing import Any

from ..fourier_works import Transform
from ..opencl import Device
from ..works import Work
from .opencl_peer import OpenClPeer
from .peer import DeclinedError, Route


class VkFft(OpenClPeer):
    def __init__(self, device: Device, module: Path) -> None:
        super().__init__(device)
        self._module = ctypes.CDLL(str(module))
        number = self._module.benchVersion()
        self.version = f"{number // 10000}.{number // 100 % 100}.{number % 100}"

    def routes(self, work: Work, inputs: Sequence[Any], output: Any) -> Iterator[Route]:
        if not isinstance(work, Transform):
            return
        plan, queue = c_void_p(), self.queue
        problem = (work.rank, (c_size_t * work.rank)(*work.lengths), c_size_t(work.batch), work.real, work.double)
        self.row.callback(self._module.benchDestroy, plan)
        self._call("benchPlan", queue.context, queue.device, *problem, inputs[0].buffer, output.buffer, byref(plan))
        yield Route("a plan out of place", lambda: self._call("benchEnqueue", plan, queue.handle))

    def _call(self, name: str, *arguments: object) -> None:
        if status := getattr(self._module, name)(*arguments):
            raise DeclinedError(f"it failed with status {status}")
