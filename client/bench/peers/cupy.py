"""CuPy's ndimage."""

from collections.abc import Iterator, Sequence
from typing import Any

import cupy
import numpy as np
from cupyx.scipy import ndimage

from ..opencl import Device
from ..works import Convolve, Gaussian, Work
from .cuda import CudaPeer
from .peer import Route


class CuPy(CudaPeer):
    def __init__(self, device: Device) -> None:
        super().__init__(device)
        self.version = f"{cupy.__version__}, CUDA runtime {cupy.cuda.runtime.runtimeGetVersion()}"

    def routes(self, work: Work, inputs: Sequence[Any], output: Any) -> Iterator[Route]:
        source = inputs[0]
        match work:
            case Gaussian():
                yield self._separable(work, self.upload(work.taps.astype(np.float32)), source, output)
            case Convolve():
                weights = self.upload(work.flipped_weights)
                yield Route("correlate", lambda: ndimage.correlate(source, weights, output, "nearest"))

    def _separable(self, work: Work, taps: Any, source: Any, output: Any) -> Route:
        """What gaussian_filter does, without its allocation, its upload of the taps and its final copy."""
        spare = cupy.empty_like(output)
        arrays = [source, *[output, spare, output][-len(work.image.shape) :]]

        def call() -> None:
            for axis in range(len(work.image.shape)):
                ndimage.correlate1d(arrays[axis], taps, axis, arrays[axis + 1], "nearest")

        return Route("correlate1d on each axis", call)
