"""Runs a program on whole arrays."""

import numpy as np

from .. import _core
from .._array import Array, allocate, download, upload
from .._errors import BUFFER_OVERLAP, ArgumentError
from .._guests.guest import Assigned
from .._host import PAGE, address_of, host_spec, readable
from .._layout import HostArray
from .._recycling import empty_on_pages
from .arguments import Call, Stored
from .program import Program, Results


def _whole(array: Stored) -> HostArray:
    """What another library gives may lie in any order, but its spec says C's."""
    if isinstance(array, np.ndarray):
        return np.asarray(array)
    loaded = np.asarray(array[(slice(None),) * len(array.shape)])
    if loaded.shape != tuple(array.shape):
        raise ValueError(f"an input of the shape {array.shape} gave the shape {loaded.shape}")
    return loaded.astype(array.dtype, order="C", casting="equiv", copy=False)


def _enqueue(
    program: Program, call: Call, inputs: list[tuple[_core.Memory, int]], outputs: list[tuple[_core.Memory, int]]
) -> None:
    if not program.has_work:
        return
    queue = program.device._queue
    if not program.is_baked:
        program.plan.bake([queue.handle])
        program.is_baked = True
    program.plan.run(queue, inputs, outputs, program.constants(call))


def run_on_device(program: Program, call: Call) -> Results:
    """Waits only to upload what is on the host."""
    device = program.device
    inputs = []
    for each in program.inputs:
        source = each.source
        array = call.arrays[source] if isinstance(source, int) else program.uploads.get(each.value, source)
        if type(array) is not Array:
            array = upload(device, _whole(array))
            if not isinstance(source, int):
                program.uploads[each.value] = array
        inputs.append(array._place)
    make = call.guests[0].allocate if call.guests else allocate
    direct = {}
    for destination, slot in program.destinations:
        if type(given := call.outputs[destination]) is Array:
            direct[slot] = given
    while True:
        results, places = [], []
        for slot, output in enumerate(program.outputs):
            results.append(direct[slot] if slot in direct else make(device, output.spec))
            if not output.is_empty:
                places.append(results[slot]._place)
        try:
            _enqueue(program, call, inputs, places)
            return results
        except ArgumentError as error:
            if error.status != BUFFER_OVERLAP or not direct:
                raise
            direct = {}


def run_in_host_memory(program: Program, call: Call) -> Results:
    """For a device that works in the host's memory, so that nothing is copied."""
    device = program.device
    queue = device._queue
    held: list[object] = []
    inputs = []
    for each in program.inputs:
        source = call.arrays[each.source] if isinstance(each.source, int) else each.source
        if isinstance(source, Array):
            inputs.append(source._place)
            continue
        array = readable(_whole(source))
        held.append(array)
        offset, size = host_spec(array).span()
        lowest = address_of(array) - offset
        margin = lowest % PAGE
        inputs.append((queue.wrap_host_memory(lowest - margin, margin + size, False), margin + offset))
    results = [empty_on_pages(output.spec.shape, output.spec.dtype) for output in program.outputs]
    written = [(queue.wrap_host_memory(address_of(each), each.nbytes, True), each) for each in results if each.size]
    try:
        _enqueue(program, call, inputs, [(memory, 0) for memory, _ in written])
        for memory, array in written:
            queue.update_host_memory(memory, array.nbytes)
        device.finish()
    except BaseException:
        device._abandoned.append((held, results))
        raise
    return results


def store(given: Stored, made: Array | HostArray) -> None:
    """Brings a result to the array that the caller gave for it, unless it was computed there."""
    if made is given or 0 in made.shape:
        return
    if isinstance(given, Array | Assigned):
        given[...] = made
    elif (
        isinstance(made, Array) and isinstance(given, np.ndarray) and given.flags.c_contiguous and given.dtype.isnative
    ):
        download(made, given)
    else:
        given[(slice(None),) * made.ndim] = np.asarray(made)
