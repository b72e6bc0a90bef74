"""libvips, through pyvips."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyvips

from ..data import Array
from ..opencl import Device
from ..photo_works import Equalize, Halve, UnsharpMask
from ..works import Box, Convolve, Dilate, Gaussian, Median, Product, Sum, Work, Workflow
from .peer import Peer, Route

FORMATS = {"uint8": "uchar", "uint16": "ushort", "float32": "float"}
Operation = Callable[[Any], Any]


def wrap(array: Array) -> Any:
    bands = array.shape[2] if array.ndim == 3 else 1
    memory = array.reshape(-1).view("uint8").data
    return pyvips.Image.new_from_memory(memory, array.shape[1], array.shape[0], bands, FORMATS[array.dtype.name])


def apply(operation: Operation, source: Array, output: Array) -> None:
    target = wrap(output)
    result = operation(wrap(source))
    (result if result.format == target.format else result.cast(target.format)).write(target)


def mask(weights: Array, scale: float = 1) -> Any:
    return pyvips.Image.new_from_list(weights.reshape(-1, weights.shape[-1]).tolist(), scale=scale)


def integer_mask(taps: Array) -> Any:
    """The vector path for 8-bit data wants small whole numbers."""
    whole = (taps * 255).round()
    return mask(whole, whole.sum())


class Libvips(Peer):
    def __init__(self, device: Device) -> None:
        logging.getLogger("pyvips").setLevel(logging.ERROR)
        pyvips.cache_set_max(0)  # or a repeated operation could be answered from the cache
        if device.is_cpu:
            pyvips.concurrency_set(device.compute_units)
        number = ".".join(str(pyvips.version(part)) for part in range(3))
        self.version = f"{number}, {pyvips.concurrency_get()} threads"

    def routes(self, work: Work, inputs: Sequence[Any], output: Any) -> Iterator[Route]:
        def route(name: str, operation: Operation) -> Route:
            return Route(name, lambda: apply(operation, inputs[0], output))

        match work:
            case Gaussian() if len(work.image.shape) == 3:
                yield self._volume(work.taps, inputs[0], output)
            case Gaussian() if work.image.type == "u8":
                taps = integer_mask(work.taps)
                yield route("convsep in integers", lambda image: image.convsep(taps, precision="integer"))
            case Gaussian() | Box():
                taps = mask(work.taps)
                yield route("convsep", lambda image: image.convsep(taps, precision="float"))
            case Convolve():
                weights = mask(work.flipped_weights)
                yield route("conv", lambda image: image.conv(weights, precision="float"))
            case Dilate(size=size):
                yield route("rank on each axis", lambda image: image.rank(size, 1, size - 1).rank(1, size, size - 1))
            case Median():
                yield route("median", lambda image: image.median(work.size))
            case Product():
                yield route("multiply", lambda image: image * wrap(inputs[1]))
            case Sum():
                yield Route("avg", lambda: wrap(inputs[0]).avg(), lambda mean: mean * work.image.elements)
            case Workflow():
                taps, dark, flat = mask(work.blur.taps), wrap(inputs[1]), wrap(inputs[2])
                gain = (flat > dark).ifthenelse(flat - dark, 1)
                yield route(
                    "one pipeline",
                    lambda frame: ((frame - dark) / gain).convsep(taps, precision="float") < work.THRESHOLD,
                )
            case Halve():
                yield route("reduce", lambda image: image.reduce(2, 2, kernel="lanczos3"))
            case UnsharpMask():
                taps = integer_mask(work.taps)
                name = "convsep in integers and a difference, with no threshold"
                yield route(name, lambda image: image + image - image.convsep(taps, precision="integer"))
            case Equalize():
                yield route("hist_equal", lambda image: image.hist_equal())

    def _volume(self, taps: Array, source: Array, output: Array) -> Route:
        spare, row, column = output.copy(), mask(taps), mask(taps[:, None])

        def call() -> None:
            for plane, target in zip(source, spare, strict=True):
                apply(lambda image: image.convsep(row, precision="float"), plane, target)
            slices_as_rows = [array.reshape(len(array), -1) for array in (spare, output)]
            apply(lambda image: image.conv(column, precision="float"), *slices_as_rows)

        return Route("convsep in each slice, then conv across slices", call)
