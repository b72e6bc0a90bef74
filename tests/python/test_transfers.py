"""Transfers through pinned buffers, and the host's memory that large results share over time."""

import os
import weakref
from concurrent.futures import ThreadPoolExecutor

import clfilter
import numpy as np
import pytest

LARGE = 17 << 20


@pytest.fixture(scope="module")
def staged():
    """Staging is a GPU's way, which this device is made to take."""
    device = clfilter.Device(clfilter.default_device()._handle)
    device._in_host_memory = False
    return device


def filled(value, device=None):
    return np.asarray(clfilter.asarray(np.full(LARGE, value, np.uint8), device=device))


def test_staged_transfers_move_every_byte(rng, staged):
    for size in (1 << 18, (5 << 20) + 3, (70 << 20) + 21):
        a = np.frombuffer(rng.bytes(size + 1), np.uint8)[1:]
        assert np.array_equal(np.asarray(clfilter.asarray(a, device=staged)[1:]), a[1:])
    with pytest.raises(clfilter.DeviceMismatchError):
        clfilter.asarray(a[:3], device=staged) + clfilter.asarray(a[:3])


def test_threads_keep_their_transfers_and_results_apart(staged):
    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(lambda value: (filled(value, staged) == value).all(), range(16)))


@pytest.mark.parametrize("hold", [lambda a: a, lambda a: a[5:][::2], memoryview, lambda a: a.view(np.recarray)])
def test_a_result_keeps_its_memory_while_anything_holds_it(hold):
    held = hold(filled(1))
    later = [filled(2), filled(3)]
    assert (np.asarray(held) == 1).all() and not any(np.shares_memory(held, each) for each in later)


def test_a_result_takes_the_memory_of_one_that_is_gone_until_that_is_freed():
    clfilter.default_device().free_idle_memory()
    block = weakref.ref(filled(1).base._block)
    result = filled(2)
    assert np.shares_memory(result, block()) and result.flags.writeable and result.flags.c_contiguous
    del result
    clfilter.default_device().free_idle_memory()
    assert block() is None


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_keeps_its_results(staged):
    result, (waits, wakes) = filled(1, staged), os.pipe()
    if (child := os.fork()) == 0:
        os.close(wakes)
        os.read(waits, 1)
        os._exit(int(result.max()))
    del result
    later = filled(2, staged)
    os.close(waits)
    os.close(wakes)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1 and later.min() == 2
