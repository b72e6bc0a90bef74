"""NumPy's arrays as bytes that a device can read and write."""

import numpy as np

from ._layout import HostArray, Spec, element_type, spec_of

#: A buffer over the host's memory begins at such an address, so that no driver copies it.
PAGE = 4096


def address_of(array: HostArray) -> int:
    return int(array.__array_interface__["data"][0])


def spec_in_place(array: HostArray) -> Spec | None:
    """None if the library cannot read the array where it lies, or if over half of the bytes there are gaps."""
    dtype = element_type(array.dtype)
    if not (array.dtype.isnative and array.flags.aligned):
        return None
    if array.flags.c_contiguous:
        return Spec(dtype, array.shape)
    if any(stride % array.itemsize for stride in array.strides):
        return None
    spec = spec_of(dtype, array.shape, [stride // array.itemsize for stride in array.strides])
    return spec if 0 not in spec.steps and spec.span()[1] <= 2 * array.nbytes else None


def host_spec(array: HostArray) -> Spec:
    """That of `readable(array)`."""
    return spec_in_place(array) or Spec(element_type(array.dtype), array.shape)


def readable(array: HostArray) -> HostArray:
    """The array itself, or a copy in C order."""
    return array if spec_in_place(array) else np.array(array, element_type(array.dtype), order="C")
