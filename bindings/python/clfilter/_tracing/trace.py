"""A plan in the making, and the arrays that stand for its values."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from .. import _core
from .._array import Array
from .._device import Device
from .._errors import DeviceMismatchError
from .._host import host_spec
from .._layout import (
    LETTERS,
    DType,
    HostArray,
    Shape,
    Spec,
    by_dimension,
    check_axis_count,
    default_dims,
    element_type,
    layout_of,
    rank_of,
    spec_of,
)
from .._operators import Operators
from .scalar import Argument, Scalar

_MAX_CONSTANTS = 64
#: Bounds the recursion with which a chain of waiting arrays is placed.
_LONGEST_WAIT = 40
#: Formulas know these by themselves, or name a stage's inputs, constants and local values so.
_RESERVED = re.compile(r"\w|[kj]\d+|k[xyz]|batch|channel|width|height|depth|batches|channels|white|pi|inf|nan")
_NO_VALUE = -1
_SINGLE_TYPES: dict[DType, DType] = {np.dtype("f8"): np.dtype("f4"), np.dtype("c16"): np.dtype("c8")}


@dataclass(eq=False)
class Input:
    """`source` is the index among the call's arrays, or an array that the function took from elsewhere."""

    source: int | Array | HostArray
    spec: Spec
    dims: str
    value: int


@dataclass(eq=False)
class Room:
    """A capacity that the trace assumed, and the array that tells after a run which one is needed."""

    capacity: int
    needed: Traced | None
    is_exact: bool


class Trace:
    """`capacities` are those of the rooms, as far as earlier runs have shown them. `plain` numbers get no constant."""

    def __init__(self, device: Device, capacities: Mapping[int, int], plain: Container[int], is_single: bool) -> None:
        self._plain = plain
        self._is_single = is_single
        self.device = device
        self.capacities = capacities
        self.plan = _core.Plan.create(device._queue.context)
        self.inputs: list[Input] = []
        self.arrays: list[Traced] = []
        self.numbers: list[Argument] = []
        self.rooms: list[Room] = []
        #: What goes to each of the caller's output arrays.
        self.stores: dict[int, Traced] = {}
        self.open_loops = 0
        self.has_ended = False
        self._captured: dict[int, tuple[object, Traced]] = {}

    def type_for(self, wanted: DTypeLike) -> DType:
        """In a plan of single precision, its types take the place of the double ones."""
        dtype = element_type(wanted)
        return _SINGLE_TYPES.get(dtype, dtype) if self._is_single else dtype

    def add_input(self, source: int | Array | HostArray, spec: Spec) -> Traced:
        if (dtype := self.type_for(spec.dtype)) != spec.dtype:
            raise TypeError(f"a function of single precision takes no array of {spec.dtype}; convert it to {dtype}")
        if 0 in spec.shape:
            return self.empty(spec.shape, spec.dtype)
        check_axis_count(spec.shape)
        if 0 in spec.steps:
            # To the library a stride of 0 means a packed one.
            lengths = tuple(length if step else 1 for length, step in zip(spec.shape, spec.steps, strict=True))
            compact: Any = self.add_input(source, spec_of(spec.dtype, lengths, spec.steps))
            repeated: Any = np.broadcast_to(compact, spec.shape)
            return repeated  # type: ignore[no-any-return]
        dims = default_dims(spec.shape)
        added = Input(source, spec, dims, self.plan.add_input(layout_of(spec, dims)))
        self.inputs.append(added)

        def place(wanted: str) -> Placed:
            # The first reader's choice costs nothing, since it is only a matter of strides.
            if wanted != added.dims:
                self.plan.set_input_layouts([added.value], [layout_of(spec, wanted)])
                added.dims = wanted
            return Placed(self, added.value, spec.shape, spec.dtype, wanted)

        self.arrays.append(Traced(self, spec.shape, spec.dtype, place))
        return self.arrays[-1]

    def capture(self, given: Any) -> Traced:
        """Makes any array an input. One of the host is copied now, and later changes to it go unseen."""
        if isinstance(given, Traced):
            given.check_in(self)
            return given
        if isinstance(given, Array):
            if given.device is not self.device:
                raise DeviceMismatchError(f"an array is on {given.device}, but the function runs on {self.device}")
            if id(given) not in self._captured:
                self._captured[id(given)] = given, self.add_input(given, given._spec)
            return self._captured[id(given)][1]
        array = np.asarray(given)
        array = np.array(array, self.type_for(array.dtype), order="C")
        key = hash((array.dtype, array.shape, array.tobytes()))
        known = self._captured.get(key)
        if known is None or not np.array_equal(np.asarray(known[0]), array):
            known = self._captured[key] = array, self.add_input(array, host_spec(array))
        return known[1]

    def add_number(self, name: str, value: Any) -> Any:
        name = name if name.isascii() and name.isidentifier() else "number"
        while _RESERVED.fullmatch(name) or any(name == known.name for known in self.numbers):
            name += "_"
        self.numbers.append(Argument(name, value))
        return value if len(self.numbers) - 1 in self._plain else Scalar(value, name, (self.numbers[-1],))

    def declare(self, scalar: Scalar) -> bool:
        """Gives the plan the constants that the scalar's text names, if it can."""
        new = [argument for argument in dict.fromkeys(scalar.arguments) if not argument.is_declared]
        is_ours = all(argument in self.numbers for argument in scalar.arguments)
        if not is_ours or len(new) + sum(known.is_declared for known in self.numbers) > _MAX_CONSTANTS:
            return False
        for argument in new:
            self.plan.add_constant(argument.name, float(argument.value))
            argument.is_declared = True
        return True

    def add_stage(self, filter: str, inputs: Sequence[int], /, **parameters: Any) -> int:
        """A parameter is a number, an array of numbers, a text or a list of words. None leaves it out."""
        return self.plan.add_stage(filter, inputs, parameters_of(parameters))

    def empty(self, shape: Shape, dtype: DType) -> Traced:
        """The library has no arrays without elements, so it never learns of this one."""
        return Placed(self, _NO_VALUE, shape, dtype, default_dims(shape)).traced()


