"""Makes up the raw data of each workflow. As a program, it writes that data into a folder:

python3 samples.py FOLDER
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Array = NDArray[Any]
Shape = tuple[int, int, int]
Sample = dict[str, Array]  # the inputs in order, by name


def unit_axes(shape: Shape) -> list[Array]:
    """Coordinates from -1 to 1."""
    return list(np.meshgrid(*(np.linspace(-1, 1, length, dtype="f4") for length in shape), indexing="ij", sparse=True))


def points(generator: np.random.Generator, shape: tuple[int, ...], share: float) -> Array:
    """Sources of any brightness from 1 to 20, most of them faint."""
    scene = np.zeros(shape, "f4")
    count = int(share * scene.size) + 1
    scene.flat[generator.integers(scene.size, size=count)] = 1 / generator.uniform(0.05, 1, count)
    return scene


def nuclei(shape: Shape = (32, 256, 256)) -> Sample:
    """Balls of radius 8 or so, some of which touch, on an uneven background."""
    generator = np.random.default_rng(1)
    scene, ball = np.zeros(np.add(shape, 21), "f4"), np.linalg.norm(np.indices((21, 21, 21)) - 10, axis=0)
    centres = np.stack(np.meshgrid(*(np.arange(12, length - 4, 22) for length in shape)), -1).reshape(-1, 3)
    for centre in centres[generator.random(len(centres)) < 0.6]:
        box = tuple(slice(start, start + 21) for start in centre + generator.integers(-4, 5, 3))
        scene[box] = np.maximum(scene[box], generator.uniform(500, 900) * (ball < generator.uniform(7, 9.5)))
    light = ndimage.gaussian_filter(scene[10:-11, 10:-11, 10:-11], 1) + 300 + 150 * unit_axes(shape)[2]
    return {"stack": generator.poisson(light).astype("u2")}


def tomography(shape: Shape = (360, 16, 256)) -> Sample:
    """A rod with pores and grains. Some pixels of the detector drift, and stray photons hit others."""
    generator = np.random.default_rng(2)
    angles, cells = np.linspace(0, np.pi, shape[0], endpoint=False)[:, None], np.arange(shape[2]) - shape[2] // 2
    grains = [
        (*generator.uniform(-0.28, 0.28, 2), generator.uniform(0.015, 0.035), generator.choice([-0.5, 0.5]))
        for _ in range(24)
    ]
    paths = np.zeros((shape[0], 1, shape[2]))
    for row, column, radius, density in [(0, 0, 0.44, 1), *grains]:
        across = cells / shape[2] - (column * np.cos(angles) - row * np.sin(angles))
        paths[:, 0] += 2 * density * np.sqrt(np.maximum(radius**2 - across**2, 0))
    beam = 20000 * generator.uniform(0.9, 1.1, shape[1:])
    drifted = 1 + 0.02 * (generator.random(shape[2]) < 0.03)
    projections = generator.poisson(beam * drifted * np.exp(-paths)) + 100
    projections[generator.random(shape) < 1e-4] = 60000
    return {
        "projections": projections.astype("u2"),
        "darks": generator.poisson(100, (5, *shape[1:])).astype("u2"),
        "flats": (generator.poisson(beam, (5, *shape[1:])) + 100).astype("u2"),
    }


def light_sheet(shape: Shape = (48, 128, 160)) -> Sample:
    """Filaments and a bead, both blurred most along z, and sheared by the stage's movement."""
    generator = np.random.default_rng(3)

    def photographed(scene: Array) -> Array:
        blurred = ndimage.gaussian_filter(scene, (2, 1.3, 1.3), mode="constant")
        sheared = [
            ndimage.shift(plane, (0, -0.85 * z), order=1)[:, : 1 - len(scene)] for z, plane in enumerate(blurred)
        ]
        return np.asarray(generator.poisson(sheared) + 100, "u2")

    scene = np.zeros((*shape[:2], shape[2] + shape[0] - 1), "f4")
    for _ in range(scene.size // 60000 + 2):
        heading = generator.normal(size=3) + np.cumsum(generator.normal(0, 0.06, (400, 3)), axis=0)
        path = (
            generator.uniform(0, scene.shape)
            + np.cumsum(heading / np.linalg.norm(heading, axis=1)[:, None], axis=0) / 2
        )
        scene[tuple(path[((path >= 0) & (path < scene.shape)).all(axis=1)].astype(int).T)] = 8000
    bead = np.zeros((15, 15, 35), "f4")
    bead[6, 8, 15] = 1e6
    return {"stack": photographed(scene), "bead": photographed(bead)}


def drift_of_frames(count: int) -> Array:
    """How far the specimen has moved in y and x."""
    steps = np.random.default_rng(4).normal((0.4, -0.25), 0.3, (count, 2))
    return np.asarray((np.cumsum(steps, axis=0) - steps[0]) * min(1, 24 / count))


def drift(shape: Shape = (24, 256, 256)) -> Sample:
    generator = np.random.default_rng(5)
    scene = 200 + 3000 * ndimage.gaussian_filter(points(generator, (shape[1] + 40, shape[2] + 40), 0.01), 1.5)
    frames = [ndimage.shift(scene, move, mode="nearest")[20:-20, 20:-20] for move in drift_of_frames(shape[0])]
    return {"frames": generator.poisson(frames).astype("u2")}


def astronomy(shape: Shape = (16, 384, 512)) -> Sample:
    """Stars on a sloping sky, through a lens that darkens the corners. Each exposure has its own cosmic rays."""
    generator = np.random.default_rng(6)
    y, x = (axis[0] for axis in unit_axes(shape)[1:])
    scene = 1500 * ndimage.gaussian_filter(points(generator, shape[1:], 3e-4), 1.5) + 400 + 8 * x + 5 * y
    flat = (1 - 0.15 * (x * x + y * y)) * generator.normal(1, 0.02, shape[1:])
    dark = generator.normal(300, 5, shape[1:])
    exposures = generator.poisson(scene * flat, shape) + dark + 5000 * (generator.random(shape) < 5e-4)
    return {"exposures": exposures.astype("u2"), "dark": dark.astype("f4"), "flat": (30000 * flat).astype("f4")}


def ct(shape: Shape = (40, 256, 256)) -> Sample:
    """A chest with lungs, a spine and a screw, above a table."""
    z, y, x = unit_axes(shape)
    volume = np.full(shape, -1000, "f4")
    for units, part in (
        (40, (x / 0.85) ** 2 + (y / 0.6) ** 2 < 1),
        (-800, ((abs(x) - 0.38) / 0.27) ** 2 + ((y + 0.05) / 0.38) ** 2 + (z / 1.3) ** 2 < 1),
        (700, np.hypot(x, y - 0.38) < 0.11),
        (3000, np.hypot(np.hypot(x, y - 0.38), z / 4) < 0.03),
        (300, (abs(y - 0.78) < 0.04) & (abs(x) < 0.8)),
    ):
        volume[np.broadcast_to(part, shape)] = units
    noise = np.random.default_rng(7).normal(0, 15, shape)
    return {"volume": (ndimage.gaussian_filter(volume, (0, 1, 1)) + noise).astype("i2")}


def poisson(shape: Shape = (32, 128, 192)) -> Sample:
    generator = np.random.default_rng(8)
    charges = np.sign(points(generator, shape, 1e-4)) * generator.choice([-25, 25], shape)
    return {"charges": ndimage.gaussian_filter(charges, 2).astype("f4")}


def denoise(shape: Shape = (32, 128, 192)) -> Sample:
    generator = np.random.default_rng(9)
    regions = ndimage.gaussian_filter(generator.standard_normal(shape, "f4"), 6) > 0
    return {"volume": regions + 0.15 * generator.standard_normal(shape, "f4")}


SAMPLES: dict[str, Callable[..., Sample]] = {
    make.__name__: make for make in (nuclei, tomography, light_sheet, drift, astronomy, ct, poisson, denoise)
}

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for workflow, make in SAMPLES.items():
        folder = Path(sys.argv[1], workflow)
        folder.mkdir(parents=True, exist_ok=True)
        for name, array in make().items():
            np.save(folder / name, array)
