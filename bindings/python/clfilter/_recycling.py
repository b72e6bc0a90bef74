"""Large results of the host take the memory of earlier ones that are gone.

The system clears each fresh page at its first use, which takes longer than a GPU's transfer or a simple filter. The
memory is ordinary and not pinned, so a forked child keeps its own copy of every result.
"""

import math
import weakref

import numpy as np

from ._host import PAGE, address_of
from ._layout import DType, HostArray, Shape

#: The C library reuses smaller blocks by itself.
_LEAST_BYTES = 16 << 20
_MOST_KEPT_BYTES = 1 << 30


class _Lease:
    """The base of a result and of all its views, so the block is in use for just as long as this lives."""

    def __init__(self, block: HostArray, shape: Shape, dtype: DType) -> None:
        self._block = block
        start = address_of(block) + -address_of(block) % PAGE
        self.__array_interface__ = {"version": 3, "shape": shape, "typestr": dtype.str, "data": (start, False)}


#: The latest blocks, in use or not, and the oldest first. Whoever pops one has it, so threads need no lock.
_blocks: dict[object, tuple[HostArray, weakref.ref[_Lease]]] = {}


def _idle_block(size: int) -> HostArray | None:
    for key, (block, lease) in _blocks.copy().items():
        if block.size == size and lease() is None and _blocks.pop(key, None) is not None:
            return block
    return None


def _keep(block: HostArray, lease: _Lease) -> None:
    _blocks[object()] = block, weakref.ref(lease)
    kept = 0
    for key, (each, _) in reversed(_blocks.copy().items()):
        if (kept := kept + each.size) > _MOST_KEPT_BYTES:
            _blocks.pop(key, None)


def forget_blocks() -> None:
    _blocks.clear()


def empty_on_pages(shape: Shape, dtype: DType) -> HostArray:
    """An array in C order that begins at a page."""
    size = math.prod(shape) * dtype.itemsize + PAGE
    if not _LEAST_BYTES <= size <= _MOST_KEPT_BYTES:
        memory = np.empty(size, np.uint8)
        return np.ndarray(shape, dtype, memory, -address_of(memory) % PAGE)
    block = _idle_block(size)
    block = np.empty(size, np.uint8) if block is None else block
    lease = _Lease(block, shape, dtype)
    _keep(block, lease)
    return np.asarray(lease)


def empty_result(shape: Shape, dtype: DType) -> HostArray:
    """A small one owns its data."""
    return (np.empty if math.prod(shape) * dtype.itemsize < _LEAST_BYTES else empty_on_pages)(shape, dtype)
