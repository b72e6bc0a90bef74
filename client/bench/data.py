"""The arrays that rows work on, and their random contents."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .blobs import blob_mask, blobs
from .pictures import PICTURES, Picture

Array = NDArray[Any]
# In the order of their numbers in the C interface.
TYPES = {
    "u8": "uint8", "u16": "uint16", "i16": "int16", "u32": "uint32", "i32": "int32", "f16": "float16",
    "f32": "float32", "f64": "float64", "c64": "complex64", "c128": "complex128",
}  # fmt: skip
# A transform's input needs a mean of 0, or one bin outweighs all others. The next two are those of blobs.py.
Content = Literal["uniform", "signed", "blobs", "mask"] | Picture


@dataclass(frozen=True)
class Image:
    """A packed array with its channels last."""

    type: str
    shape: tuple[int, ...]
    channels: int = 1
    content: Content = "uniform"
    batch: int = 1
    fortran: bool = False  # clfilter is told of the same memory with its axes in the opposite order

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(TYPES[self.type])

    @property
    def is_integer(self) -> bool:
        return self.dtype.kind in "ui"

    @property
    def array_shape(self) -> tuple[int, ...]:
        return (self.batch,) * (self.batch > 1) + self.shape + (self.channels,) * (self.channels > 1)

    @property
    def elements(self) -> int:
        return math.prod(self.array_shape)

    @property
    def nbytes(self) -> int:
        return self.elements * self.dtype.itemsize

    def __str__(self) -> str:
        channels = "" if self.channels == 1 else f"{self.channels}-channel "
        batch = "" if self.batch == 1 else f"{self.batch} of "
        return f"{batch}{channels}{self.type} {'x'.join(map(str, self.shape))}{' in Fortran order' * self.fortran}"


@dataclass(frozen=True)
class Recipe:
    pipeline: str
    inputs: tuple[Image, ...]
    output: Image


@dataclass(frozen=True)
class RandomData:
    """One file for each kind of random numbers, of which every process maps what it needs."""

    folder: Path

    def generate(self, inputs_of_rows: Sequence[Sequence[Image]]) -> None:
        """Uniform integers span their type's range, and floats 0 to 1, or -0.5 to 0.5 if signed."""
        generator = np.random.default_rng(1)
        needs: Counter[Path] = Counter()
        for inputs in inputs_of_rows:
            needs |= sum((Counter({self._file(image): image.nbytes}) for image in inputs), Counter[Path]())
        for file, image in {self._file(image): image for inputs in inputs_of_rows for image in inputs}.items():
            if image.content in ("blobs", "mask"):
                (blobs if image.content == "blobs" else blob_mask)(image.shape, image.dtype).tofile(file)
                continue
            if image.content in PICTURES:
                PICTURES[image.content](image.shape).astype(image.dtype).tofile(file)
                continue
            if image.is_integer:
                generator.integers(2**64, size=needs[file] // 8 + 1, dtype=np.uint64).tofile(file)
                continue
            real = np.finfo(image.dtype).dtype
            numbers = generator.random(needs[file] // real.itemsize, real)
            if image.content == "signed":
                numbers -= 0.5
            numbers.tofile(file)

    def arrays(self, inputs: Sequence[Image]) -> list[Array]:
        used: Counter[Path] = Counter()
        arrays = []
        for image in inputs:
            file = self._file(image)
            arrays.append(np.asarray(np.memmap(file, image.dtype, "r", used[file], image.array_shape)))
            used[file] += image.nbytes
        return arrays

    def _file(self, image: Image) -> Path:
        if image.content in ("blobs", "mask", *PICTURES):
            return self.folder / f"{image.content} {replace(image, fortran=False)}"
        numbers = "integers" if image.is_integer else np.finfo(image.dtype).dtype.name
        return self.folder / f"{image.content} {numbers}"
