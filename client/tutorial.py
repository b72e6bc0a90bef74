"""Makes the pictures of docs/tutorial.md, by running each workflow on its sample with the command-line client."""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from examples.samples import SAMPLES, Array
from skimage import color, io, segmentation, transform

ROOT = Path(__file__).resolve().parents[1]
PICTURES = ROOT / "docs" / "tutorial"
HEIGHT, GAP = 256, 8

Value = Callable[[str], Array]
"""Gives the value of that name in the workflow, or its result for an empty name."""


def gray(image: Array, clipped: float = 0.3) -> Array:
    """So many percent are black, and as many white."""
    low, high = np.percentile(image, [clipped, 100 - clipped])
    return np.asarray(color.gray2rgb(np.clip((image - low) / (high - low), 0, 1)))


def middle(volume: Array) -> Array:
    return np.asarray(volume[len(volume) // 2])


def nuclei(value: Value) -> list[Array]:
    plane = 12
    stack = gray(value("in0")[plane])
    return [stack, color.label2rgb(value("nuclei")[plane], stack, alpha=0.45, saturation=1)]


def astronomy(value: Value) -> list[Array]:
    marked = segmentation.mark_boundaries(gray(value("sky_free")), value("sources"), color=(1, 0.3, 0.2))
    return [gray(value("in0")[0]), marked]


PANELS: dict[str, Callable[[Value], list[Array]]] = {
    "nuclei": nuclei,
    "tomography": lambda value: [gray(value("in0")[:, 8]), gray(middle(value("")))],
    "light_sheet": lambda value: [gray(value("in0").max(0)), gray(value("")[0])],
    "drift": lambda value: [gray(value("in0").mean(0)), gray(value("").mean(0))],
    "astronomy": astronomy,
    "ct": lambda value: [gray(middle(value("in0"))), gray(middle(value("")))],
    "poisson": lambda value: [gray(value("in0").sum(0)), gray(value("").sum(0))],
    "denoise": lambda value: [gray(middle(value("in0"))), gray(middle(value("")))],
}


def values_of(client: Path, workflow: str, folder: Path) -> Value:
    sample = SAMPLES[workflow]()
    for name, array in sample.items():
        np.save(folder / name, array)
    text = (ROOT / "client" / "examples" / f"{workflow}.txt").read_text()

    def value(name: str) -> Array:
        if name == "in0":
            return next(iter(sample.values()))
        inputs, output = (folder / f"{each}.npy" for each in sample), folder / "output.npy"
        subprocess.run([client, "run", text, *inputs, "-o", output, *(["--values", name] if name else [])], check=True)
        return np.asarray(np.load(output))

    return value


def side_by_side(panels: list[Array]) -> Array:
    scaled = [transform.rescale(panel, HEIGHT / len(panel), channel_axis=2) for panel in panels]
    row = np.hstack([np.pad(panel, ((0, 0), (GAP, 0), (0, 0)), constant_values=1) for panel in scaled])
    return np.asarray(np.rint(255 * row[:, GAP:]), np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("client", type=Path)
    client = parser.parse_args().client
    PICTURES.mkdir(exist_ok=True)
    for workflow, panels in PANELS.items():
        with tempfile.TemporaryDirectory() as folder:
            picture = side_by_side(panels(values_of(client, workflow, Path(folder))))
        io.imsave(PICTURES / f"{workflow}.jpg", picture)


if __name__ == "__main__":
    main()
