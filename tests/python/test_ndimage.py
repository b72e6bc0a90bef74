"""clfilter.ndimage against SciPy. `./run scipy` has SciPy's own tests."""

import inspect

import clfilter
import numpy as np
import pytest
import scipy.ndimage
from clfilter import ndimage
from support import assert_same, random_array, thorough

RNG = np.random.default_rng(3)
IMAGE = random_array(RNG, (13, 17))
VOLUME = random_array(RNG, (6, 9, 11))
WAVES = random_array(RNG, (13, 17), np.complex64)
BYTES = RNG.integers(0, 256, (13, 17), np.uint8)
MASK = RNG.random((13, 17)) < 0.6
SEEDS = RNG.random((13, 17)) < 0.05
LABELS = RNG.integers(0, 5, (13, 17), np.int32)
WEIGHTS = RNG.random((3, 4))
FOOTPRINT = np.array([[1, 0, 1, 1], [0, 1, 1, 0], [1, 1, 0, 0]])
TURN = np.array([[0.9, 0.31], [-0.27, 1.13]])
TAPS = RNG.random(FOOTPRINT.sum(), np.float32)


def fill_with_differences(padded, line):
    line[:] = padded[3:] - padded[:-3]
    line[...] *= padded[1:-2]


def case(name, *arguments, **keywords):
    return pytest.param(name, arguments, keywords, id=name)


def more(name, *arguments, **keywords):
    return pytest.param(name, arguments, keywords, id=name, marks=pytest.mark.thorough)


