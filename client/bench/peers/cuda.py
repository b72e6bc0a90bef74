"""Memory and timing for the peers that run on CUDA, both through CuPy."""

import itertools
from typing import Any

import cupy

from ..data import Array
from ..opencl import Device
from ..portable import Modules
from ..timing import DELAY_FUNCTION, DELAY_STEPS_PER_RUN
from .peer import Call, Peer

CUPY = Modules("cupy", "cupyx.scipy", "cucim.skimage")


class CudaPeer(Peer):
    def __init__(self, device: Device) -> None:
        runtime = cupy.cuda.runtime
        names = [runtime.getDeviceProperties(index)["name"].decode() for index in range(runtime.getDeviceCount())]
        if device.name not in names:
            raise RuntimeError(f"'{device.name}' is not among CUDA's devices, {names}")
        self.cuda_device = cupy.cuda.Device(names.index(device.name))
        self.cuda_device.use()
        self._delay = cupy.RawKernel('extern "C" __global__' + DELAY_FUNCTION.format(""), "delay")
        self._delay_target = cupy.empty(1, cupy.float32)

    def upload(self, array: Array) -> Any:
        # Not cupy.asarray, which would pin a staging copy of each large array.
        uploaded = cupy.empty(array.shape, array.dtype)
        uploaded.set(array)
        return uploaded

    def download(self, array: Any) -> Array:
        result: Array = array.get()
        return result

    def runs(self, call: Call, count: int) -> list[float]:
        """Each run waits on the device behind the one before, which hides the host's time."""
        events = [cupy.cuda.Event() for _ in range(count + 1)]
        self._delay((1,), (1,), (self._delay_target, cupy.uint32(len(events) * DELAY_STEPS_PER_RUN)))
        for event in events:
            call()
            event.record()
        events[-1].synchronize()
        return [cupy.cuda.get_elapsed_time(start, end) for start, end in itertools.pairwise(events)]
