"""ImageMagick 7, through its MagickWand library."""

import ctypes
from collections.abc import Callable
from contextlib import ExitStack
from ctypes import c_char_p, c_double, c_size_t, c_void_p
from typing import Any

import numpy as np

from .data import Array, RandomData
from .photo_filters import SHARPEN, PhotoFilter
from .timing import wall_ms

WHITE = 65535
FLOAT_PIXEL, THREAD_RESOURCE = 3, 7
GAUSSIAN_NOISE, COLOR_DODGE, SINUSOID, REC709_LUMA, LANCZOS = 2, 9, 4, 7, 22
RUNS = 3
ORIGIN = (c_size_t(0), c_size_t(0))


def doubles(*numbers: float) -> list[c_double]:
    return [c_double(number) for number in numbers]


def size_of(array: Array) -> tuple[c_size_t, c_size_t]:
    return c_size_t(array.shape[1]), c_size_t(array.shape[0])


def pixels_of(array: Array) -> tuple[bytes, int, c_void_p]:
    return b"RGB" if array.ndim == 3 else b"R", FLOAT_PIXEL, c_void_p(array.ctypes.data)


class Magick:
    def __init__(self, library: str, threads: int, data: RandomData) -> None:
        self._functions, self._data = ctypes.CDLL(library), data
        self._functions.MagickWandGenesis()
        self._functions.MagickSetResourceLimit(THREAD_RESOURCE, ctypes.c_uint64(threads))
        self._exception = self._handle("AcquireExceptionInfo")
        self._version = self._text("GetMagickVersion", None).partition(" http")[0]
        if not self._version.startswith("ImageMagick 7") or "Q16-HDRI" not in self._version:
            raise RuntimeError(f"it must be version 7 with Q16 and HDRI, not {self._version}")
        # A build without threads is credited with perfect scaling.
        self._credit = 1 if "OpenMP" in self._text("GetMagickFeatures") else threads

    def version(self) -> str:
        return self._version + (f", without threads: its times are divided by {self._credit}" * (self._credit > 1))

    def measure(self, work: PhotoFilter, row_step: int) -> tuple[float, Array]:
        """The best time, and some rows of the output."""
        inputs, times = self._data.arrays(work.inputs), []
        output = np.empty(work.output.array_shape, np.float32)
        for _ in range(RUNS):
            with ExitStack() as owner:
                wands = [self._wand(owner, array) for array in inputs]
                times.append(wall_ms(self._operation(owner, work, wands)))
                self._call("MagickExportImagePixels", wands[0], *ORIGIN, *size_of(output), *pixels_of(output))
        return min(times) / self._credit, output[::row_step]

    def _operation(self, owner: ExitStack, work: PhotoFilter, wands: list[c_void_p]) -> Callable[[], None]:
        if work.title == "grayscale":
            image = self._handle("GetImageFromMagickWand", wands[0])
            return lambda: self._call("GrayscaleImage", image, REC709_LUMA, self._exception)
        kernel = self._handle("AcquireKernelInfo", f"3x3:{SHARPEN}".encode(), self._exception)
        owner.callback(self._functions.DestroyKernelInfo, kernel)
        height, width = work.output.shape
        arguments: dict[str, list[Any]] = {
            "add_noise": [GAUSSIAN_NOISE, *doubles(1)],
            "blur": doubles(0, 2),
            "composite": [wands[-1], COLOR_DODGE, True, *ORIGIN],
            "contrast": [True],
            "contrast_stretch": doubles(0.02 * width * height, 0.99 * width * height),
            "convolve": [kernel],
            "despeckle": [],
            "equalize": [],
            "function": [SINUSOID, c_size_t(4), (c_double * 4)(2, 30, 0.5, 0.5)],
            "local_contrast": doubles(10, 12.5),
            "modulate": doubles(90, 130, 120),
            "motion_blur": doubles(0, 3, 20),
            "resize": [c_size_t(width), c_size_t(height), LANCZOS],
            "rotational_blur": doubles(5),
            "unsharp_mask": doubles(0, 2, 1, 0.05),
            "wavelet_denoise": doubles(0.05 * WHITE, 0),
        }
        name = f"Magick{work.title.title().replace('_', '')}Image"
        return lambda: self._call(name, wands[0], *arguments[work.title])

    def _wand(self, owner: ExitStack, array: Array) -> c_void_p:
        wand = self._handle("NewMagickWand")
        owner.callback(self._functions.DestroyMagickWand, wand)
        self._call("MagickConstituteImage", wand, *size_of(array), *pixels_of(array))
        return wand

    def _call(self, name: str, *arguments: object) -> None:
        if not getattr(self._functions, name)(*arguments):
            raise RuntimeError(f"{name} failed")

    def _handle(self, name: str, *arguments: object) -> c_void_p:
        function = getattr(self._functions, name)
        function.restype = c_void_p
        return c_void_p(function(*arguments))

    def _text(self, name: str, *arguments: object) -> str:
        return (c_char_p(self._handle(name, *arguments).value).value or b"").decode()
