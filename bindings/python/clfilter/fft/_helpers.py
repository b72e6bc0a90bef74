"""Frequencies, their order, and lengths that transform quickly."""

import operator
from typing import Any

import numpy as np

from .._calling import Data, traceable
from .._layout import axes_of
from ._axes import Integers

_REAL_PRIMES, _COMPLEX_PRIMES = (2, 3, 5), (2, 3, 5, 7, 11)


def fftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Any:
    """The frequencies of a transform of `n` points that lie `d` apart. It is an array of `xp`, by default NumPy."""
    return (xp or np).fft.fftfreq(n, d=d, **({} if device is None else {"device": device}))


def rfftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Any:
    """As `fftfreq`, for a half spectrum."""
    return (xp or np).fft.rfftfreq(n, d=d, **({} if device is None else {"device": device}))


def _rolled(array: Any, axes: Integers, sign: int) -> Any:
    chosen = axes_of(axes, array.ndim)
    return np.roll(array, [sign * (array.shape[axis] // 2) for axis in chosen], chosen) if chosen else array


@traceable("x")
def fftshift(x: Data, axes: Integers = None) -> Any:
    """Moves the frequency 0 to the centre."""
    return _rolled(x, axes, 1)


@traceable("x")
def ifftshift(x: Data, axes: Integers = None) -> Any:
    """Undoes `fftshift`."""
    return _rolled(x, axes, -1)


def _smooth_lengths(target: int, real: bool, most: int) -> list[int]:
    if target < 0:
        raise ValueError(f"a length cannot be {target}")
    lengths = [1]
    for prime in _REAL_PRIMES if real else _COMPLEX_PRIMES:
        for length in lengths:  # which grows meanwhile
            if length * prime <= most:
                lengths.append(length * prime)
    return lengths


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` on that has only small prime factors, as SciPy finds it."""
    target = operator.index(target)
    return target and min(length for length in _smooth_lengths(target, real, 2 * target) if length >= target)


def prev_fast_len(target: int, real: bool = False) -> int:
    """The greatest length up to `target` that has only small prime factors, as SciPy finds it."""
    target = operator.index(target)
    return target and max(_smooth_lengths(target, real, target))
