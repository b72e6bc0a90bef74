"""cuCIM, which is scikit-image on CuPy, and brings faster copies of some of CuPy's filters."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

import cucim
from cucim.core.operations.morphology import distance_transform_edt
from cucim.skimage import filters, measure, morphology

from ..geometry_works import Rotation
from ..method_works import Frangi, TotalVariation
from ..object_works import Distance, Label, Measure, Reconstruct
from ..opencl import Device
from ..window_works import Blur, DifferenceOfGaussians, DilateByBall, TopHat
from ..works import Gaussian, Work
from .cuda import CUPY, CudaPeer
from .peer import Route


class CuCim(CudaPeer):
    def __init__(self, device: Device) -> None:
        super().__init__(device)
        self.version = cucim.__version__

    def routes(self, work: Work, inputs: Sequence[Any], output: Any) -> Iterator[Route]:
        source = inputs[0]

        def route(function: Any, *arguments: object, **options: object) -> Route:
            return Route(function.__name__, lambda: function(source, *arguments, **options), self.download)

        match work:
            case Gaussian() if work.image.channels == 1:
                yield route(filters.gaussian, work.sigma, mode="nearest", preserve_range=True)
            case Blur():
                yield route(filters.gaussian, work.sigmas, mode="reflect", preserve_range=True)
            case DifferenceOfGaussians():
                yield route(filters.difference_of_gaussians, *work.SIGMAS, mode="reflect")
            case DilateByBall():
                yield route(morphology.dilation, self.upload(work.footprint))
            case Label():
                yield route(measure.label, connectivity=1)
            case Distance():
                yield route(distance_transform_edt)
            case Measure() | Reconstruct() | TotalVariation() | Frangi():
                yield self.portable_route(work, CUPY, inputs)
            case Rotation():
                how = (self.upload(work.matrix), work.offset.tolist())
                yield route(import_module("cucim.skimage._vendored.ndimage").affine_transform, *how, order=work.order)
            case TopHat():
                yield route(morphology.white_tophat, self.upload(work.footprint))
