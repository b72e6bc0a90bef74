"""Row PY-all: a call of each function of `ndimage` that CuPy has too, and the arrays that the calls take."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias

import numpy as np

from .blobs import blob_mask, blobs
from .data import Array

#: From a library's `ndimage` and its arrays.
Call: TypeAlias = Callable[[Any, "Arguments"], Any]

SIGMA = 2
LONG_WINDOW = 9
DEGREES = 30
BINS = 256


@dataclass(frozen=True)
class Arguments:
    values: Any
    spectrum: Any
    coordinates: Any
    mask: Any
    seeds: Any
    labels: Any
    index: Any
    weights: Any
    taps: Any
    matrix: Any

    @property
    def window(self) -> int:
        """For windows that do not separate: 25 elements of an image, and 27 of a volume."""
        return len(self.weights)

    def placed(self, data: Callable[[Array], Any], parameter: Callable[[Array], Any]) -> "Arguments":
        small = ("index", "weights", "taps", "matrix")
        arrays = {each.name: getattr(self, each.name) for each in fields(self)}
        return replace(self, **{name: (parameter if name in small else data)(each) for name, each in arrays.items()})


def arguments_for(shape: tuple[int, ...], label: Callable[[Array], tuple[Array, int]]) -> Arguments:
    """On the host."""
    generator, rank = np.random.default_rng(6), len(shape)
    values, mask = blobs(shape, np.dtype(np.float32)), blob_mask(shape, np.dtype(bool))
    labels, count = label(mask)
    coordinates = np.empty((rank, *shape), np.float32)
    grid = np.indices(shape, np.float32, sparse=True)
    for axis in range(rank):
        # The libraries give other places among equal extremes, and a slight slope leaves none.
        values += 1e-5 * (1 + axis / np.pi) * grid[axis]
        # Waves, like a lens's distortion.
        np.add(grid[axis], 5 * np.sin(grid[axis - 1] / 40), out=coordinates[axis])
    matrix = np.eye(rank)
    matrix[-2:, -2:] = [[0.96, -0.28], [0.28, 0.96]]
    return Arguments(
        values=values,
        spectrum=values.astype(np.complex64),
        coordinates=coordinates,
        mask=mask,
        seeds=mask & (values > 0.5),
        labels=labels,
        index=np.arange(1, count + 1, dtype=labels.dtype),
        weights=generator.random((5 if rank == 2 else 3,) * rank, np.float32),
        taps=generator.random(LONG_WINDOW, np.float32),
        matrix=matrix,
    )


def _each(names: str, arguments: Callable[[Arguments], tuple[Any, ...]]) -> dict[str, Call]:
    def call_of(name: str) -> Call:
        return lambda ndimage, given: getattr(ndimage, name)(*arguments(given))

    return {name: call_of(name) for name in names.split()}


def _second_difference(ndimage: Any) -> Callable[..., Any]:
    return lambda values, axis, output, mode, fill: ndimage.gaussian_filter1d(values, 1, axis, 2, output, mode, fill)


CALLS: dict[str, Call] = {
    **_each("convolve correlate", lambda a: (a.values, a.weights)),
    **_each("convolve1d correlate1d", lambda a: (a.values, a.taps)),
    **_each("gaussian_filter gaussian_filter1d", lambda a: (a.values, SIGMA)),
    **_each("gaussian_laplace gaussian_gradient_magnitude", lambda a: (a.values, SIGMA)),
    **_each("uniform_filter minimum_filter maximum_filter", lambda a: (a.values, LONG_WINDOW)),
    **_each("uniform_filter1d minimum_filter1d maximum_filter1d", lambda a: (a.values, LONG_WINDOW)),
    **_each("sobel prewitt laplace spline_filter spline_filter1d", lambda a: (a.values,)),
    "generic_laplace": lambda ndimage, a: ndimage.generic_laplace(a.values, _second_difference(ndimage)),
    "generic_gradient_magnitude": lambda ndimage, a: ndimage.generic_gradient_magnitude(a.values, ndimage.sobel),
    **_each("median_filter", lambda a: (a.values, a.window)),
    **_each("rank_filter", lambda a: (a.values, 7, a.window)),
    **_each("percentile_filter", lambda a: (a.values, 80, a.window)),
    **_each("grey_erosion grey_dilation grey_opening grey_closing", lambda a: (a.values, 5)),
    **_each("morphological_gradient morphological_laplace white_tophat black_tophat", lambda a: (a.values, 5)),
    **_each("binary_erosion binary_dilation binary_opening binary_closing", lambda a: (a.mask,)),
    **_each("binary_hit_or_miss binary_fill_holes label distance_transform_edt", lambda a: (a.mask,)),
    **_each("binary_propagation", lambda a: (a.seeds, None, a.mask)),
    **_each("affine_transform", lambda a: (a.values, a.matrix)),
    **_each("map_coordinates", lambda a: (a.values, a.coordinates)),
    **_each("rotate", lambda a: (a.values, DEGREES)),
    **_each("shift", lambda a: (a.values, 2.3)),
    **_each("zoom", lambda a: (a.values, 1.25)),
    **_each("fourier_gaussian fourier_uniform fourier_ellipsoid fourier_shift", lambda a: (a.spectrum, 2.3)),
    **_each("sum_labels mean variance standard_deviation center_of_mass", lambda a: (a.values, a.labels, a.index)),
    **_each("minimum maximum minimum_position maximum_position", lambda a: (a.values, a.labels, a.index)),
    **_each("extrema median", lambda a: (a.values, a.labels, a.index)),
    **_each("histogram", lambda a: (a.values, 0, 1, BINS, a.labels)),
    **_each("find_objects", lambda a: (a.labels,)),
    "value_indices": lambda ndimage, a: ndimage.value_indices(a.labels, ignore_value=0),
}
