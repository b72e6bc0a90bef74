"""NVIDIA Performance Primitives, through ctypes, on CuPy's memory and its default stream."""

import ctypes
import functools
import os
from collections.abc import Iterator, Sequence
from ctypes import byref, c_float, c_int, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any

import cupy
import numpy as np

from ..data import Image
from ..opencl import Device
from ..photo_works import Halve, UnsharpMask
from ..works import Box, Convolve, Dilate, Gaussian, Median, Product, Sum, Work
from .cuda import CudaPeer
from .peer import Call, Route

BORDER_REPLICATE = 2
INTER_LANCZOS = 16
TYPE_NAMES = {"u8": "8u", "f32": "32f"}


class Pair(ctypes.Structure):
    """NppiSize and NppiPoint."""

    _fields_ = (("x", c_int), ("y", c_int))


class Rectangle(ctypes.Structure):
    _fields_ = (("corner", Pair), ("size", Pair))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("hStream", c_void_p),
        ("nCudaDeviceId", c_int),
        ("nMultiProcessorCount", c_int),
        ("nMaxThreadsPerMultiProcessor", c_int),
        ("nMaxThreadsPerBlock", c_int),
        ("nSharedMemPerBlock", c_size_t),
        ("nCudaDevAttrComputeCapabilityMajor", c_int),
        ("nCudaDevAttrComputeCapabilityMinor", c_int),
        ("nStreamFlags", c_uint),
        ("nReserved0", c_int),
    )


@functools.cache
def load(part: str) -> ctypes.CDLL:
    """From the CUDA toolkit, or else from the loader's path."""
    name = f"libnpp{part}.so.{cupy.cuda.runtime.runtimeGetVersion() // 1000}"
    in_toolkit = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda")) / "lib64" / name
    return ctypes.CDLL(str(in_toolkit) if in_toolkit.exists() else name)


class Pointer(c_void_p):
    """To an array on the device, which it keeps alive."""

    def __init__(self, array: Any) -> None:
        super().__init__(array.data.ptr)
        self.array = array


def scratch(size: int) -> Pointer:
    return Pointer(cupy.empty((max(size, 1),), np.uint8))


def plane(array: Any) -> tuple[Pointer, int]:
    return Pointer(array), array.strides[0]


def size_of(array: Any) -> Pair:
    return Pair(array.shape[1], array.shape[0])


def bordered(source: Any, target: Any) -> tuple[object, ...]:
    """The arguments with which every ...Border function begins."""
    return *plane(source), size_of(source), Pair(0, 0), *plane(target), size_of(target)


def suffix(image: Image) -> str:
    return f"{TYPE_NAMES[image.type]}_C{image.channels}R"


def in_turn(calls: Sequence[Call]) -> Call:
    return lambda: [call() for call in calls]


