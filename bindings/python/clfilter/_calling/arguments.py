"""Sorts a call's arguments into the arrays and numbers of a run, and the key of its plan."""

from __future__ import annotations

from enum import Enum, auto
from typing import Any, Protocol, TypeAlias

import numpy as np

from .._array import Array
from .._device import Device
from .._errors import DeviceMismatchError
from .._guests import Guest, guest_for, is_on_device, to_host
from .._host import host_spec
from .._layout import DType, HostArray, Shape, Spec, element_type
from .._tracing import Destination, Scalar, Trace, Traced
from .._tracing.results import leaves_of, map_leaves
from .._tracing.scalar import LARGEST_EXACT, concrete


class Role(Enum):
    #: Data: anything that numpy.asarray takes, or None.
    ARRAY = auto()
    #: An array to hold a result or a tuple of them, a type, or None.
    OUTPUT = auto()
    #: Arrays are data, also inside tuples, lists and dictionaries. A real number is a constant. All else is static.
    OPERAND = auto()
    #: Data if it is on a device, and otherwise static.
    WEIGHTS = auto()
    #: Each value has a plan of its own.
    STATIC = auto()


ARRAY, OUTPUT, OPERAND, WEIGHTS, STATIC = Role
_PLAIN = frozenset((type(None), str, type, type(Ellipsis)))


class Sliceable(Protocol):
    """NumPy's arrays, and such as HDF5's and Zarr's."""

    @property
    def shape(self) -> Shape: ...
    @property
    def dtype(self) -> DType: ...
    def __getitem__(self, key: Any, /) -> Any: ...
    def __setitem__(self, key: Any, value: Any, /) -> None: ...


Stored: TypeAlias = Array | Sliceable


def is_array(value: Any) -> bool:
    if isinstance(value, np.generic | type | Scalar | Destination):
        return False
    return all(hasattr(value, name) for name in ("shape", "dtype", "__getitem__")) or hasattr(value, "__dlpack__")


def spec_of_argument(array: Stored) -> Spec:
    if isinstance(array, Array):
        return array._spec
    if isinstance(array, np.ndarray):
        return host_spec(array)
    return Spec(element_type(array.dtype), tuple(map(int, array.shape)))


def spec_of_output(array: Stored) -> Spec:
    spec = spec_of_argument(array)
    return spec if isinstance(array, Array) else Spec(spec.dtype, spec.shape)


def frozen(value: Any) -> object:
    """A key that is equal only for values that a function cannot tell apart."""
    kind = type(value)
    if kind is int or kind is bool:
        return kind, value
    if kind in _PLAIN:
        return value
    if kind is float:
        return value.hex(), kind
    if isinstance(value, tuple | list):
        return kind, *map(frozen, value)
    if isinstance(value, Scalar):
        return frozen(value.read())
    if isinstance(value, slice):
        return kind, frozen((value.start, value.stop, value.step))
    if isinstance(value, dict):
        return kind, frozen(list(value.items()))
    if isinstance(value, np.generic | complex) or is_array(value):
        array = to_host(value)
        return kind, array.dtype, array.shape, frozen(array.tolist()) if array.dtype.hasobject else array.tobytes()
    return kind, value


def _is_number(value: Any) -> bool:
    if isinstance(value, int | np.integer):
        return not isinstance(value, bool) and abs(int(value)) <= LARGEST_EXACT
    return isinstance(value, float | np.float32)


def _holds_arrays(value: Any) -> bool:
    return isinstance(value, tuple | list | dict) and any(map(is_array, leaves_of(value)))