CASES = [
    case("gaussian_filter", VOLUME, (1, 2), order=(0, 1), axes=(2, 0), mode=("wrap", "mirror")),
    more("gaussian_filter", IMAGE, 1.2, order=1, mode="constant", cval=2),
    more("gaussian_filter", random_array(RNG, (3, 4, 5, 6)), 0.8),
    more("gaussian_filter1d", WAVES, 1.5, axis=0, mode="constant", cval=1 + 2j),
    more("uniform_filter", IMAGE, (4, 3), origin=(-1, 1)),
    case("convolve", IMAGE, WEIGHTS, origin=(1, -1), mode="constant", cval=0.5),
    more("correlate", WAVES, WEIGHTS + 1j * WEIGHTS[::-1]),
    more("correlate", VOLUME, WEIGHTS, axes=(2, 0), origin=(1, -1)),
    more("convolve1d", IMAGE, [1, 2, 3, 5], axis=0, origin=1),
    more("sobel", VOLUME, 1, mode="constant", cval=3),
    more("prewitt", IMAGE, mode=("wrap", "nearest")),
    more("laplace", VOLUME, axes=(0, 2), mode=("constant", "mirror"), cval=1),
    more("gaussian_laplace", IMAGE, 1.3, truncate=3),
    more("gaussian_gradient_magnitude", IMAGE, (1, 2), mode=("wrap", "nearest")),
    case("median_filter", BYTES, footprint=FOOTPRINT, origin=(0, 1)),
    more("percentile_filter", IMAGE, -30, size=(2, 3)),
    more("rank_filter", BYTES.astype(np.int64) << 45, -2, size=3),
    more("minimum_filter", BYTES, 3, mode="constant", cval=-1.5, output=np.float32),
    more("maximum_filter1d", IMAGE, 4, axis=0, origin=-1),
    more("grey_dilation", IMAGE, footprint=FOOTPRINT, structure=WEIGHTS, origin=(1, 0)),
    more("grey_opening", BYTES, size=(2, 4)),
    more("white_tophat", IMAGE, footprint=FOOTPRINT),
    more("black_tophat", MASK, size=3),
    more("morphological_laplace", IMAGE, size=3),
    case("binary_erosion", MASK, FOOTPRINT, border_value=1, origin=(0, -1)),
    more("binary_dilation", SEEDS, FOOTPRINT, iterations=3, mask=MASK, origin=(1, 0)),
    more("binary_dilation", np.eye(1, 90, dtype=bool), [[1, 1, 1]], iterations=0),
    more("binary_closing", MASK, iterations=2),
    more("binary_hit_or_miss", MASK, [[1, 1], [0, 1]]),
    more("binary_propagation", SEEDS, mask=MASK, border_value=1),
    more("binary_fill_holes", MASK),
    more("binary_fill_holes", MASK, np.ones((2, 2))),
    case("shift", IMAGE, (1.3, -2.6), order=1, mode="grid-wrap"),
    more("shift", BYTES, (0, 0.5), order=1),
    more("affine_transform", IMAGE, TURN, (1.1, -0.7), (9, 20), mode="mirror"),
    more("affine_transform", IMAGE, TURN[:, :1], (0.3, 9.1), (12,), order=1),
    more("map_coordinates", IMAGE, 12 * RNG.random((2, 3, 4, 5)), order=2, mode="nearest"),
    more("geometric_transform", IMAGE, lambda at: (0.9 * at[0] + 0.3, at[1] / 2), order=1),
    more("rotate", VOLUME, 25, axes=(2, 0), order=1),
    more("zoom", IMAGE, (1.5, 0.7), mode="grid-constant", grid_mode=True),
    more("spline_filter", IMAGE, 4, np.float32),
    more("fourier_gaussian", WAVES, (1, 2), n=32),
    more("fourier_uniform", IMAGE, 3),
    more("fourier_ellipsoid", IMAGE.astype(float), (30, 9)),
    more("fourier_ellipsoid", VOLUME.astype(float), 2.5),
    case("fourier_shift", WAVES, (0.4, -3)),
    more("label", MASK, np.ones((3, 3))),
    more("distance_transform_edt", ~SEEDS, (1.5, 1), return_indices=True),
    more("distance_transform_edt", np.quantile(VOLUME, 0.98) > VOLUME, return_indices=True),
    more("distance_transform_cdt", ~SEEDS),
    more("distance_transform_cdt", np.ones((3, 4), bool), [[0, 1, 0], [1, 0, 1], [0, 1, 0]]),
    more("distance_transform_bf", ~SEEDS, sampling=(2, 1), return_indices=True),
    more("distance_transform_bf", ~SEEDS, "cityblock", return_indices=True),
    case("mean", IMAGE, LABELS, [3, 0, 1]),
    more("sum_labels", BYTES, LABELS),
    more("sum_labels", IMAGE, 10**12 * (LABELS - 2).astype(np.int64), [-(10**12), 7, 2 * 10**12]),
    more("variance", IMAGE, LABELS, 2),
    more("minimum", BYTES + np.int64(2**60) * (BYTES % 3 - np.int64(1)), LABELS, [1, 9, 4]),
    more("extrema", IMAGE, LABELS, range(1, 5)),
    more("center_of_mass", BYTES, LABELS, [1, 2]),
    more("median", IMAGE, LABELS, [4, 1, 2]),
    more("histogram", IMAGE, -1, 2, 5, LABELS, 3),
    more("histogram", np.arange(11, dtype=np.float32) / 10, 0, 1, 10),
    more("histogram", BYTES, 10.5, 200, 7, LABELS),
    case("generic_filter", IMAGE, lambda w: w[0] - w.max() * (w @ TAPS), footprint=FOOTPRINT, origin=(1, 0)),
    more("generic_filter", VOLUME, np.median, (3, 2), mode="constant", cval=0.5, axes=(2, 0), origin=(0, 1)),
    more("generic_filter", BYTES, lambda w, q: np.ptp(np.percentile(w, q)), 3, None, "f4", extra_arguments=([25, 75],)),
    more("generic_filter", IMAGE, lambda w: np.where(w > w.mean(), w, 0).reshape(3, 3).T.sum(0)[1], 3, mode="wrap"),
    more("generic_filter1d", VOLUME, fill_with_differences, 4, 1, mode="mirror", origin=1),
    more("vectorized_filter", VOLUME, np.std, size=(3, 2), axes=(2, 0), origin=(1, 0), mode="nearest"),
    more("vectorized_filter", BYTES, np.sum, footprint=FOOTPRINT, mode="valid"),
    case("generate_binary_structure", 3, 2),
    case("iterate_structure", FOOTPRINT[:, :3], 3, origin=1),
]


