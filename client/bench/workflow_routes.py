"""The example workflows as a user of SciPy and scikit-image writes them, or of CuPy and cuCIM, which mirror those."""

import math
from typing import Any

import numpy as np

from .portable import EXACT, Modules


def on_host(array: Any) -> Any:
    return array.get() if hasattr(array, "get") else array


def nuclei(m: Modules, stack: Any, radius: int = 8) -> Any:
    xp, ndimage = m.numpy, m.ndimage
    light = stack.astype(m.real)
    response = ndimage.gaussian_filter(light, radius / 6) - ndimage.gaussian_filter(light, radius * 1.5)
    mask = ndimage.binary_fill_holes(response > m.skimage("filters").threshold_otsu(response))
    inward = ndimage.gaussian_filter(ndimage.distance_transform_edt(mask).astype(m.real), radius / 4)
    seeds, count = ndimage.label((inward == ndimage.maximum_filter(inward, radius // 2 * 2 + 1)) & mask)
    # No library has a watershed on the GPU.
    labels = xp.asarray(EXACT.skimage("segmentation").watershed(on_host(-inward), on_host(seeds), mask=on_host(mask)))
    sizes = xp.bincount(labels.ravel())
    places = xp.indices(labels.shape, m.real)
    means = [xp.bincount(labels.ravel(), values.ravel()) / sizes for values in (*places, light)]
    return xp.stack([xp.arange(int(count) + 1), sizes, *means], axis=1)


def backproject(m: Modules, sinograms: Any) -> Any:
    count, slices, width = sinograms.shape
    if m.arrays == "numpy":
        angles = np.linspace(0, 180, count, endpoint=False)
        return np.stack([m.skimage("transform").iradon(sinograms[:, y].T, angles) for y in range(slices)])
    # cuCIM has no iradon, so this is its method in CuPy's terms.
    xp = m.numpy
    distance = xp.minimum(xp.arange(2 * width), xp.arange(2 * width, 0, -1))
    taps = xp.where(distance == 0, 0.5, -2 * (distance % 2) / (math.pi * xp.maximum(distance, 1)) ** 2).astype(m.real)
    filtered = m.fft.irfft(m.fft.rfft(sinograms, 2 * width) * m.fft.rfft(taps).real)[..., :width]
    smear = xp.ElementwiseKernel(
        "raw float32 rows, raw float32 cosines, raw float32 sines, int32 count, int32 slices, int32 width",
        "float32 total",
        """const int middle = width / 2, c = i % width - middle, r = i / width % width - middle, y = i / width / width;
        total = 0;
        for (int k = 0; k < count && c * c + r * r <= middle * middle; ++k) {
          const float place = middle + c * cosines[k] - r * sines[k], share = place - floorf(place);
          const int cell = floorf(place), row = (k * slices + y) * width;
          if (cell >= 0 && cell < width) total += (1 - share) * rows[row + cell];
          if (cell + 1 < width) total += share * rows[row + cell + 1];
        }""",
    )
    angles = xp.linspace(0, math.pi, count, endpoint=False, dtype=m.real)
    result = xp.empty((slices, width, width), m.real)
    smear(xp.ascontiguousarray(filtered), xp.cos(angles), xp.sin(angles), count, slices, width, result)
    return result * m.real(math.pi / (2 * count))


def tomography(m: Modules, projections: Any, darks: Any, flats: Any) -> Any:
    xp, ndimage = m.numpy, m.ndimage
    dark, flat = darks.mean(0, dtype=m.real), flats.mean(0, dtype=m.real)
    transmission = (projections - dark) / xp.maximum(flat - dark, 1)
    typical = ndimage.median_filter(transmission, (1, 3, 3))
    clean = xp.where(abs(transmission - typical) > 0.1, typical, transmission)
    ky, kx = (xp.arange(length, dtype=m.real) / (2 * length) for length in clean.shape[1:])
    damped = m.fft.dctn(clean, axes=(1, 2)) / (1 + (2 * math.pi * 1.5) ** 2 * (kx**2 + ky[:, None] ** 2))
    attenuation = -xp.log(xp.maximum(m.fft.idctn(damped, axes=(1, 2)), 1e-4))
    order = xp.argsort(attenuation, axis=0)
    smooth = ndimage.median_filter(xp.take_along_axis(attenuation, order, 0), (1, 1, 9))
    xp.put_along_axis(attenuation, order, smooth, 0)
    return backproject(m, attenuation)


def peak(image: Any) -> list[float]:
    """On the host, since it reads only a few elements. The ends wrap round."""
    top = np.array(np.unravel_index(int(image.argmax()), image.shape))
    places = []
    for index, step in zip(top, np.eye(image.ndim, dtype=int), strict=True):
        before, at, after = (float(image[tuple((top + k * step) % image.shape)]) for k in (-1, 0, 1))
        places.append(index + 0.5 * (before - after) / (before - 2 * at + after))
    return places


def light_sheet(m: Modules, stack: Any, bead: Any, shear: float = 0.85, rounds: int = 10) -> Any:
    xp, ndimage, fft = m.numpy, m.ndimage, m.fft

    def deskewed(counts: Any) -> Any:
        depth, height, width = counts.shape
        matrix = xp.asarray([[1, 0, 0], [0, 1, 0], [-shear, 0, 1]])
        shape = (depth, height, width + math.ceil(shear * (depth - 1)))
        light = xp.maximum(counts.astype(m.real) - 100, 0)
        return ndimage.affine_transform(light, matrix, output_shape=shape, order=1, mode="grid-constant")

    light, psf = deskewed(stack), deskewed(bead)
    psf = ndimage.shift(psf, (np.array(psf.shape) // 2 - peak(psf)).tolist(), order=1, mode="grid-constant")
    shape = [fft.next_fast_len(int(length), True) for length in np.add(light.shape, psf.shape) - 1]
    data = tuple(slice(reach - 1, reach - 1 + length) for reach, length in zip(psf.shape, light.shape, strict=True))
    transfer, ratio = fft.rfftn(psf / psf.sum(), shape), xp.zeros(shape, m.real)

    def spread_back(values: Any) -> Any:
        ratio[data] = values
        return fft.irfftn(fft.rfftn(ratio) * transfer.conj(), shape)

    seen = spread_back(1)
    weights, estimate = (seen > 1e-3) / xp.maximum(seen, 1e-3), xp.ones(shape, m.real)
    for _ in range(rounds):
        blurred = fft.irfftn(fft.rfftn(estimate) * transfer, shape)[data]
        estimate *= weights * spread_back(light / xp.maximum(blurred, 0.01))
    inside = tuple(slice((n - 1) // 2, (n - 1) // 2 + length) for n, length in zip(psf.shape, light.shape, strict=True))
    return estimate[inside].max(axis=0, keepdims=True)


def drift(m: Modules, frames: Any) -> Any:
    xp, fft = m.numpy, m.fft
    light, sides = frames.astype(m.real), np.array(frames.shape[1:])
    fade_y, fade_x = (xp.sin(math.pi * (xp.arange(length, dtype=m.real) + 0.5) / int(length)) ** 2 for length in sides)
    spectra = fft.rfft2((light - light.mean((1, 2), keepdims=True)) * (fade_y[:, None] * fade_x))
    squared = (fft.fftfreq(sides[0])[:, None] ** 2 + fft.rfftfreq(sides[1]) ** 2).astype(m.real)
    cross = spectra[0] * spectra.conj()
    correlations = fft.irfft2(cross / (abs(cross) + 1e-20) * xp.exp(-8 * math.pi**2 * squared), frames.shape[1:])
    moves = (np.array([peak(each) for each in correlations]) + sides / 2) % sides - sides / 2
    return xp.stack([m.ndimage.shift(light[k], move.tolist(), mode="nearest") for k, move in enumerate(moves)])


def clipped_mean(m: Modules, values: Any) -> Any:
    xp = m.numpy
    for _ in range(3):
        values = xp.where(abs(values - xp.nanmedian(values, 0)) > 3 * xp.nanstd(values, 0), xp.nan, values)
    return xp.nanmean(values, 0)


def calibrated(m: Modules, exposures: Any, dark: Any, flat: Any) -> Any:
    return (exposures.astype(m.real) - dark) / (flat / flat.mean(dtype=m.real))


def sources_in(m: Modules, combined: Any, mesh: int = 64) -> Any:
    xp, ndimage = m.numpy, m.ndimage
    padded = xp.pad(combined, [(0, -length % mesh) for length in combined.shape], constant_values=xp.nan)
    boxes = xp.nanmedian(padded.reshape(len(padded) // mesh, mesh, -1, mesh), (1, 3))
    boxes = ndimage.median_filter(boxes, 3, mode="nearest")
    factors = np.divide(combined.shape, boxes.shape).tolist()
    sky_free = combined - ndimage.zoom(boxes, factors, order=1, mode="nearest", grid_mode=True)
    smooth = ndimage.gaussian_filter(sky_free, 1)
    labels, count = ndimage.label(smooth > 5 * 1.4826 * xp.median(abs(smooth)), xp.ones((3, 3)))
    flux, *moments = (xp.bincount(labels.ravel(), (sky_free * f).ravel()) for f in (1, *xp.indices(labels.shape)))
    columns = [xp.arange(int(count) + 1), xp.bincount(labels.ravel()), *(each / flux for each in moments), flux]
    return xp.stack(columns, axis=1)


def astronomy(m: Modules, exposures: Any, dark: Any, flat: Any) -> Any:
    return sources_in(m, clipped_mean(m, calibrated(m, exposures, dark, flat)))


def ct(m: Modules, volume: Any) -> Any:
    xp, ndimage = m.numpy, m.ndimage
    objects, _ = ndimage.label(volume > -500)
    within_slices = xp.zeros((3, 3, 3), bool)
    within_slices[1] = xp.asarray(ndimage.generate_binary_structure(2, 1))
    # CuPy's binary_fill_holes fills everything if its structure lies within the slices.
    around = objects != 1 + xp.bincount(objects.ravel())[1:].argmax()
    gaps, _ = ndimage.label(xp.pad(around, ((0, 0), (1, 1), (1, 1)), constant_values=True), within_slices)
    body = gaps[:, 1:-1, 1:-1] != gaps[:, :1, :1]
    grid = {"zoom": (2.5, 0.8, 0.8), "mode": "nearest", "grid_mode": True}
    resampled, inside = ndimage.zoom(volume, output=m.real, **grid), ndimage.zoom(body.view("u1"), order=0, **grid) > 0
    low, high = xp.quantile(resampled[inside], xp.asarray([0.005, 0.995])).astype(m.real)
    return inside * xp.clip((resampled - low) / xp.maximum(high - low, 1), 0, 1)


def poisson(m: Modules, charges: Any, screening: float = 0.02) -> Any:
    xp = m.numpy
    waves = xp.ix_(*(xp.arange(length, dtype=m.real) / (2 * length) for length in charges.shape))
    scale = 2 * screening + 4 * sum(xp.sin(math.pi * each) ** 2 for each in waves)
    u = xp.zeros(charges.shape, m.real)
    for _ in range(50):
        old, u = u, m.fft.idctn(m.fft.dctn(charges + screening * (2 * u - xp.sinh(u))) / scale)
        if abs(u - old).max() < 1e-5:
            break
    return u


def denoise(m: Modules, volume: Any) -> Any:
    return m.skimage("restoration").denoise_tv_chambolle(volume.astype(m.real), 0.1, eps=0, max_num_iter=20)