class Call:
    """The arrays and numbers of one call, in the order in which `describe` met them."""

    __slots__ = ("arrays", "device", "given_outputs", "guests", "numbers", "outputs")

    def __init__(self) -> None:
        self.arrays: list[Stored] = []
        self.outputs: list[Stored] = []
        self.given_outputs: list[Any] = []
        self.numbers: list[Any] = []
        self.guests: list[Guest] = []
        #: None if all arrays are on the host.
        self.device: Device | None = None

    def describe(self, role: Role, value: Any) -> object:
        """Notes an argument, and gives its part of the key."""
        if role is STATIC or value is None:
            return frozen(value)
        if role is OUTPUT:
            if _holds_arrays(value):
                return OUTPUT, *map(self._describe_output, value)
            return self._describe_output(value) if is_array(value) else frozen(value)
        if type(value) is not Array:
            if isinstance(value, Scalar):
                value = value.read()
            if role is OPERAND and _is_number(value):
                self.numbers.append(value)
                return OPERAND, type(value)
            if role is OPERAND and _holds_arrays(value):
                return OPERAND, frozen(map_leaves(lambda item: self.describe(_role_of_item(item), item), value))
            if not _is_data(role, value):
                return frozen(value)
        array = self._taken(value, False)
        self.arrays.append(array)
        return spec_of_argument(array)

    def _describe_output(self, value: Any) -> object:
        if not is_array(value):
            raise TypeError(f"an output must be an array, not {type(value).__name__}")
        if isinstance(value, np.ndarray) and not value.flags.writeable:
            raise ValueError("the output array is read-only")
        self.given_outputs.append(value)
        self.outputs.append(self._taken(value, True))
        spec = spec_of_output(self.outputs[-1])
        if spec.strides is not None and 0 in spec.strides:
            raise ValueError("the output array is broadcast, so its elements overlap")
        return OUTPUT, spec

    def _taken(self, value: Any, is_output: bool) -> Stored:
        if type(value) is Array:
            self._work_on(value.device)
            return value
        if isinstance(value, Traced):
            raise ValueError("a traced array is used outside the call of the fused function that made it")
        guest = None if type(value) is np.ndarray else guest_for(value)
        if guest is None:
            return value if is_array(value) else np.asarray(value)
        if guest.device is not None:
            self._work_on(guest.device)
        self.guests.append(guest)
        return guest.as_output() if is_output else guest.as_input()

    def _work_on(self, device: Device) -> None:
        if self.device is None:
            self.device = device
        elif self.device is not device:
            raise DeviceMismatchError(f"the arrays are on two devices, or on two queues: {self.device} and {device}")

    def export(self, array: Array | HostArray) -> Any:
        """A result, as the kind of array that the caller gave."""
        if self.guests:
            return self.guests[0].export(array)
        if self.device is not None:
            return array
        result = np.asarray(array)
        return result if result.shape else result[()]


def _role_of_item(item: Any) -> Role:
    return OPERAND if is_array(item) else STATIC


def _is_data(role: Role, value: Any) -> bool:
    return role is ARRAY or (is_array(value) if role is OPERAND else is_on_device(value))


def _static(value: Any) -> Any:
    return map_leaves(lambda item: to_host(item) if is_on_device(item) else concrete(item), value)


class StandIns:
    """What a function is traced on. It meets the arguments in the order in which `call` did."""

    def __init__(self, trace: Trace, call: Call) -> None:
        self._trace = trace
        self._arrays = enumerate(call.arrays)
        self._outputs = enumerate(call.outputs)

    def of(self, role: Role, name: str, value: Any) -> Any:
        if role is STATIC or value is None:
            return _static(value)
        if role is OUTPUT:
            if _holds_arrays(value):
                return tuple(self.of(role, name, item) for item in value)
            if not is_array(value):
                return value
            index, array = next(self._outputs)
            spec = spec_of_output(array)
            return Destination(self._trace, index, spec.shape, spec.dtype)
        value = value.read() if isinstance(value, Scalar) else value
        if role is OPERAND and _is_number(value):
            return self._trace.add_number(name, value)
        if role is OPERAND and _holds_arrays(value):
            return map_leaves(lambda item: self.of(_role_of_item(item), name, item), value)
        if not _is_data(role, value):
            return _static(value)
        index, array = next(self._arrays)
        return self._trace.add_input(index, spec_of_argument(array))


def trace_among(values: Any) -> Trace | None:
    for value in values:
        if isinstance(value, Traced | Destination):
            return value.trace
        if isinstance(value, tuple | list | dict) and (trace := trace_among(leaves_of(value))):
            return trace
    return None


def within(trace: Trace, role: Role, value: Any) -> Any:
    """An argument of a call that is made while another function is traced."""
    if role is STATIC or value is None:
        return _static(value)
    if role is OUTPUT:
        if is_array(value) or _holds_arrays(value):
            raise TypeError("inside a fused function an output can be a type, but not an array; return the result")
        return value
    if role is OPERAND and _holds_arrays(value):
        return map_leaves(lambda item: within(trace, OPERAND, item), value)
    if _is_data(role, value):
        return trace.capture(concrete(value) if guest_for(value) is None else to_host(value))
    return value if role is OPERAND else concrete(value)