class Npp(CudaPeer):
    def __init__(self, device: Device) -> None:
        super().__init__(device)
        get_version = load("c").nppGetLibVersion
        get_version.restype = ctypes.POINTER(c_int)
        self.version = ".".join(map(str, get_version()[:3]))
        facts = cupy.cuda.runtime.getDeviceProperties(self.cuda_device.id)
        names = ("multiProcessorCount", "maxThreadsPerMultiProcessor", "maxThreadsPerBlock", "sharedMemPerBlock")
        numbers = [facts[name] for name in (*names, "major", "minor")]
        self._context = StreamContext(None, self.cuda_device.id, *numbers)

    def routes(self, work: Work, inputs: Sequence[Any], output: Any) -> Iterator[Route]:
        source, image = inputs[0], work.image
        match work:
            case Gaussian():
                taps = self.upload(work.taps.astype(np.float32))
                yield self._separable(image, taps, source, output)
                if len(image.shape) == 2:
                    arguments = (*bordered(source, output), taps.size, Pointer(taps), BORDER_REPLICATE)
                    yield self._route("if", "FilterGaussAdvancedBorder", image, *arguments)
            case Convolve():
                window = (Pointer(self.upload(work.weights)), Pair(work.size, work.size), Pair(work.reach, work.reach))
                yield self._route("if", "FilterBorder", image, *bordered(source, output), *window, BORDER_REPLICATE)
            case Box():  # FilterBoxBorder sums the whole square, and is far slower
                yield self._separable(image, self.upload(work.taps.astype(np.float32)), source, output)
            case Dilate():
                yield from self._dilations(work, source, output)
            case Median():
                yield from self._medians(work, source, output)
            case Product():
                arguments = (*plane(source), *plane(inputs[1]), *plane(output), size_of(output))
                yield self._route("ial", "Mul", image, *arguments)
            case Sum():
                size, total = c_size_t(), cupy.empty((1,), np.float64)
                self._route("ist", "SumGetBufferHostSize", image, size_of(source), byref(size)).call()
                route = self._route(
                    "ist", "Sum", image, *plane(source), size_of(source), scratch(size.value), Pointer(total)
                )
                yield Route(route.name, route.call, lambda _: total.get()[0])
            case Halve():
                regions = [
                    item for a in (source, output) for item in (*plane(a), size_of(a), Rectangle(size=size_of(a)))
                ]
                yield self._route("ig", "Resize", image, *regions, INTER_LANCZOS)
            case UnsharpMask():
                yield self._unsharp_mask(work, source, output)

    def _unsharp_mask(self, work: UnsharpMask, source: Any, output: Any) -> Route:
        bell, size = (c_float(work.reach), c_float(work.sigma)), c_int()
        getattr(load("if"), f"nppiFilterUnsharpGetBufferSize_{suffix(work.image)}")(*bell, byref(size))
        images = (*plane(source), Pair(0, 0), *plane(output), size_of(output))
        strength = (c_float(1), c_float(work.THRESHOLD / 2))
        return self._route(
            "if", "FilterUnsharpBorder", work.image, *images, *bell, *strength, BORDER_REPLICATE, scratch(size.value)
        )

    def _dilations(self, work: Dilate, source: Any, output: Any) -> Iterator[Route]:
        spare, ones = cupy.empty_like(output), Pointer(self.upload(np.ones(work.size, np.uint8)))
        row = (Pair(work.size, 1), Pair(work.reach, 0), BORDER_REPLICATE)
        column = (Pair(1, work.size), Pair(0, work.reach), BORDER_REPLICATE)
        for part, name, mask in (("im", "DilateBorder", [ones]), ("if", "FilterMaxBorder", [])):
            along_x = self._route(part, name, work.image, *bordered(source, spare), *mask, *row)
            along_y = self._route(part, name, work.image, *bordered(spare, output), *mask, *column)
            yield Route(f"{name} on each axis", in_turn([along_x.call, along_y.call]))

    def _medians(self, work: Median, source: Any, output: Any) -> Iterator[Route]:
        image, size = work.image, c_uint()
        mask, anchor = Pair(work.size, work.size), Pair(work.reach, work.reach)
        if work.size <= 7:  # with 15x15 on a large image, it ends the process with an illegal address
            self._route(
                "if", "FilterMedianBorderGetBufferSize", image, size_of(output), mask, byref(size), BORDER_REPLICATE
            ).call()
            arguments = (*bordered(source, output), mask, anchor, scratch(size.value), BORDER_REPLICATE)
            yield self._route("if", "FilterMedianBorder", image, *arguments)

        # This one knows no border, so it leaves the rim out.
        source, output = (array[work.reach : -work.reach, work.reach : -work.reach] for array in (source, output))
        self._route("if", "FilterMedianGetBufferSize", image, size_of(output), mask, byref(size)).call()
        arguments = (*plane(source), *plane(output), size_of(output), mask, anchor, scratch(size.value))
        yield self._route("if", "FilterMedian", image, *arguments)

    def _separable(self, image: Image, taps: Any, source: Any, output: Any) -> Route:
        def along(direction: str, source: Any, target: Any) -> Call:
            name = f"Filter{direction}Border" + ("" if image.type == "f32" else "32f")
            window = (Pointer(taps), taps.size, taps.size // 2)
            return self._route("if", name, image, *bordered(source, target), *window, BORDER_REPLICATE).call

        spare = cupy.empty_like(output)
        if len(image.shape) == 2:
            return Route("row + column", in_turn([along("Row", source, spare), along("Column", spare, output)]))
        depth, _, width = image.shape
        calls = [along("Row", source.reshape(-1, width), output.reshape(-1, width))]
        calls += [along("Column", output[z], spare[z]) for z in range(depth)]
        calls += [along("Column", spare.reshape(depth, -1), output.reshape(depth, -1))]
        return Route("row + column in each slice + column across slices", in_turn(calls))

    def _route(self, part: str, name: str, image: Image, *arguments: object) -> Route:
        symbol = f"nppi{name}_{suffix(image)}_Ctx"

        def call() -> None:
            status = getattr(load(part), symbol)(*arguments, self._context)
            if status < 0:  # a positive status is a warning
                raise RuntimeError(f"{symbol} returned {status}")

        return Route(name, call)
