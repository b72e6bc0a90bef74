"""Statistics of labelled objects.

Without `labels` all elements count, and without `index` all whose label is positive. A list as `index` gives a result
for each of its labels.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .._calling import Data, traceable
from .._layout import HostArray
from .._tracing import OnHost, Traced, convert, formula, stage
from ._arguments import for_sums, joined, refuse_complex
from ._groups import Groups, last_at_or_below

_HALF = 2**32


def _moment(groups: Groups, column: str) -> Traced:
    if groups.values.dtype.kind != "c":
        return groups.picked(groups.table(column)[:, 0])
    real, imaginary = (_moment(groups.with_values(part), column) for part in (groups.values.real, groups.values.imag))
    return real + imaginary if column == "variance" else joined(real, imaginary)


def _in_double(array: Traced) -> Traced:
    return convert(array, np.result_type(array.dtype, np.float64))


@traceable("input", "labels")
def sum_labels(input: Data, labels: Data = None, index: Any = None) -> Any:
    """The sum of the values of each object."""
    if labels is None:
        return input.sum()
    groups = Groups.of(input, labels, index)
    if groups.rows.ndim:
        return _in_double(_moment(groups, "sum"))
    return formula("{0} ? {1} : 0", groups.numbers, groups.values, dtype=input.dtype).sum()


@traceable("input", "labels")
def mean(input: Data, labels: Data = None, index: Any = None) -> Traced:
    """The mean of the values of each object."""
    return _in_double(input.mean() if labels is None else _moment(Groups.of(input, labels, index), "mean"))


@traceable("input", "labels")
def variance(input: Data, labels: Data = None, index: Any = None) -> Traced:
    """The variance of the values of each object, which divides by their count."""
    return _in_double(input.var() if labels is None else _moment(Groups.of(input, labels, index), "variance"))


@traceable("input", "labels")
def standard_deviation(input: Data, labels: Data = None, index: Any = None) -> Any:
    """The root of `variance`."""
    return np.sqrt(variance(input, labels, index))


class _Extreme(NamedTuple):
    """For all rows."""

    values: Traced
    #: Groups that have their extremes in the same places.
    contenders: Groups


def _extreme(groups: Groups, column: str) -> _Extreme:
    values, dtype = groups.values, groups.values.dtype
    refuse_complex(values)
    if dtype.kind == "f" or dtype.itemsize < 8:
        rows = groups.table(f"count,{column}")
        return _Extreme(formula("{0} ? {1} : 0", rows[:, 0], rows[:, 1], dtype=dtype), groups)
    # A table holds only integers of 32 bits exactly, so the upper halves decide first.
    upper, lower = convert(values // _HALF, np.dtype(f"{dtype.kind}4")), convert(values % _HALF, np.uint32)
    first = _extreme(groups.with_values(upper), column).values
    second = _extreme(groups.among(upper == np.take(first, groups.numbers)).with_values(lower), column)
    return _Extreme(formula(f"{{0}} * {_HALF} + {{1}}", first, second.values, dtype=dtype), second.contenders)


def _tuples(array: HostArray) -> Any:
    return tuple(array) if array.ndim == 1 else list(zip(*array.reshape(-1, array.shape[-1]).T, strict=True))


def _places(array: Traced) -> OnHost:
    """Tuples of coordinates. A fused function gets the array, whose last axis holds them."""
    return OnHost(_tuples, array, inside=array)


def _positions(groups: Groups, column: str) -> OnHost:
    rows = _extreme(groups, column).contenders.table(f"{column}_position")
    return _places(formula("max({0}, 0)", groups.picked(rows), dtype=np.intp))


def _values(groups: Groups, column: str) -> Traced:
    return groups.picked(_extreme(groups, column).values)


@traceable("input", "labels")
def minimum(input: Data, labels: Data = None, index: Any = None) -> Any:
    """The least value of each object, or 0 for a label that is not in use."""
    return input.min() if labels is None else _values(Groups.of(input, labels, index), "minimum")


@traceable("input", "labels")
def maximum(input: Data, labels: Data = None, index: Any = None) -> Any:
    """The greatest value of each object, or 0 for a label that is not in use."""
    return input.max() if labels is None else _values(Groups.of(input, labels, index), "maximum")


@traceable("input", "labels")
def minimum_position(input: Data, labels: Data = None, index: Any = None) -> OnHost:
    """Where each object's least value first stands."""
    return _positions(Groups.of(input, labels, index), "minimum")