def parameters_of(given: Mapping[str, Any]) -> list[tuple[str, str | list[float]]]:
    return [(name, _parameter(value)) for name, value in given.items() if value is not None]


def _parameter(value: Any) -> str | list[float]:
    if isinstance(value, str):
        return value
    array = np.asarray(value)
    if array.dtype.kind == "U":
        return ",".join(array.ravel())
    numbers: list[float] = array.astype(float, casting="same_kind").ravel().tolist()
    return numbers


@dataclass(frozen=True)
class Placed:
    """A value of the plan, with the dimension on which each axis of the array lies."""

    trace: Trace
    value: int
    shape: Shape
    dtype: DType
    dims: str

    def traced(self) -> Traced:
        return Traced(self.trace, self.shape, self.dtype, self)

    def with_own_rank(self) -> int:
        """The value with just the rank that the dimensions need, on which parameters for each axis depend."""
        rank = rank_of(self.dims)
        if self.trace.plan.value_layout(self.value)[1] == rank:
            return self.value
        return self.trace.add_stage("reshape", [self.value], shape=by_dimension(self.shape, self.dims, 1)[4 - rank : 4])

    def moved(self, shape: Shape, dims: str) -> Placed:
        """The same elements in the same C order, in another shape or on other dimensions."""
        value = self.value
        if 0 not in shape:
            (lengths, letters), (new_lengths, new_letters) = _long_axes(self.shape, self.dims), _long_axes(shape, dims)
            if lengths != new_lengths:
                value = self._permuted(value, letters, sorted(letters, key=LETTERS.index))
                letters = sorted(new_letters, key=LETTERS.index)
                batch, *axes, channels = by_dimension(new_lengths, "".join(letters), 1)
                axes = axes[3 - rank_of(dims) :]
                value = self.trace.add_stage("reshape", [value], shape=axes, batch=batch, channels=channels)
            value = self._permuted(value, letters, new_letters)
        return replace(self, value=value, shape=shape, dims=dims)

    def _permuted(self, value: int, sources: list[str], places: list[str]) -> int:
        if sources == places:
            return value
        spare = (letter for letter in LETTERS if letter not in sources)
        order = "".join(sources[places.index(place)] if place in places else next(spare) for place in LETTERS)
        return self.trace.add_stage("transpose", [value], axes=order)


