"""Arrays in a device's memory."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._device import Device, default_device
from ._host import address_of, host_spec, readable
from ._index import entries_of, is_basic, select
from ._layout import DType, HostArray, Shape, Spec, check_axis_count, spec_of
from ._operators import IMPLEMENTATIONS, Operators
from ._recycling import empty_result


class Array(Operators):
    """An array on a device, with NumPy's operators, ufuncs, indexing and reductions.

    `clfilter.asarray` makes one, and `numpy.asarray` brings it back. Each operation is enqueued and returns at once;
    only reading values waits. As in NumPy, slices and transposes are views.
    """

    __slots__ = ("__weakref__", "_place", "_spec", "device")

    def __init__(self, device: Device, spec: Spec, place: tuple[_core.Memory, int]) -> None:
        self.device = device
        self._spec = spec
        self._place = place

    @property
    def shape(self) -> Shape:
        return self._spec.shape

    @property
    def dtype(self) -> DType:
        return self._spec.dtype

    @property
    def strides(self) -> Shape:
        """In bytes."""
        return tuple(step * self.itemsize for step in self._spec.steps)

    def _view(self, shape: Shape, steps: Sequence[int], skipped: int = 0) -> Array:
        check_axis_count(shape)
        memory, offset = self._place
        offset += 0 if 0 in shape else skipped * self.itemsize
        return Array(self.device, spec_of(self.dtype, shape, steps), (memory, offset))

    def _reshaped(self, shape: Shape) -> Array:
        if self._spec.strides is None:
            return Array(self.device, Spec(self.dtype, shape), self._place)
        if [length for length in shape if length > 1] != [length for length in self.shape if length > 1]:
            copy: Array = self.copy()
            return copy._reshaped(shape)
        steps = (step for step, length in zip(self._spec.strides, self.shape, strict=True) if length > 1)
        return self._view(shape, [next(steps) if length > 1 else 1 for length in shape])

    def _transposed(self, axes: Sequence[int]) -> Array:
        return self._view(tuple(self.shape[axis] for axis in axes), [self._spec.steps[axis] for axis in axes])

    def _parts(self, ends: list[int]) -> list[Array]:
        """The slices between the ends, of one axis without gaps. For thousands of them it is much quicker."""
        lengths = list(map(operator.sub, ends[1:], ends))
        specs = {length: Spec(self.dtype, (length,)) for length in set(lengths)}
        (memory, offset), size = self._place, self.itemsize
        places = ((memory, offset + start * size) for start in ends)
        return [Array(self.device, specs[length], place) for length, place in zip(lengths, places, strict=False)]

    def __getitem__(self, key: Any) -> Any:
        entries = entries_of(key)
        if not all(map(is_basic, entries)):
            return super().__getitem__(key)
        ranges, axes = selection = select(self.shape, entries)
        steps = self._spec.steps
        skipped = sum(indices.start * step for indices, step in zip(ranges, steps, strict=True))
        kept = [1 if axis is None else ranges[axis].step * steps[axis] for axis in axes]
        return self._view(selection.shape, kept, skipped)

    def __setitem__(self, key: Any, value: Any) -> None:
        IMPLEMENTATIONS[operator.setitem](self, key, value)

    def sort(self, axis: int = -1, kind: str | None = None, order: None = None, *, stable: bool | None = None) -> None:
        """In place, as `numpy.ndarray.sort`."""
        self[...] = IMPLEMENTATIONS[np.sort](self, operator.index(axis), kind, order, stable=stable)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> HostArray:
        if copy is False:
            raise ValueError("a device array reaches the host only as a copy")
        result = empty_result(self.shape, self.dtype)
        download(self, result)
        return result if dtype is None else result.astype(dtype, copy=False)

    def __dlpack_device__(self) -> tuple[int, int]:
        device: tuple[int, int] = IMPLEMENTATIONS["__dlpack_device__"](self)
        return device

    def __dlpack__(
        self, *, stream: Any = None, max_version: Any = None, dl_device: Any = None, copy: bool | None = None
    ) -> Any:
        """A copy: in CUDA's memory on NVIDIA's driver, and otherwise in the host's."""
        return IMPLEMENTATIONS["__dlpack__"](self, max_version, dl_device, copy)

    def item(self) -> Any:
        """The only element, as a number of Python's."""
        return np.asarray(self).item()

    def tolist(self) -> Any:
        """The elements, as nested lists."""
        return np.asarray(self).tolist()

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError(f"the truth of an array of {self.size} elements is ambiguous; use any() or all()")
        return bool(self.item())

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> int:
        if self.shape or self.dtype.kind not in "iu":
            raise TypeError("only an integer array without axes can be an index")
        return int(self)

    def __format__(self, specification: str) -> str:
        return format(np.asarray(self), specification) if specification or not self.shape else repr(self)

    def __repr__(self) -> str:
        value = "" if self.shape else f"{self.item()}, "
        return f"<clfilter.Array {value}{self.dtype} {self.shape} on {self.device.name!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_default_device, (np.asarray(self),)

    def __copy__(self) -> Any:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Any:
        return self.copy()


def allocate(device: Device, spec: Spec) -> Array:
    if spec.strides is None:
        offset, size = 0, math.prod(spec.shape) * spec.dtype.itemsize
    else:
        offset, size = spec.span()
    return Array(device, spec, (device._queue.allocate(size), offset))


def upload(device: Device, source: HostArray) -> Array:
    """The result has the spec `host_spec(source)`."""
    check_axis_count(source.shape)
    source = readable(source)
    array = allocate(device, host_spec(source))
    offset, size = array._spec.span()
    if size:
        device._queue.upload(address_of(source) - offset, size, (array._place[0], 0))
    return array


def _on_default_device(values: HostArray) -> Array:
    return upload(default_device(), values)


def download(array: Array, to: HostArray) -> None:
    """`to` has the array's shape and type, in C order."""
    if to.size:
        dense: Array = array if array._spec.strides is None else array.copy()
        array.device._queue.download(dense._place, address_of(to), to.nbytes)