def in_single(found, expected):
    """SciPy gives the statistics of single precision in double."""
    if isinstance(expected, np.ndarray | np.generic) and expected.dtype == found.dtype == np.float64:
        return found.astype(np.float32), expected.astype(np.float32)
    return found, expected


@pytest.mark.parametrize(("name", "arguments", "keywords"), CASES)
def test_agrees_with_scipy(name, arguments, keywords):
    found, expected = (getattr(module, name)(*arguments, **keywords) for module in (ndimage, scipy.ndimage))
    assert_same(*(in_single(found, expected) if arguments[0] is IMAGE else (found, expected)))


def test_signatures_are_scipys():
    assert set(ndimage.__all__) == set(scipy.ndimage.__all__)
    for name in ndimage.__all__:
        ours, theirs = (inspect.signature(getattr(module, name)).parameters for module in (ndimage, scipy.ndimage))
        if "args" not in ours:
            assert [(each.name, each.kind, each.default) for each in ours.values()] == [
                (each.name, each.kind, each.default) for each in theirs.values()
            ], name


def test_an_output_array_is_filled_and_returned():
    output = np.empty_like(IMAGE)
    assert ndimage.convolve(IMAGE, WEIGHTS, output, "constant", 0.5, (1, -1)) is output
    assert_same(output, scipy.ndimage.convolve(IMAGE, WEIGHTS, None, "constant", 0.5, (1, -1)))


@pytest.mark.parametrize("side", [thorough(20), thorough(400)])
def test_finds_objects_beyond_the_first_capacity(side):
    labels = np.arange(side * side, dtype=np.int32).reshape(side, side) * (RNG.random((side, side)) < 0.9)
    assert ndimage.find_objects(labels) == scipy.ndimage.find_objects(labels)


@pytest.mark.thorough
@pytest.mark.parametrize(("shape", "ignored"), [((300, 301), None), ((5, 6, 7), 127), ((4,), 0), ((0, 3), None)])
def test_value_indices(shape, ignored):
    values = RNG.integers(-128, 128, shape, np.int8) | np.int8(15)
    expected = scipy.ndimage.value_indices(values, ignore_value=ignored)
    for given in (values, clfilter.asarray(values)):
        found = ndimage.value_indices(given, ignore_value=ignored)
        assert list(found) == list(expected)
        assert_same(list(found.values()), list(expected.values()))


@pytest.mark.thorough
def test_a_shift_may_come_from_the_plan():
    @clfilter.fuse
    def moved(image, rows):
        return ndimage.shift(image, rows.mean(axis=0), order=1)

    rows = np.float32([[1, 0.5], [2, -1]])
    assert_same(moved(IMAGE, rows), scipy.ndimage.shift(IMAGE, (1.5, -0.25), order=1))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: ndimage.gaussian_filter(IMAGE, (1, 2, 3)), RuntimeError, "3 values"),
        (lambda: ndimage.gaussian_filter(None, 1), TypeError, "input must be an array"),
        (lambda: ndimage.uniform_filter(IMAGE, 3, mode="edge"), RuntimeError, "no mode 'edge'"),
        (lambda: ndimage.median_filter(IMAGE, 3, origin=2), ValueError, "origin 2"),
        (lambda: ndimage.median_filter(WAVES, 3), TypeError, "complex"),
        (lambda: ndimage.correlate(IMAGE, [1, 2]), RuntimeError, "shape"),
        (lambda: ndimage.sobel(IMAGE, output=np.empty(3)), RuntimeError, "output has the shape"),
        (lambda: ndimage.zoom(IMAGE, 2, order=6), RuntimeError, "order"),
        (lambda: ndimage.generic_filter(IMAGE, max, 3), NotImplementedError, "cannot branch"),
        (lambda: ndimage.generic_filter(IMAGE, lambda _: RNG.random(), 3), NotImplementedError, "only once"),
        (lambda: ndimage.generic_filter(IMAGE, np.sort, 3), TypeError, "one number"),
        (lambda: ndimage.watershed_ift(BYTES, LABELS), NotImplementedError, "serial queue"),
    ],
)
def test_bad_arguments_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call()
