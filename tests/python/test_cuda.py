"""CuPy's and PyTorch's arrays on a real GPU. A visit to the host would warn, which fails these tests."""

from pathlib import Path

import clfilter
import numpy as np
import pytest
import scipy.ndimage
from clfilter import ndimage
from support import assert_same, random_array

pytestmark = pytest.mark.filterwarnings("error:.*through the host")


@pytest.fixture
def image(rng):
    if not clfilter.default_device().platform.startswith("NVIDIA"):
        pytest.skip("needs NVIDIA's driver")
    return random_array(rng, (1500, 2001))


def test_cupy(image):
    cupy = pytest.importorskip("cupy")
    given = cupy.asarray(image)
    found = [ndimage.gaussian_filter(view, 2) for view in (given, given.T, given[::-2, 5:])]
    assert all(isinstance(each, cupy.ndarray) for each in found)
    expected = [scipy.ndimage.gaussian_filter(view, 2) for view in (image, image.T, image[::-2, 5:])]
    assert_same([each.get() for each in found], expected)
    assert ndimage.gaussian_filter(given, 2, output=given) is given
    assert_same(given.get(), expected[0])
    assert_same(cupy.from_dlpack(clfilter.asarray(given) > 0).get(), given.get() > 0)


def test_cupy_work_on_another_stream_keeps_its_order(image):
    cupy = pytest.importorskip("cupy")
    doubled = clfilter.fuse(lambda a: a * 2)
    with cupy.cuda.Stream(non_blocking=True):
        value, total = cupy.zeros(1 << 25, cupy.int32), cupy.zeros(1 << 25, cupy.int32)
        for _ in range(10):
            for _ in range(50):
                value += 1
            # The result is freed while these additions may still be waiting to read it.
            result = doubled(value)
            for _ in range(50):
                total += result
            del result
        assert int(total.min()) == int(total.max()) == sum(50 * 2 * 50 * turn for turn in range(1, 11))


def test_pytorch(image):
    torch = pytest.importorskip("torch")
    expected = scipy.ndimage.gaussian_filter(image + 20, 2)
    with torch.cuda.stream(torch.cuda.Stream()):
        given = torch.zeros(image.shape, device="cuda")
        for _ in range(20):
            given += 1
        given += torch.from_numpy(image).cuda()
        found = ndimage.gaussian_filter(given, 2)
        assert found.is_cuda
        assert_same(found.cpu().numpy(), expected)
        assert_same(clfilter.asarray(given[:1].expand(3, -1)), np.broadcast_to(image[0] + 20, (3, 2001)))
    assert_same(ndimage.gaussian_filter(given.cpu(), 2).numpy(), expected)


def open_files():
    return len(list(Path("/proc/self/fd").iterdir()))


def test_many_results_may_live_at_once(image):
    cupy = pytest.importorskip("cupy")
    scaled, given = clfilter.fuse(lambda a, gain: a * gain), cupy.asarray(image[0])
    files = open_files()
    results = [scaled(given, float(gain)) for gain in range(300)]
    assert open_files() < files + 100
    assert_same(cupy.stack(results).get(), np.arange(300, dtype=np.float32)[:, None] * image[0])


def test_freed_results_give_their_memory_and_files_back(image):
    cupy = pytest.importorskip("cupy")
    doubled, given, device = clfilter.fuse(lambda a: a * 2), cupy.ones(1 << 24, cupy.float32), clfilter.default_device()
    doubled(given)
    device.free_idle_memory()
    files = open_files()
    assert [float(each[-1]) for each in [doubled(given) for _ in range(8)]] == [2] * 8
    device.free_idle_memory()
    assert open_files() == files


def test_lists_and_single_values_come_as_cupy_arrays(image):
    cupy = pytest.importorskip("cupy")
    labels, count = ndimage.label(cupy.asarray(image > 2))
    expected, _ = scipy.ndimage.label(image > 2)
    assert count == expected.max()
    assert_same(labels.get(), expected)
    assert_same(ndimage.maximum(labels).get(), expected.max())
    assert_same(
        ndimage.maximum(image, labels, cupy.arange(1, 4)).get(), scipy.ndimage.maximum(image, expected, [1, 2, 3])
    )
    assert_same(clfilter.fuse(lambda a: np.argwhere(a == 7))(labels).get(), np.argwhere(expected == 7))
    assert ndimage.gaussian_filter(labels[:0], 1).shape == (0, 2001)
