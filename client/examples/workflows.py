"""The workflows as fused Python functions. The text files of the same names explain each step.

Each becomes one plan. A step that SciPy and NumPy lack is a line of pipeline text.
"""

import math
from typing import Any

import clfilter
import numpy as np
from clfilter import fft, ndimage

Array = Any  # of NumPy, clfilter, CuPy or PyTorch
fuse = clfilter.fuse(precision="single")


def frequencies(shape: tuple[int, ...]) -> tuple[Array, ...]:
    """Of a cosine transform along each axis, in cycles for each element."""
    return np.ix_(*(np.arange(length, dtype="f4") / (2 * length) for length in shape))


@fuse
def nuclei(stack: Array, radius: int = 8) -> Array:
    light = stack.astype("f4")
    response = ndimage.gaussian_filter(light, radius / 6) - ndimage.gaussian_filter(light, radius * 1.5)
    mask = ndimage.binary_fill_holes(response > clfilter.run("threshold method=otsu", response))
    inward = ndimage.gaussian_filter(ndimage.distance_transform_edt(mask), radius / 4)
    seeds, _ = ndimage.label((inward == ndimage.maximum_filter(inward, radius // 2 * 2 + 1)) & mask)
    labels = clfilter.run("in0,in1,in2 | watershed", -inward, seeds, mask)
    return clfilter.run("in0,in1 | measure columns=label,count,centroid,mean", labels, stack)


@fuse
def tomography(projections: Array, darks: Array, flats: Array, fringe: float = 1.5, ring: int = 9) -> Array:
    dark, flat = darks.mean(0), flats.mean(0)
    transmission = (projections - dark) / np.maximum(flat - dark, 1)
    typical = ndimage.median_filter(transmission, (1, 3, 3))
    clean = np.where(abs(transmission - typical) > 0.1, typical, transmission)

    ky, kx = frequencies(clean.shape[1:])
    damped = fft.dctn(clean, axes=(1, 2)) / (1 + (2 * math.pi * fringe) ** 2 * (kx**2 + ky**2))
    attenuation = -np.log(np.maximum(fft.idctn(damped, axes=(1, 2)), 1e-4))

    smooth = ndimage.median_filter(np.sort(attenuation, axis=0), (1, 1, ring))
    sinograms = np.take_along_axis(smooth, np.argsort(np.argsort(attenuation, axis=0), axis=0), axis=0)

    width = sinograms.shape[2]
    distance = np.abs(np.fft.fftfreq(2 * width, 0.5 / width)).round()
    taps = np.where(distance == 0, 0.5, -2 * (distance % 2) / (math.pi * np.maximum(distance, 1)) ** 2)
    filtered = fft.irfft(fft.rfft(sinograms, 2 * width) * np.fft.rfft(taps).real.astype("f4"))
    return clfilter.run("backproject", filtered[..., :width])


@fuse
def light_sheet(stack: Array, bead: Array, shear: float = 0.85, rounds: int = 10) -> Array:
    def deskewed(counts: Array) -> Array:
        depth, height, width = counts.shape
        matrix = [[1, 0, 0], [0, 1, 0], [-float(shear), 0, 1]]
        shape = (depth, height, width + math.ceil(shear * (depth - 1)))
        light = np.maximum(counts.astype("f4") - 100, 0)
        return ndimage.affine_transform(light, matrix, output_shape=shape, order=1, mode="grid-constant")

    psf = deskewed(bead)
    move = np.array(psf.shape, "f4") // 2 - clfilter.run("peak", psf).ravel()
    psf = ndimage.shift(psf, move, order=1, mode="grid-constant")
    deconvolve = f"in0,in1 | richardson_lucy iterations={int(rounds)} edges=weights floor=0.01"
    return clfilter.run(deconvolve, deskewed(stack), psf / psf.sum()).max(axis=0, keepdims=True)


@fuse
def drift(frames: Array, blur: float = 2) -> Array:
    light, (height, width) = frames.astype("f4"), frames.shape[1:]
    fade_y, fade_x = (np.sin(np.pi * (np.arange(length, dtype="f4") + 0.5) / length) ** 2 for length in (height, width))
    spectra = fft.rfft2((light - light.mean((1, 2), keepdims=True)) * fade_y[:, None] * fade_x)
    cross = spectra[0] * np.conj(spectra)
    squared = (np.fft.fftfreq(height)[:, None] ** 2 + np.fft.rfftfreq(width) ** 2).astype("f4")
    phases = cross / (abs(cross) + 1e-20) * np.exp(-2 * (math.pi * blur) ** 2 * squared)
    moves = clfilter.run("peak axes=yx border=wrap", fft.irfft2(phases, (height, width)))
    return clfilter.run("in0,in1 | shift axes=yx border=nearest", frames, moves)


@fuse
def astronomy(exposures: Array, dark: Array, flat: Array, clip: float = 3, detection: float = 5) -> Array:
    def clipped(kept: Array) -> Array:
        return np.where(abs(kept - np.nanmedian(kept, 0)) > clip * np.nanstd(kept, 0), np.nan, kept)

    combined = np.nanmean(clfilter.repeat(3, clipped, (exposures - dark) / (flat / flat.mean())), 0)
    boxes = ndimage.median_filter(clfilter.run("quantile q=0.5 block=64 nan=skip", combined), 3, mode="nearest")
    factors = np.divide(combined.shape, boxes.shape)
    sky_free = combined - ndimage.zoom(boxes, factors, order=1, mode="nearest", grid_mode=True)
    smooth = ndimage.gaussian_filter(sky_free, 1)
    sources, _ = ndimage.label(smooth > detection * 1.4826 * np.nanmedian(abs(smooth)), np.ones((3, 3)))
    return clfilter.run("in0,in1 | measure columns=label,count,weighted_centroid,sum", sources, sky_free)


@fuse
def ct(volume: Array, slice_mm: float = 2.5, pixel_mm: float = 0.8) -> Array:
    objects, _ = ndimage.label(volume > -500)
    largest = clfilter.run("measure columns=count | reduce op=argmax axes=x", objects)
    body = ndimage.binary_fill_holes(objects == largest, axes=(1, 2))
    factors = (slice_mm, pixel_mm, pixel_mm)
    resampled = ndimage.zoom(volume, factors, "f4", mode="nearest", grid_mode=True)
    inside = ndimage.zoom(body, factors, order=0, mode="nearest", grid_mode=True)
    low, high = np.nanquantile(np.where(inside, resampled, np.nan), [0.005, 0.995])
    return np.where(inside, np.clip((resampled - low) / np.maximum(high - low, 1), 0, 1), 0)


@fuse
def poisson(charges: Array, screening: float = 0.02) -> Array:
    scale = sum((4 * np.sin(np.pi * each) ** 2 for each in frequencies(charges.shape)), 2 * screening)

    def step(u: Array) -> Array:
        return fft.idctn(fft.dctn(charges + screening * (2 * u - np.sinh(u))) / scale)

    return clfilter.repeat(50, step, np.zeros_like(charges), until=lambda old, new: (abs(new - old) < 1e-5).all())


@fuse
def denoise(volume: Array, weight: float = 0.1, steps: int = 20) -> Array:
    def smoothed(flow: list[Array]) -> Array:
        outflow = (ndimage.correlate1d(p, [-1, 1], axis, mode="constant") for axis, p in enumerate(flow))
        return volume - sum(outflow)

    def step(flow: list[Array]) -> list[Array]:
        u, tau = smoothed(flow), 0.5 / volume.ndim
        slopes = [ndimage.correlate1d(u, [-1, 1], axis, mode="nearest", origin=-1) for axis in range(volume.ndim)]
        norm = 1 + tau / weight * np.sqrt(sum(slope**2 for slope in slopes))
        return [(p - tau * slope) / norm for p, slope in zip(flow, slopes, strict=True)]

    return smoothed(clfilter.repeat(int(steps) - 1, step, [np.zeros_like(volume)] * volume.ndim))
