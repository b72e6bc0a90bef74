"""The photographic filters' rows."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .data import Array, Image
from .works import Work, correlated, windows


class Halve(Work):
    """Lanczos 3, stretched to twice its width. Taps outside the image are dropped."""

    title = "resize to half, Lanczos 3"
    pipeline = "resize scale=0.5 filter=lanczos"
    reach = 3
    multiply_adds = 2 * 12 + 12

    @property
    def output(self) -> Image:
        return replace(self.image, shape=tuple(side // 2 for side in self.image.shape))

    def expected(self, inputs: Sequence[Array], points: Array) -> Array:
        offsets = np.arange(-5, 7)
        distances = (offsets - 0.5) / 2
        taps = 2 * points[:, :, None] + offsets  # point, axis, tap
        sides = np.array(self.image.shape)[:, None]
        weights = np.sinc(distances) * np.sinc(distances / 3) * ((taps >= 0) & (taps < sides))
        weights /= weights.sum(axis=2, keepdims=True)
        taps = np.clip(taps, 0, sides - 1)
        values = inputs[0][taps[:, 0, :, None], taps[:, 1, None, :]].reshape(len(points), 12, 12, -1)
        return np.asarray(np.einsum("py,px,pyxc->pc", weights[:, 0], weights[:, 1], values))


@dataclass(frozen=True)
class UnsharpMask(Work):
    """On 8-bit data, with a gain of 1."""

    sigma: float
    THRESHOLD = 0.05

    def _bell(self, radius: int, shift: float = 0) -> Array:
        return np.asarray(np.exp(-0.5 * ((np.arange(-radius, radius + 1) + shift) / self.sigma) ** 2))

    @property
    def multiply_adds(self) -> int:
        return 2 * (2 * self.reach + 1)

    @property
    def reach(self) -> int:
        """Up to the last tap that shows in 16 bits."""
        return next(r for r in itertools.count(2) if self._bell(r)[0] / self._bell(r).sum() < 1 / 65535) - 1

    @property
    def taps(self) -> Array:
        taps = np.sum([self._bell(self.reach, shift) for shift in (-1 / 3, 0, 1 / 3)], axis=0)
        return np.asarray(taps / taps.sum())

    @property
    def title(self) -> str:
        return f"unsharp_mask sigma {self.sigma}"

    @property
    def pipeline(self) -> str:
        return f"unsharp_mask radius=0 sigma={self.sigma} gain=1 threshold={self.THRESHOLD}"

    def expected(self, inputs: Sequence[Array], points: Array) -> Array:
        values = windows(inputs[0], points, 1)[:, 0]
        detail = values - correlated(inputs[0], points, np.outer(self.taps, self.taps))
        excess = 2 * np.abs(detail) - 255 * self.THRESHOLD
        return np.where(np.abs(excess) < 0.01, np.nan, values + detail * (excess >= 0))


class Equalize(Work):
    """On one 8-bit channel."""

    title = pipeline = "equalize"

    def expected(self, inputs: Sequence[Array], points: Array) -> Array:
        at_most = np.sum([np.bincount(row, minlength=256) for row in inputs[0]], axis=0).cumsum()
        levels = 255 * (at_most - at_most[0]) / (at_most[-1] - at_most[0])
        return np.asarray(levels[inputs[0][tuple(points.T)]][:, None])
