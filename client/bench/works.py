"""What a row computes: its pipeline text and, independently of the library, its value at given points in float64."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .data import Array, Image


def windows(array: Array, points: Array, size: int) -> Array:
    """The window round each point, with the nearest border, as (point, element of the window, channel)."""
    count, rank = points.shape
    offsets = np.indices((size,) * rank).reshape(rank, -1) - size // 2
    index = tuple(np.clip(points[:, axis, None] + offsets[axis], 0, array.shape[axis] - 1) for axis in range(rank))
    return np.asarray(array[index], np.float64).reshape(count, size**rank, -1)


def correlated(array: Array, points: Array, weights: Array) -> Array:
    return np.asarray(np.einsum("pwc,w->pc", windows(array, points, len(weights)), weights.ravel()))


@dataclass(frozen=True)
class Work(ABC):
    image: Image

    @property
    def inputs(self) -> tuple[Image, ...]:
        return (self.image,)

    @property
    def output(self) -> Image:
        return self.image

    @property
    def reach(self) -> int:
        """How far from an edge the border rule affects the output."""
        return 0

    @property
    def tolerance(self) -> float:
        """The library's promise: a relative L2 error for a float output, a difference for an integer one."""
        return 2e-6 if self.output.type == "f32" else 1

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    @abstractmethod
    def pipeline(self) -> str: ...

    @abstractmethod
    def expected(self, inputs: Sequence[Array], points: Array) -> Array:
        """The unrounded output as (point, channel)."""


@dataclass(frozen=True)
class Gaussian(Work):
    sigma: float

    @property
    def reach(self) -> int:
        return int(4 * self.sigma + 0.5)

    @property
    def taps(self) -> Array:
        bell = np.exp(-0.5 * (np.arange(-self.reach, self.reach + 1) / self.sigma) ** 2)
        return np.asarray(bell / bell.sum())

    @property
    def title(self) -> str:
        return f"gaussian sigma {self.sigma}"

    @property
    def pipeline(self) -> str:
        return f"gaussian sigma={self.sigma} border=nearest"

    def expected(self, inputs: Sequence[Array], points: Array) -> Array:
        return correlated(inputs[0], points, functools.reduce(np.multiply.outer, [self.taps] * points.shape[1]))


@dataclass(frozen=True)
class WindowWork(Work):
    size: int

    @property
    def reach(self) -> int:
        return self.size // 2

    @property
    def title(self) -> str:
        return f"{type(self).__name__.lower()} {self.size}x{self.size}"


class Convolve(WindowWork):
    @property
    def weights(self) -> Array:
        """Random, so neither separable nor symmetric."""
        weights = np.random.default_rng(self.size).random((self.size, self.size), np.float32)
        return np.asarray(weights / weights.sum())

    @property
    def flipped_weights(self) -> Array:
        """For those who correlate."""
        return self.weights[::-1, ::-1].copy()

    @property
    def pipeline(self) -> str:
        weights = ",".join(map(str, self.weights.ravel().tolist()))
        return f"convolve weights={weights} shape={self.size},{self.size} border=nearest"

    def expected(self, inputs: Sequence[Array], points: Array) -> Array:
        return correlated(inputs[0], points, self.flipped_weights)
