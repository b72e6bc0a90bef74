"""Connected objects, and where they lie."""

import functools
from itertools import pairwise, starmap
from typing import Any

import numpy as np

from .._array import Array
from .._calling import Data, traceable
from .._guests import to_host
from .._layout import BOOL, DType, HostArray, dense_strides
from .._tracing import (
    Destination,
    Listed,
    OnHost,
    Traced,
    convert,
    coordinate,
    deliver,
    formula,
    output_type,
    result,
    stage,
    with_room,
)
from ._arguments import Output, refuse_complex
from ._groups import in_space, table
from ._structures import is_connectivity, structure_of

_FIRST_CAPACITY = 1 << 16


def _labelled(mask: Traced, structure: HostArray) -> tuple[Traced, Traced]:
    if mask.size == 0 or mask.ndim == 0:
        return convert(convert(mask, BOOL), np.uint32), convert(np.count_nonzero(mask), np.uint32)  # type: ignore[arg-type]
    labels = stage("label", in_space(mask), structure=structure)
    return labels, result(labels, 1, "")


def _whole_table(labels: Traced, values: Traced | None, columns: str) -> tuple[Traced, Traced]:
    """With a row for every label, and the count of those rows."""

    def make(capacity: int) -> tuple[tuple[Traced, Traced], Traced]:
        rows = table(labels, values, columns, capacity)
        count = result(rows, 1, "")
        return (rows, count), count

    return with_room(labels.trace, min(labels.size + 1, _FIRST_CAPACITY), make)


def touched_objects(mask: Traced, seeds: Traced, structure: HostArray) -> Traced:
    """Those objects of the mask that hold a seed."""
    labels, _ = _labelled(mask, structure)
    rows, _ = _whole_table(labels, convert(seeds, np.uint8), "maximum")
    return convert(np.take(rows[:, 0], labels), BOOL)  # type: ignore[arg-type]


def _checked_count(dtype: DType, count: HostArray) -> int:
    most = 1 if dtype == BOOL else np.iinfo(dtype).max if dtype.kind in "iu" else 2 ** (np.finfo(dtype).nmant + 1)
    if int(count) > most:
        raise RuntimeError(f"there are {count} objects, which {dtype} cannot number")
    return int(count)


@traceable("input", outputs=("output",))
def label(input: Data, structure: Data = None, output: Output = None) -> tuple[Traced, OnHost] | OnHost:
    """Numbers the connected objects from 1 on. Returns the labels, unless `output` holds them, and their count."""
    refuse_complex(input)
    neighbours = structure_of(structure, input.ndim)
    if neighbours.ndim != input.ndim:
        raise RuntimeError(f"the structure has {neighbours.ndim} axes, but the input has {input.ndim}")
    if input.ndim <= 3 and input.ndim and not is_connectivity(neighbours):
        raise ValueError("the structure must have 3 elements along each axis, and be symmetric about its centre")
    labels, count = _labelled(input, neighbours)
    dtype = output_type(output, np.int32 if input.size < 2**31 - 2 else np.int64)
    counted = OnHost(functools.partial(_checked_count, dtype), count, inside=count)
    stored = deliver(labels, output, dtype)
    return counted if isinstance(output, Destination) else (stored, counted)


def _slices(wanted: int, boxes: HostArray, count: HostArray) -> list[tuple[slice, ...] | None]:
    rank = boxes.shape[1] // 2
    rows = boxes[1 : wanted + 1 if wanted > 0 else int(count)]
    columns = rows.T.tolist()
    found: list[Any] = list(
        zip(*(starmap(slice, zip(*columns[axis::rank], strict=True)) for axis in range(rank)), strict=True)
    )
    for unused in np.flatnonzero(rows[:, -1] == 0):
        found[unused] = None
    return found


@traceable("input")
def find_objects(input: Data, max_label: int = 0) -> Any:
    """The box of each label from 1 on, as slices, or None where a label is not in use."""
    refuse_complex(input)
    if input.dtype.kind == "f":
        raise TypeError(f"labels must be integers, not {input.dtype}")
    if input.size == 0:
        return [None] * max_label
    if input.ndim == 0:
        return OnHost(lambda one: [() if one == each else None for each in range(1, (max_label or one) + 1)], input)
    if max_label > 0:
        boxes = table(input, None, "box", max_label + 1)
        return OnHost(functools.partial(_slices, max_label), boxes, result(boxes, 1, ""))
    return OnHost(functools.partial(_slices, 0), *_whole_table(input, None, "box"))


@traceable("arr")
def _sorted_by_value(arr: Data, ignored: int | None) -> tuple[Any, Any, list[Listed]]:
    """The distinct values, where each begins among the sorted elements, and the indices of those along each axis."""
    if arr.dtype.kind not in "iu":
        raise ValueError(f"the array must hold integers, not {arr.dtype}")
    if arr.ndim == 0:
        raise ValueError("the array must have an axis")
    kept: Any = np.argwhere(np.ones_like(arr, bool) if ignored is None else arr != ignored)
    columns = [kept.rows[:, axis] for axis in range(arr.ndim)]
    text = " + ".join(f"{{{axis}}} * {{{arr.ndim + axis}}}" for axis in range(arr.ndim))
    flat = formula(text, *columns, *dense_strides(arr.shape), dtype=np.int64)
    place = coordinate(flat, 0)
    is_listed = place < kept.count
    # The spare rows stay at the end, since the sort is stable.
    values: Any = np.where(is_listed, np.take(arr, flat), np.iinfo(arr.dtype).max)
    order = np.argsort(values, stable=True)
    values = values[order]
    starts: Any = np.flatnonzero(is_listed & ((place == 0) | (values != np.roll(values, 1))))
    return Listed(values[starts.rows], starts.count), starts, [Listed(each[order], kept.count) for each in columns]


def value_indices(arr: Data, *, ignore_value: int | None = None) -> dict[Any, tuple[Any, ...]]:
    """A dictionary from each value of an array of integers to the indices of its elements."""
    values, starts, indices = _sorted_by_value(arr, ignore_value)
    ends = [*to_host(starts).tolist(), len(indices[0])]
    parts = (
        each._parts(ends) if isinstance(each, Array) else [each[start:stop] for start, stop in pairwise(ends)]
        for each in indices
    )
    return dict(zip(to_host(values), zip(*parts, strict=True), strict=True))
