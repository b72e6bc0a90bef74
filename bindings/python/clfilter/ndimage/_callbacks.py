"""SciPy's filters that take a Python function. A device cannot call it, so it is traced: once, on all windows."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from .._calling import Data, traceable
from .._guests import to_host
from .._layout import HostArray, Shape, axes_of, dense_strides
from .._tracing import Batched, Traced, broadcast_to, convert, coordinate, formula, full, output_type
from ._arguments import (
    Axes,
    Integers,
    Output,
    border_of,
    checked_origin,
    finish,
    for_each,
    for_sums,
    refuse_complex,
)
from ._window import checked_length, footprint_of, spans_of

_PAD_MODES = {"constant": "constant", "nearest": "edge", "reflect": "symmetric", "mirror": "reflect", "wrap": "wrap"}


def _check_traceable(function: object) -> None:
    if not callable(function):
        raise NotImplementedError("the callback must be a Python function that can be traced, and not compiled code")


def _padded(array: Traced, windows: Mapping[int, tuple[int, int]], mode: str, cval: complex) -> Traced:
    """`windows` has a length and an origin for some axes."""
    widths = np.zeros((array.ndim, 2), int)
    for axis, (length, origin) in windows.items():
        before = length // 2 + checked_origin(origin, length)
        widths[axis] = before, length - 1 - before
    how: dict[str, Any] = {"mode": _PAD_MODES[border_of(mode)], "constant_values": cval}
    padded: Any = np.pad(array, widths, **how) if array.size and array.ndim else array
    return padded  # type: ignore[no-any-return]


def _windows(padded: Traced, shape: Shape, axes: Sequence[int], marks: HostArray) -> Traced:
    """A row of the marked elements for each window. The first elements of the windows fill `shape`."""
    steps = np.array(dense_strides(padded.shape), np.int64)
    offsets = np.argwhere(marks) @ steps[list(axes)]
    grid = full(padded.trace, shape, 0, np.uint8)
    indices = [coordinate(grid, axis) for axis in range(len(shape))]
    text = " + ".join(f"{{{axis + 1}}} * {{{axis + 1 + len(shape)}}}" for axis in range(len(shape)))
    starts = formula(text or "0", grid, *indices, *steps, dtype=np.int32).reshape(-1)
    # Neighbouring windows lie side by side, so that a reduction reads neighbouring elements.
    places = formula("{0} + {1}", starts, padded.trace.capture(offsets.astype(np.int32)[:, None]), dtype=np.int32)
    rows: Any = np.take(padded, places).T
    return rows  # type: ignore[no-any-return]


def _in_floats(array: Traced, output: Output) -> Traced:
    refuse_complex(array)
    return convert(array, np.result_type(for_sums(array).dtype, output_type(output, array.dtype), np.float32))


def _of_the_input(result: Any) -> Traced:
    if not isinstance(result, Batched):
        raise NotImplementedError("the callback is traced only once, so it must calculate its result from its argument")
    return result.whole


def generic_filter(
    input: Data,
    function: Callable[..., Any],
    size: Integers | None = None,
    footprint: Data = None,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: Integers = 0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Mapping[str, Any] | None = None,
    *,
    axes: Axes = None,
) -> Any:
    """Gives each element what `function` makes of the values in its window, which come along one axis.

    The function is traced once at each call, so it must be a formula of NumPy's operators and reductions.
    """
    _check_traceable(function)

    @traceable("input", outputs=("output",))
    def filtered(input: Data, output: Output, footprint: Any) -> Traced:
        chosen, marks = axes_of(axes, input.ndim), footprint_of(size, footprint)
        if marks is None and size is None:
            raise RuntimeError("the window needs a size or a footprint")
        marks = np.ones(for_each(size, len(chosen)), bool) if marks is None else marks
        spans = spans_of(input, marks.shape, origin, mode, axes)
        padded = _padded(_in_floats(input, output), {s.axis: (s.length, s.origin) for s in spans}, mode, cval)
        window = Batched(_windows(padded, input.shape, sorted(chosen), marks))
        values = _of_the_input(function(window, *extra_arguments, **extra_keywords or {}))
        if values.size != input.size:
            raise TypeError(f"the callback must give one number, not the shape {values.shape[1:]}")
        return finish(values.reshape(input.shape), output, input.dtype)

    return filtered(input, output, footprint)


class _OutputLine:
    def __init__(self, length: int) -> None:
        self.shape, self.size = (length,), length
        self.value: Any = None

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, key: Any) -> Any:
        self._check_whole(key)
        return self.value

    def __setitem__(self, key: Any, value: Any) -> None:
        self._check_whole(key)
        self.value = value

    def _check_whole(self, key: Any) -> None:
        if key is not Ellipsis and not (isinstance(key, slice) and key.indices(self.size) == (0, self.size, 1)):
            raise NotImplementedError("the callback is traced, so it must fill the whole line at once: `line[:] = ...`")


def generic_filter1d(
    input: Data,
    function: Callable[..., Any],
    filter_size: int,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
    extra_arguments: Sequence[Any] = (),
    extra_keywords: Mapping[str, Any] | None = None,
) -> Any:
    """Has `function(padded, line)` fill each line along an axis, from the input's line with its border.

    The function is traced once at each call, so it must assign a formula of slices to the whole line.
    """
    _check_traceable(function)

    @traceable("input", outputs=("output",))
    def filtered(input: Data, output: Output) -> Traced:
        along = normalize_axis_index(axis, input.ndim)
        padded: Any = _padded(_in_floats(input, output), {along: (checked_length(filter_size), origin)}, mode, cval)
        if input.size == 0:
            return finish(input, output, input.dtype)
        lines = np.moveaxis(padded, along, -1)
        line = _OutputLine(input.shape[along])
        function(Batched(lines.reshape(-1, lines.shape[-1])), line, *extra_arguments, **extra_keywords or {})
        others = lines.shape[:-1]
        values: Any = broadcast_to(_of_the_input(line.value).reshape(*others, -1), (*others, len(line)))
        return finish(np.moveaxis(values, -1, along), output, input.dtype)

    return filtered(input, output)


def _marks_for(size: Integers | None, footprint: Any, count: int) -> HostArray:
    if (size is None) == (footprint is None):
        raise ValueError("the window needs either a size or a footprint")
    marks = np.ones(for_each(size, count), bool) if footprint is None else to_host(footprint).astype(bool)
    if marks.ndim != count or 0 in marks.shape:
        raise ValueError(f"a window of the shape {marks.shape} does not suit the {count} axes to work along")
    return marks


def vectorized_filter(
    input: Data,
    function: Callable[..., Any],
    *,
    size: Integers | None = None,
    footprint: Data = None,
    output: Output = None,
    mode: str = "reflect",
    cval: complex | None = None,
    origin: Integers | None = None,
    axes: Axes = None,
    batch_memory: float = 2**30,
) -> Any:
    """Reduces each window by `function(windows, axis=...)`, whose type the result has. `batch_memory` changes nothing.

    The function is traced once at each call, on an array whose first axis runs over all windows.
    """
    _check_traceable(function)
    if cval is not None and mode != "constant":
        raise ValueError(f"a cval needs the mode 'constant', not {mode!r}")
    if mode == "valid" and np.any(origin):
        raise ValueError("the mode 'valid' takes no origin")

    @traceable("input", outputs=("output",))
    def filtered(input: Data, output: Output) -> Traced:
        chosen = axes_of(axes, input.ndim)
        marks = _marks_for(size, footprint, len(chosen))
        lengths = dict(zip(chosen, marks.shape, strict=True))
        if mode == "valid":
            padded, shape = input, tuple(max(n + 1 - lengths.get(axis, 1), 0) for axis, n in enumerate(input.shape))
        else:
            origins = dict(zip(chosen, for_each(0 if origin is None else origin, len(chosen)), strict=True))
            windows = {axis: (lengths[axis], origins[axis]) for axis in chosen}
            padded, shape = _padded(input, windows, mode, cval or 0), input.shape
        rows = _windows(padded, shape, chosen, marks)
        if footprint is None:
            values = function(rows.reshape(math.prod(shape), *marks.shape), axis=tuple(range(-marks.ndim, 0)))
        else:
            values = function(rows, axis=-1)
        return finish(input.trace.capture(values).reshape(shape), output, values.dtype)

    return filtered(input, output)
