"""Traces a function that is written for one array on many at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from .._index import entries_of
from .._layout import DType, Shape, axes_of
from .._operators import Operators, unsupported
from .trace import Traced

_REDUCTIONS = ("sum", "mean", "min", "max", "std", "var", "median", "argmin", "argmax", "cumsum", "quantile")
#: For each function that works along axes: the place of that argument after the array, and its default.
_AXIS_ARGUMENTS: dict[object, tuple[int, int | None]] = {
    **{getattr(np, nan + name): (int(name == "quantile"), None) for name in _REDUCTIONS for nan in ("", "nan")},
    **dict.fromkeys((np.amin, np.amax, np.ptp, np.any, np.all, np.count_nonzero), (0, None)),
    **dict.fromkeys((np.percentile, np.nanpercentile), (1, None)),
    **dict.fromkeys((np.sort, np.argsort), (0, -1)),
}
_ELEMENTWISE = (np.where, np.clip, np.round, np.nan_to_num, np.astype, np.copy, np.real, np.imag)
#: These only call the methods of their array.
_RESHAPING = (np.shape, np.ndim, np.size, np.reshape, np.ravel, np.squeeze, np.transpose, np.flip)


class Batched(Operators):
    """Stands for each of the arrays that lie along the first axis of `whole`."""

    __slots__ = ("whole",)

    def __init__(self, whole: Traced) -> None:
        self.whole = whole

    @property
    def shape(self) -> Shape:
        return self.whole.shape[1:]

    @property
    def dtype(self) -> DType:
        return self.whole.dtype

    def _reshaped(self, shape: Shape) -> Batched:
        return Batched(self.whole.reshape(len(self.whole), *shape))

    def _transposed(self, axes: Sequence[int]) -> Batched:
        return Batched(self.whole.transpose(0, *(axis + 1 for axis in axes)))

    def __getitem__(self, key: Any) -> Batched:
        return Batched(self.whole[(slice(None), *entries_of(key))])

    def astype(self, dtype: Any, *, copy: bool = True) -> Any:
        return Batched(self.whole.astype(dtype))

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, /, *inputs: Any, **kwargs: Any) -> Any:
        if ufunc is np.matmul:
            return _dot(*inputs)
        if method != "__call__":
            raise unsupported(f"numpy.{ufunc.__name__}.{method} in a callback")
        # `x += 1` gives the name a new array.
        if kwargs.pop("out", inputs)[0] is not inputs[0]:
            raise unsupported("`out` in a callback")
        return _elementwise(ufunc, inputs, kwargs)

    def __array_function__(self, function: Callable[..., Any], types: Any, args: Any, kwargs: Any) -> Any:
        if function is np.dot:
            return _dot(*args)
        if function in _ELEMENTWISE:
            return _elementwise(function, args, kwargs)
        if function in _AXIS_ARGUMENTS and args and args[0] is self:
            return self._along_axes(function, list(args[1:]), dict(kwargs))
        if function in _RESHAPING:
            return super().__array_function__(function, types, args, kwargs)
        raise unsupported(f"{function.__module__}.{function.__name__} in a callback")

    def _along_axes(self, function: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Batched:
        place, default = _AXIS_ARGUMENTS[function]
        given = args[place] if place < len(args) else kwargs.pop("axis", default)
        array = self.reshape(-1) if given is None else self
        axes = tuple(axis + 1 for axis in axes_of(given, array.ndim))
        axis = axes[0] if len(axes) == 1 else axes
        if place < len(args):
            args[place] = axis
        else:
            kwargs["axis"] = axis
        # Quantiles come on axes in front.
        in_front = np.ndim(args[0] if args else kwargs["q"]) if place else 0
        moved: Any = np.moveaxis(function(array.whole, *args, **kwargs), in_front, 0)
        return Batched(moved)

    def _refuse_values(self, *_args: Any, **_kwargs: Any) -> NoReturn:
        raise NotImplementedError(
            "a device cannot call Python, so a callback is traced once, on a stand-in without values; it cannot branch "
            "on that, change it in part, or make a number or a NumPy array of it. Use NumPy's operators and functions"
        )

    __bool__ = __int__ = __index__ = __float__ = __complex__ = __array__ = item = tolist = _refuse_values
    __setitem__ = sort = _refuse_values

    def __repr__(self) -> str:
        return f"<each traced {self.dtype} {self.shape}>"


def _elementwise(function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]) -> Batched:
    rank = max(np.ndim(each) for each in (*args, *kwargs.values()))

    def whole(value: Any) -> Any:
        return value.reshape((1,) * (rank - value.ndim) + value.shape).whole if isinstance(value, Batched) else value

    return Batched(function(*map(whole, args), **{name: whole(each) for name, each in kwargs.items()}))


def _dot(first: Any, second: Any) -> Any:
    if np.ndim(first) != 1 or np.shape(first) != np.shape(second):
        raise unsupported("product of matrices; a callback may multiply two vectors of one length")
    return np.multiply(first, second).sum()
