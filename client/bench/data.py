"""The arrays that rows work on, and their random contents."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
TYPES: dict[str, np.dtype[Any]] = {"u8": np.dtype("uint8"), "u16": np.dtype("uint16"), "f32": np.dtype("float32")}


@dataclass(frozen=True)
class Image:
    """A packed array with its channels last."""

    type: str
    shape: tuple[int, ...]
    channels: int = 1

    @property
    def dtype(self) -> np.dtype[Any]:
        return TYPES[self.type]

    @property
    def array_shape(self) -> tuple[int, ...]:
        return self.shape if self.channels == 1 else (*self.shape, self.channels)

    @property
    def elements(self) -> int:
        return math.prod(self.array_shape)

    @property
    def nbytes(self) -> int:
        return self.elements * self.dtype.itemsize

    def __str__(self) -> str:
        channels = "" if self.channels == 1 else f"{self.channels}-channel "
        return f"{channels}{self.type} {'x'.join(map(str, self.shape))}"


@dataclass(frozen=True)
class RandomData:
    """One file of random numbers for each type, of which every process maps what it needs."""

    folder: Path

    def generate(self, inputs_of_rows: Sequence[Sequence[Image]]) -> None:
        """Floats are uniform from 0 to 1, integers over their type's range."""
        generator = np.random.default_rng(1)
        for name, dtype in TYPES.items():
            count = max(sum(image.elements for image in inputs if image.type == name) for inputs in inputs_of_rows)
            if name == "f32":
                generator.random(count, np.float32).tofile(self.folder / name)
            else:
                generator.integers(2**64, size=count * dtype.itemsize // 8 + 1, dtype=np.uint64).tofile(
                    self.folder / name
                )

    def arrays(self, inputs: Sequence[Image]) -> list[Array]:
        used = dict.fromkeys(TYPES, 0)
        arrays = []
        for image in inputs:
            mapped = np.memmap(self.folder / image.type, image.dtype, "r", used[image.type], image.array_shape)
            arrays.append(np.asarray(mapped))
            used[image.type] += image.nbytes
        return arrays
