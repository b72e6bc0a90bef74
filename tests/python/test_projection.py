"""Filtered back-projection against scikit-image."""

import clfilter
import numpy as np
from skimage.transform import iradon, radon


def test_a_phantom_is_reconstructed_as_by_scikit_image():
    y, x = np.indices((64, 64)) - 32
    phantom = 1.0 * (np.hypot(y / 28, x / 21) < 1) - 0.5 * (np.hypot(y + 9, x - 5) < 6)
    angles = np.arange(90) * 2.0
    sinogram = radon(phantom, angles, circle=False)
    offsets = np.arange(1 - len(sinogram), len(sinogram))
    ramp = 0.5 * (offsets == 0) - 2 * (offsets % 2) / (np.pi * np.maximum(abs(offsets), 1)) ** 2

    taps = ",".join(map(str, ramp))
    found = clfilter.run(f"separable x={taps} border=constant | backproject circle=0", sinogram.T.astype("f4", "C"))
    np.testing.assert_allclose(found, iradon(sinogram, angles, circle=False), rtol=0, atol=2e-5)
    assert np.median(abs(found - phantom)) < 0.02