@traceable("input", "labels")
def maximum_position(input: Data, labels: Data = None, index: Any = None) -> OnHost:
    """Where each object's greatest value first stands."""
    return _positions(Groups.of(input, labels, index), "maximum")


@traceable("input", "labels")
def extrema(input: Data, labels: Data = None, index: Any = None) -> tuple[Any, ...]:
    """The results of `minimum`, `maximum`, `minimum_position` and `maximum_position`."""
    groups = Groups.of(input, labels, index)
    return tuple(find(groups, column) for find in (_values, _positions) for column in ("minimum", "maximum"))


@traceable("input", "labels")
def center_of_mass(input: Data, labels: Data = None, index: Any = None) -> OnHost:
    """The mean place of each object, weighted by its values."""
    groups = Groups.of(input, labels, index)
    return _places(_in_double(groups.picked(groups.table("weighted_centroid"))))


@traceable("input", "labels")
def median(input: Data, labels: Data = None, index: Any = None) -> Any:
    """The middle value of each object, or the mean of the middle two."""
    refuse_complex(input)
    if labels is None:
        return np.median(input)
    groups = Groups.of(input, labels, index).flat()
    inside = (groups.numbers >= 0) & (groups.numbers < groups.capacity)
    numbers = formula("{0} ? {1} : {2}", inside, groups.numbers, groups.capacity, dtype=np.int32)
    by_value = np.argsort(groups.values)
    order = np.take(by_value, np.argsort(np.take(numbers, by_value), stable=True))
    counts = replace(groups, rows=np.arange(groups.capacity)).table("count")[:, 0]
    ends, counts = groups.picked(np.cumsum(counts)), groups.picked(counts)  # type: ignore[arg-type]
    middles = [np.take(groups.values, np.take(order, ends - 1 - (counts - side) // 2)) for side in (0, 1)]
    dtype = input.dtype if input.dtype.kind == "f" else np.float64
    return formula("{0} ? {1} / 2 + {2} / 2 : nan", counts, *middles, dtype=dtype)


def _histograms(counts: HostArray, sizes: HostArray) -> Any:
    if counts.ndim == 1:
        return counts if sizes else None
    histograms = np.empty(sizes.shape, object)
    for place in map(tuple, np.argwhere(sizes)):
        histograms[place] = counts[place]
    return histograms


@traceable("input", "labels")
def histogram(input: Data, min: float, max: float, bins: int, labels: Data = None, index: Any = None) -> OnHost:
    """Counts each object's values in bins of equal width. A label that is not in use gives None."""
    refuse_complex(input)
    groups = Groups.of(for_sums(input), labels, index)
    if groups.rows.ndim == 0 and groups.values.size and min < max:
        one = groups.flat()
        # In single precision the library would round the edges.
        values = _in_double(one.values) if input.dtype.kind == "f" else one.values
        counts = convert(stage("histogram", values, one.numbers, bins=bins, range=[min, max]), np.intp)
        return OnHost(_histograms, counts, one.numbers.any(), inside=counts)
    place, edge = last_at_or_below(np.linspace(min, max, bins + 1)[:-1], groups.values)
    counted = formula("{0} >= {1} && {0} <= {2}", groups.values, edge, max, dtype=bool)
    cells = formula("{0} ? {1} * {2} + {3} : -1", counted, groups.numbers, bins, place, dtype=np.int32)
    rows = Groups(cells, cells, groups.capacity * bins, np.array(0)).table("count").reshape(groups.capacity, bins)
    counts = groups.picked(rows)
    return OnHost(_histograms, counts, _moment(groups, "count"), inside=counts)
