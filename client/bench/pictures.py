"""Masks that are hard on the filters of objects, each in its own way."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Picture = Literal["spiral", "checks", "noise", "pores", "specks", "solid", "slope"]
Mask = NDArray[np.bool_]
# The share of the elements at which those that touch by faces first span the array, by its rank.
PERCOLATION = {2: 0.5927, 3: 0.3116}


def indices(shape: tuple[int, ...]) -> list[NDArray[Any]]:
    return list(np.indices(shape, np.int16, sparse=True))


def spiral(shape: tuple[int, ...]) -> Mask:
    """One element wide. A volume has it in every other plane, and a corner joins them."""
    y, x = indices(shape[-2:])
    ring = np.minimum(np.minimum(y, y[::-1]), np.minimum(x, x[:, ::-1]))
    plane = (ring % 2 == 0) ^ ((y == x + 1) & (y < min(shape[-2:]) // 2))
    mask = np.zeros(shape, bool).reshape(-1, *plane.shape)
    mask[::2], mask[:, 0, 0] = plane, True
    return mask.reshape(shape)


def checks(shape: tuple[int, ...]) -> Mask:
    return np.asarray(sum(indices(shape)) & 1 == 0)


def noise(shape: tuple[int, ...]) -> Mask:
    return np.random.default_rng(8).random(shape, np.float32) < PERCOLATION[len(shape)]


def specks(shape: tuple[int, ...]) -> Mask:
    """Objects of three elements along each axis, one apart."""
    return np.asarray(sum(index % 4 == 3 for index in indices(shape)) == 0)


def solid(shape: tuple[int, ...]) -> Mask:
    """One object, and a single zero."""
    mask = np.ones(shape, bool)
    mask[tuple(length // 3 for length in shape)] = False
    return mask


def slope(shape: tuple[int, ...]) -> Mask:
    """Zeros along the diagonal, so that each line has many candidates for the nearest."""
    mask = np.ones(shape, bool)
    mask[tuple(np.arange(max(shape)) * length // max(shape) for length in shape)] = False
    return mask


PICTURES: dict[str, Callable[[tuple[int, ...]], Mask]] = {
    "spiral": spiral,
    "checks": checks,
    "noise": noise,
    "pores": lambda shape: ~noise(shape),
    "specks": specks,
    "solid": solid,
    "slope": slope,
}
