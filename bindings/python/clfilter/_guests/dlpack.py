"""Arrays that DLPack describes, such as CuPy's, PyTorch's and JAX's."""

import ctypes
import sys
import warnings
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from .. import _core
from .._array import Array
from .._device import Device
from .._layout import DType, HostArray, Spec, check_axis_count, dense_strides, element_type, spec_of
from .._operators import Operators, implements
from .cuda_bridge import Bridge, Loan, bridge_from, bridge_to
from .cuda_driver import LEGACY_STREAM
from .guest import Assigned, Guest

_CPU, _CUDA, _CUDA_HOST, _CUDA_MANAGED = 1, 2, 3, 13
_TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
#: A shared block takes 2 MiB or more and a file descriptor, so a smaller result moves to its library's own memory.
_LEAST_LENT_BYTES = 64 << 20
_has_warned = False


def is_foreign(value: Any) -> bool:
    return hasattr(type(value), "__dlpack_device__") and not isinstance(value, np.ndarray | Operators)


def is_on_host(value: Any) -> bool:
    return value.__dlpack_device__()[0] in (_CPU, _CUDA_HOST)


def guest_for(value: Any) -> Guest:
    kind, ordinal = value.__dlpack_device__()
    bridge = bridge_from(ordinal) if kind in (_CUDA, _CUDA_MANAGED) else None
    return HostGuest(value) if bridge is None else CudaGuest(value, bridge)


def _library_of(value: Any) -> Any:
    """The module that makes arrays of this kind, or else NumPy."""
    if hasattr(value, "__array_namespace__"):
        return value.__array_namespace__()
    modules = (sys.modules.get(kind.__module__.partition(".")[0]) for kind in type(value).__mro__)
    return next((module for module in modules if hasattr(module, "from_dlpack")), np)


def _dtype_of(code: int, bits: int) -> DType:
    for kind, known in _TYPE_CODES.items():
        if code == known and bits % 8 == 0:
            return element_type(f"{kind}{bits // 8}")
    raise NotImplementedError(f"devices have no type with DLPack's code {code} and {bits} bits, such as bfloat16")


def _described(capsule: object) -> tuple[int, Spec]:
    address, _, dtype, shape, strides = _core.read_tensor(capsule)
    check_axis_count(tuple(shape))
    element = _dtype_of(*dtype)
    # CuPy divides a negative stride in bytes as if it had no sign.
    steps = [ctypes.c_int64(stride * element.itemsize).value // element.itemsize for stride in strides]
    return address, spec_of(element, tuple(shape), steps or dense_strides(tuple(shape)))


def _warn_of_host() -> None:
    global _has_warned
    if not _has_warned:
        _has_warned = True
        text = "clfilter cannot share memory with this array's device, so its data goes through the host"
        warnings.warn(text, RuntimeWarning, stacklevel=2)


class _DLPackGuest(Guest):
    def as_output(self) -> Assigned:
        _, spec = _described(self.given.__dlpack__())
        return Assigned(self, spec.shape, spec.dtype)


class HostGuest(_DLPackGuest):
    """An array of the host, or one that must go through it."""

    def as_input(self) -> HostArray:
        if is_on_host(self.given):
            return np.from_dlpack(self.given)
        _warn_of_host()
        return np.from_dlpack(self.given, device="cpu")

    def export(self, array: Array | HostArray) -> Any:
        library, result = _library_of(self.given), np.asarray(array)
        if library is np or is_on_host(self.given):
            return library.from_dlpack(result)
        _warn_of_host()
        if library.__name__ != "cupy":
            return library.asarray(result, device=self.given.device)
        with self.given.device:
            return library.asarray(result)


class _LentArray:
    """A result in shared memory. Its work is complete, so it needs no ordering with any stream."""

    def __init__(self, array: Array, loan: Loan, ordinal: int) -> None:
        self._loan = loan
        self._device = _CUDA, ordinal
        self._address = loan.block.address + array._place[1]
        self._spec = array._spec

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device

    def __dlpack__(self, **_wishes: Any) -> object:
        dtype = _TYPE_CODES[self._spec.dtype.kind], 8 * self._spec.dtype.itemsize
        return _core.lend_tensor((self._address, self._device, dtype, self._spec.shape, self._spec.steps), self._loan)


class CudaGuest(_DLPackGuest):
    device: Device

    def __init__(self, given: Any, bridge: Bridge) -> None:
        super().__init__(given)
        self.device = bridge.device
        self._bridge = bridge
        self._loans: list[Loan] = []

    def _borrowed(self, spec: Spec, source: int | None) -> Array:
        offset, size = spec.span()
        loan = self._bridge.lend(size)
        self._loans.append(loan)
        if source is not None and size:
            self._bridge.context.copy(loan.block.address, source - offset, size)
        self._bridge.set_acquired(loan.block, True)
        return Array(self.device, spec, (loan.block.memory, offset))

    def as_input(self) -> Array:
        # The array's library makes that stream wait for its own current one.
        capsule = self.given.__dlpack__(stream=LEGACY_STREAM)
        address, spec = _described(capsule)
        return self._borrowed(spec, address)

    def allocate(self, device: Device, spec: Spec) -> Array:
        return self._borrowed(spec, None)

    def _release(self, loans: Sequence[Loan]) -> None:
        for loan in loans:
            self._bridge.set_acquired(loan.block, False)
        self.device.finish()

    def finish(self) -> None:
        self._release(self._loans)

    def lent(self, array: Array | HostArray) -> _LentArray:
        memory = array._place[0] if isinstance(array, Array) else None
        loan = next((loan for loan in self._loans if loan.block.memory is memory), None)
        if loan is None or not isinstance(array, Array):
            copy = self.allocate(self.device, Spec(array.dtype, array.shape))
            copy[...] = array
            array, loan = copy, self._loans[-1]
        if loan.block.is_acquired:
            self._release([loan])
        return _LentArray(array, loan, self._bridge.ordinal)

    def export(self, array: Array | HostArray) -> Any:
        library = _library_of(self.given)
        if library is np:
            return np.asarray(array)
        lent = library.from_dlpack(self.lent(array))
        return lent if array.nbytes >= _LEAST_LENT_BYTES else deepcopy(lent)


@implements("__dlpack_device__")
def _device_of_copy(array: Array) -> tuple[int, int]:
    bridge = bridge_to(array.device)
    return (_CPU, 0) if bridge is None else (_CUDA, bridge.ordinal)


@implements("__dlpack__")
def _copy_as_capsule(array: Array, max_version: Any, dl_device: tuple[int, int] | None, copy: bool | None) -> object:
    if copy is False:
        raise BufferError("another library can only get a copy of a clfilter.Array")
    bridge = None if dl_device == (_CPU, 0) else bridge_to(array.device)
    if bridge is None:
        return np.asarray(array).__dlpack__(max_version=max_version, dl_device=dl_device)
    if dl_device not in (None, (_CUDA, bridge.ordinal)):
        raise BufferError(f"the array cannot be brought to DLPack's device {dl_device}")
    return CudaGuest(array, bridge).lent(array).__dlpack__()