def _long_axes(shape: Shape, dims: str) -> tuple[list[int], list[str]]:
    axes = [axis for axis, length in enumerate(shape) if length > 1]
    return [shape[axis] for axis in axes], [dims[axis] for axis in axes]


class Traced(Operators):
    """Stands for an array while a function is traced. It has a shape and a type, but no values.

    An input, and what is made of it element by element, waits to be placed until a filter says on which dimensions it
    wants the axes. `home` is then a function that places it on those.
    """

    __slots__ = ("_dtype", "_home", "_places", "_shape", "_wait", "trace")

    def __init__(
        self,
        trace: Trace,
        shape: Shape,
        dtype: DType,
        home: Placed | Callable[[str], Placed],
        sources: Sequence[Traced] = (),
    ) -> None:
        check_axis_count(shape)
        self.trace = trace
        self._shape = shape
        self._dtype = trace.type_for(dtype)
        self._home = home
        self._places: dict[str, Placed] = {}
        self._wait: int = 1 + max((source._wait for source in sources if source.dims is None), default=0)
        if self._wait > _LONGEST_WAIT:
            self.placed()

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def dims(self) -> str | None:
        """None while it waits."""
        return self._home.dims if isinstance(self._home, Placed) else None

    def check_in(self, trace: Trace) -> None:
        if self.trace is not trace or trace.has_ended:
            raise ValueError("a traced array is used outside the call of the fused function that made it")

    def placed(self, preferred: str | None = None) -> Placed:
        """Where it lies already, if anywhere."""
        self.check_in(self.trace)
        if not isinstance(self._home, Placed):
            self._home = self._home(default_dims(self.shape) if preferred is None else preferred)
        return self._home

    def at(self, dims: str) -> Placed:
        """With its axes on these dimensions."""
        assert len(set(dims)) == len(dims) == self.ndim, f"{dims!r} does not suit the shape {self.shape}"
        if dims not in self._places:
            self._places[dims] = self.placed(dims).moved(self.shape, dims)
        return self._places[dims]

    def _reshaped(self, shape: Shape) -> Traced:
        def place(dims: str) -> Placed:
            lengths, letters = _long_axes(shape, dims)
            if lengths != [length for length in self.shape if length > 1]:
                return self.placed().moved(shape, dims)
            long, spare = iter(letters), (letter for letter in "xyzbc" if letter not in letters)
            return self.placed("".join(next(long if length > 1 else spare) for length in self.shape)).moved(shape, dims)

        return Traced(self.trace, shape, self.dtype, place, [self])

    def _transposed(self, axes: Sequence[int]) -> Traced:
        home = self.placed()
        shape, dims = tuple(home.shape[axis] for axis in axes), "".join(home.dims[axis] for axis in axes)
        return replace(home, shape=shape, dims=dims).traced()

    def _refuse_values(self, *_args: Any, **_kwargs: Any) -> NoReturn:
        raise TypeError(
            "a traced array has no values yet, so a fused function cannot branch on it, or make a number or a NumPy "
            "array of it; use numpy.where to choose and clfilter.repeat to loop, or return the array"
        )

    __bool__ = __int__ = __index__ = __float__ = __complex__ = __array__ = item = tolist = _refuse_values

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise TypeError("a traced array cannot be changed in part; use numpy.where, numpy.pad or numpy.concatenate")

    def __repr__(self) -> str:
        return f"<traced {self.dtype} {self.shape}>"
