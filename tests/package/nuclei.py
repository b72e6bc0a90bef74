"""Runs the nuclei workflow as a user of a package does, on balls whose places and brightness are known.

usage: nuclei.py EXAMPLES [CLIENT]

It works on a copy of the examples, far from the checkout. With a client that runs nuclei.txt, and otherwise the
installed Python package runs the function in workflows.py.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

SHAPE, RADIUS, BACKGROUND = (32, 64, 96), 8, 300
# The last two touch.
CENTRES = np.array([(15, 16, 18), (16, 44, 30), (17, 30, 60), (17, 30, 75)])
BRIGHTNESS = np.array([500, 600, 700, 800])
PROGRAM = "import numpy, workflows; numpy.savetxt('nuclei.csv', workflows.nuclei(numpy.load('stack.npy')), '%g', ',')"


def stack():
    places = np.moveaxis(np.indices(SHAPE), 0, -1)
    inside = np.linalg.norm(places[..., None, :] - CENTRES, axis=-1) <= RADIUS
    return (BACKGROUND + (inside * BRIGHTNESS).max(axis=-1)).astype("u2")


def table_of(examples, client=None):
    with tempfile.TemporaryDirectory() as place:
        folder = shutil.copytree(examples, Path(place, "examples"))
        np.save(folder / "stack.npy", stack())
        command = [sys.executable, "-c", PROGRAM]
        if client:
            command = [client, "run", (folder / "nuclei.txt").read_text(), "stack.npy", "-o", "nuclei.csv"]
        subprocess.run(command, cwd=folder, check=True)
        return np.loadtxt(folder / "nuclei.csv", delimiter=",", skiprows=1 if client else 0)


def check(table):
    """Row 0 is the background. A blurred rim may or may not belong to a nucleus."""
    nuclei = table[1:]
    labels, counts, centres, means = nuclei[:, 0], nuclei[:, 1], nuclei[:, 2:5], nuclei[:, 5]
    np.testing.assert_array_equal(labels, np.arange(len(CENTRES)) + 1)
    np.testing.assert_allclose(centres, CENTRES, atol=0.5)
    np.testing.assert_allclose(np.cbrt(counts * 3 / (4 * np.pi)), RADIUS, atol=1)
    np.testing.assert_allclose(means, BACKGROUND + BRIGHTNESS, rtol=0.1)


if __name__ == "__main__":
    check(table_of(*sys.argv[1:]))
