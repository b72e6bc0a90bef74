"""Each example workflow, as text and as a fused function, against the same work in SciPy, scikit-image and Astropy."""

import functools
import sys
from pathlib import Path

import clfilter
import numpy as np
import pytest
from skimage.registration import phase_cross_correlation
from support import thorough

CLIENT = Path(__file__).parents[2] / "client"
sys.path.append(str(CLIENT))

from bench import workflow_routes  # noqa: E402
from bench.portable import EXACT  # noqa: E402
from examples import samples, workflows  # noqa: E402

TABLES = ("nuclei", "astronomy")
SIZES = {
    "nuclei": [(24, 70, 90), (41, 101, 64)],
    "tomography": [(60, 5, 48), (91, 3, 65)],
    "light_sheet": [(16, 40, 44), (23, 31, 70)],
    "drift": [(5, 70, 91), (9, 128, 96)],
    "astronomy": [(12, 150, 200), (17, 128, 257)],
    "ct": [(12, 60, 70), (17, 91, 80)],
    "poisson": [(12, 30, 41), (16, 50, 32)],
    "denoise": [(12, 30, 41), (20, 33, 64)],
}


def text_of(name):
    return (CLIENT / "examples" / f"{name}.txt").read_text()


@functools.cache
def trial(name, size):
    inputs = list(samples.SAMPLES[name](size).values())
    return inputs, getattr(workflow_routes, name)(EXACT, *inputs)


def assert_agrees(name, found, expected):
    assert found.shape == expected.shape
    if name in TABLES:
        # Row 0 is the background, which is not measured.
        assert len(expected) > 4
        np.testing.assert_allclose(found[1:], expected[1:], rtol=1e-4, atol=1e-3)
        return
    if name == "tomography":
        # At the rim of the circle, iradon also reads what its filter spreads past the detector's ends.
        width = expected.shape[-1]
        inside = np.hypot(*(np.indices((width, width)) - width // 2)) < width // 2 - 1
        found, expected = found[:, inside], expected[:, inside]
    assert np.linalg.norm(found - expected) < 1e-4 * np.linalg.norm(expected)


def cases(is_quick):
    """A workflow compiles for up to half a minute on a CPU."""
    for name, sizes in SIZES.items():
        for size in sizes:
            yield (name, size) if is_quick(name, size) else thorough(name, size)


@pytest.mark.parametrize(("name", "size"), list(cases(lambda name, size: (name, size) == ("drift", (5, 70, 91)))))
def test_the_text_agrees_with_scipy(name, size):
    inputs, expected = trial(name, size)
    assert_agrees(name, clfilter.run(text_of(name), *inputs), expected)


@pytest.mark.parametrize(("name", "size"), list(cases(lambda name, size: False)))
def test_the_fused_function_agrees_with_scipy(name, size):
    inputs, expected = trial(name, size)
    assert_agrees(name, getattr(workflows, name)(*inputs), expected)


@pytest.mark.parametrize("name", SIZES)
def test_the_text_makes_a_plan_of_the_right_shape(name):
    inputs, expected = trial(name, SIZES[name][0])
    shape = clfilter.Plan(text_of(name), *inputs).outputs[0].shape
    # A table has as many rows as its capacity.
    assert shape[-1] == expected.shape[-1] if name in TABLES else shape == expected.shape


@pytest.mark.thorough
def test_drift_is_found_to_a_tenth_of_a_pixel():
    frames = samples.drift((9, 256, 256))["frames"]
    moves = clfilter.run(text_of("drift"), frames, results="moves").reshape(-1, 2)
    np.testing.assert_allclose(moves, -samples.drift_of_frames(9), atol=0.1)
    found = [phase_cross_correlation(frames[0], frame, upsample_factor=100, normalization=None)[0] for frame in frames]
    np.testing.assert_allclose(moves, found, atol=0.1)


@pytest.mark.thorough
def test_exposures_are_clipped_as_astropy_clips_them():
    sigma_clip = pytest.importorskip("astropy.stats").sigma_clip
    inputs = samples.astronomy(SIZES["astronomy"][1]).values()
    expected = sigma_clip(workflow_routes.calibrated(EXACT, *inputs), sigma=3, maxiters=3, axis=0).mean(axis=0)
    # Rounding decides a value that lies just at the limit.
    agrees = np.isclose(clfilter.run(text_of("astronomy"), *inputs, results="combined"), expected, rtol=1e-5)
    assert agrees.mean() > 0.9999
