"""Arrays on the device, and NumPy's arrays in every layout."""

import pickle

import clfilter
import numpy as np
import pytest
import scipy.ndimage
from clfilter import ndimage
from support import assert_same, random_array, thorough


def layouts(a):
    """The same values, as they may lie in memory."""
    unaligned = np.ndarray(a.shape, a.dtype, np.zeros(a.nbytes + 1, np.uint8), 1)
    unaligned[...] = a
    field = np.zeros(a.shape, [("flag", "u1"), ("value", a.dtype)])["value"]
    field[...] = a
    frozen = a.copy()
    frozen.flags.writeable = False
    return {
        "upside down": a[::-1].copy()[::-1],
        "cropped": np.pad(a, 1)[1:-1, 1:-1],
        "sparse": a.repeat(5, 1)[:, ::5],
        "swapped bytes": a.astype(a.dtype.newbyteorder()),
        "unaligned": unaligned,
        "field of a record": field,
        "read-only": frozen,
        "Fortran": np.asfortranarray(a),
        "list": a.tolist() if a.dtype == float else a,
    }


def test_every_layout_is_read_right(rng):
    a = random_array(rng, (30, 41))
    for given in (*layouts(a).values(), np.broadcast_to(a[0], a.shape)):
        expected = scipy.ndimage.gaussian_filter(np.array(given, np.float32), 2)
        assert_same(ndimage.gaussian_filter(given, 2), expected)
        assert_same(ndimage.gaussian_filter(clfilter.asarray(given), 2), expected)


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i8", "f2", "c16"])
@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (2, 3, 4, 5, 6)])
def test_an_array_comes_back_as_it_went(rng, dtype, shape):
    a = np.asarray(random_array(rng, 720, dtype)[: np.prod(shape, dtype=int)].reshape(shape))
    on_device = clfilter.asarray(a)
    assert (on_device.shape, on_device.dtype, on_device.nbytes) == (a.shape, a.dtype, a.nbytes)
    assert np.asarray(on_device).tobytes() == a.tobytes()


def test_an_array_pickles(rng):
    a = random_array(rng, (3, 4))
    loaded = pickle.loads(pickle.dumps(clfilter.asarray(a, device=clfilter.devices().index(clfilter.default_device()))))
    assert isinstance(loaded, clfilter.Array)
    assert_same(loaded, a)


def test_arrays_that_devices_cannot_hold_are_refused():
    with pytest.raises(NotImplementedError, match="at most 5 axes"):
        clfilter.asarray(np.zeros((1,) * 6))
    with pytest.raises(TypeError, match="numbers and bool"):
        ndimage.gaussian_filter(np.array(["text"]), 1)
    with pytest.raises(NotImplementedError, match="devices have no"):
        clfilter.asarray(np.zeros(2, np.longdouble))


def test_slices_are_views(rng):
    a = random_array(rng, (6, 20))
    on_device = clfilter.asarray(a)
    for key in (np.s_[1:5], np.s_[::-2, 3:], np.s_[-1, None], np.s_[4:2], np.s_[..., 7:9]):
        assert_same(on_device[key], a[key])
    assert float(on_device[2, -3]) == a[2, -3]
    view = on_device.reshape(3, 40)[1:]
    view += view[::-1]
    a.reshape(3, 40)[1:] += a.reshape(3, 40)[1:][::-1]
    assert_same(on_device, a)
    with pytest.raises(IndexError, match="out of bounds"):
        on_device[6]


@pytest.mark.thorough
def test_assignment(rng):
    a = random_array(rng, (4, 5, 6))
    on_device = clfilter.asarray(a)
    for array in (a, on_device):
        array[1:, 2] = 7
        array[0] = np.arange(6)
        array[:-1] = array[1:]
        array[array < 0] = -1
        array.T[::2] *= 2
    assert_same(on_device, a)
    assert_same(on_device[on_device > 0], a[a > 0])


@pytest.mark.parametrize("place", [np.array, clfilter.asarray])
def test_output_arrays(rng, place):
    a = random_array(rng, (30, 41))
    expected = scipy.ndimage.gaussian_filter(a, 2)
    given, output = place(a), place(np.zeros((32, 41), np.float32))
    inner = output[1:-1]
    assert ndimage.gaussian_filter(given, 2, output=inner) is inner
    assert_same(output, np.pad(expected, [(1, 1), (0, 0)]))
    ndimage.gaussian_filter(given, 2, output=given)
    assert_same(given, expected)
    with pytest.raises(RuntimeError, match="the output has the shape"):
        ndimage.gaussian_filter(given, 2, output=output)


@pytest.mark.parametrize(
    ("shape", "axes"),
    [((20, 30, 3), (1, 0)), ((), None), ((4, 0), None)]
    + [thorough((4, 5, 6, 7, 8), axes) for axes in (None, (2, 3, 4), (0, 4), (0, 1, 2), 1)]
    + [thorough((5, 6, 7, 8), (3, 0, 1))],
)
def test_a_filter_finds_its_axes(rng, shape, axes):
    a = random_array(rng, shape)
    sigma = 1 + np.arange(a.ndim if axes is None else np.size(axes)) / 8
    fused = clfilter.fuse(lambda a: ndimage.gaussian_filter(a * 2, sigma, axes=axes) - a)
    assert_same(fused(a), scipy.ndimage.gaussian_filter(a * 2, sigma, axes=axes) - a)
