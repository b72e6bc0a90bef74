"""Putting data on a device."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._array import Array, upload
from ._device import default_device, device_named
from ._guests import guest_for, pyopencl
from ._tracing import Traced


def asarray(data: Any, dtype: DTypeLike | None = None, *, device: Any = None) -> Array:
    """Puts an array on a device: by default the one where it is, or else the default one.

    `device` is a queue of PyOpenCL's, or what `set_default_device` takes. An `Array` or one of PyOpenCL's that is there
    already is not copied. `numpy.asarray` brings it back.
    """
    find = pyopencl.device_for if pyopencl.is_queue(device) else device_named
    target = None if device is None else find(device)
    guest = guest_for(data)
    array = data if guest is None else guest.as_input()
    if not (isinstance(array, Traced) or (isinstance(array, Array) and target in (None, array.device))):
        return upload(target or default_device(), np.asarray(array, dtype))
    # Memory that is shared with CUDA is only borrowed.
    is_borrowed = guest is not None and not pyopencl.is_array(data)
    result: Array = array.astype(array.dtype if dtype is None else dtype, copy=is_borrowed)
    if guest is not None:
        guest.finish()
    return result
