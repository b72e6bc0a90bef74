"""Devices, and the choice of the default one."""

from __future__ import annotations

import atexit
import os
import threading
import weakref
from collections.abc import Callable

from . import _core
from ._drivers import find_devices
from ._errors import NoDeviceError
from ._recycling import forget_blocks

_lock = threading.RLock()
_devices: list[Device] = []
_default: Device | None = None
_in_use: weakref.WeakSet[Device] = weakref.WeakSet()


class Device:
    """An OpenCL device with the queue that does its work in order. `devices` lists them.

    `kind` is "gpu", "cpu" or "accelerator", and `memory` is in bytes.
    """

    def __init__(self, handle: int, queue: int | None = None) -> None:
        self._handle = handle
        self._facts = _core.describe_device(handle)
        self.name = self._facts["name"]
        self.platform = self._facts["platform"]
        self.kind = self._facts["kind"]
        self.memory = self._facts["memory"]
        self._in_host_memory = self.kind == "cpu"
        self._made = None if queue is None else _core.Queue.adopt(queue, not self._in_host_memory)
        #: Not empty while interrupted work may go on. It holds the arrays of the host that the work uses.
        self._abandoned: list[object] = []
        self._other_pools: list[Callable[[], None]] = []

    @property
    def _queue(self) -> _core.Queue:
        if self._made is None:
            _core.refuse_forked_child()
            with _lock:
                self._made = self._made or _core.Queue.create(self._handle, not self._in_host_memory)
                _in_use.add(self)
        return self._made

    def finish(self) -> None:
        """Waits for all the work that the device has been given."""
        earlier = self._abandoned.copy()
        try:
            self._queue.finish()
        except KeyboardInterrupt:
            self._abandoned.append(object())
            raise
        if earlier:
            self._abandoned = [each for each in self._abandoned if not any(each is done for done in earlier)]

    def free_idle_memory(self) -> None:
        """Gives back the memory of freed arrays, on the host too, which is otherwise kept for later results."""
        self._queue.free_idle_memory()
        forget_blocks()
        for free in self._other_pools:
            free()

    def __repr__(self) -> str:
        return f"<clfilter.Device {self.name!r} of {self.platform!r}>"


def devices() -> list[Device]:
    """All devices of all drivers. With none, `NoDeviceError` says what to install."""
    _core.refuse_forked_child()
    with _lock:
        if not _devices:
            _devices.extend(map(Device, find_devices()))
        return _devices.copy()


def _best_of(candidates: list[Device]) -> Device:
    candidates = [each for each in candidates if each.kind == "gpu"] or candidates
    if len(candidates) == 1:
        return candidates[0]
    for handle in _core.rank_devices([each._handle for each in candidates]):
        return next(each for each in candidates if each._handle == handle)
    raise NoDeviceError(f"none of these devices works: {candidates}")


def device_named(choice: Device | int | str) -> Device:
    if isinstance(choice, Device):
        return choice
    if not isinstance(choice, int | str):
        raise TypeError(f"a device is given by a clfilter.Device, an index or a name, not by {type(choice).__name__}")
    known, wish = devices(), str(choice)
    if wish.isdecimal():
        matches = known[int(wish) :][:1]
    elif wish in ("gpu", "cpu"):
        matches = [each for each in known if each.kind == wish]
    else:
        matches = [each for each in known if wish.lower() in f"{each.name}\n{each.platform}".lower()]
    if not matches:
        raise NoDeviceError(f"no device matches {wish!r}; there are {known}")
    return _best_of(matches)


def default_device() -> Device:
    """The device that works on NumPy's arrays: the one that CLFILTER_DEVICE names, or else the fastest GPU, or CPU."""
    if _default is None:
        set_default_device(os.environ.get("CLFILTER_DEVICE", ""))
    assert _default is not None
    return _default


def set_default_device(device: Device | int | str) -> None:
    """Takes a device, its index in `devices()`, "gpu", "cpu", or part of its name or its platform's."""
    global _default
    _default = device_named(device)


@atexit.register
def _finish_all() -> None:
    """A driver that still compiles or computes crashes when the process ends under it."""
    if _core.is_forked_child():
        return
    for device in _in_use:
        if device._abandoned:
            _core.keep_for_ever(device._abandoned)
        else:
            device.finish()
