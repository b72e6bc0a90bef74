"""The rows of labels, holes, tables, lists, distances and floods."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .blobs import block_of, into_block, mirrored
from .data import Array, Image, RandomData
from .portable import EXACT, Modules, Portable, Symmetric


class OfObjects(Portable):
    is_released = False
    tolerance: float = 0

    @property
    def title(self) -> str:
        return self.pipeline


class Label(OfObjects):
    pipeline = "label"

    @property
    def output(self) -> Image:
        return replace(self.image, type="u32")

    def compute(self, modules: Modules, *inputs: Any) -> Any:
        return modules.ndimage.label(inputs[0])[0]


class FillHoles(OfObjects):
    pipeline = "fill_holes"

    def compute(self, modules: Modules, *inputs: Any) -> Any:
        return modules.ndimage.binary_fill_holes(inputs[0])

    def expected(self, inputs: Sequence[Array], points: Array) -> Array:
        """By labels, which takes a tenth of the time."""
        background, _ = EXACT.ndimage.label(np.pad(inputs[0] == 0, 1, constant_values=True))
        return np.asarray(background[tuple(points.T + 1)][:, None] != 1, np.float64)


class Measure(OfObjects):
    """The labels of a mask, and the blobs as their intensity."""

    PROPERTIES = ("label", "area", "centroid", "bbox", "intensity_mean")
    title = "measure count, centroid, box and mean"
    tolerance = 2e-6

    @property
    def capacity(self) -> int:
        """A hard picture gets little more room than its objects need."""
        spacings = {"checks": (2, 2), "noise": (32, 16), "specks": (15, 48)}  # in an image, and in a volume
        if self.image.content not in spacings:
            return 2**17
        return self.image.elements // spacings[self.image.content][len(self.image.shape) - 2] + 2

    @property
    def pipeline(self) -> str:
        return f"in0,in1 | measure columns=label,count,centroid,box,mean capacity={self.capacity}"

    @property
    def inputs(self) -> tuple[Image, ...]:
        return replace(self.image, type="i32"), self.random_inputs[1]

    @property
    def random_inputs(self) -> tuple[Image, ...]:
        return self.image, replace(self.image, type="f32", content="blobs")

    def arrays(self, data: RandomData) -> list[Array]:
        mask, intensity = super().arrays(data)
        return [EXACT.ndimage.label(mask)[0], intensity]

    @property
    def output(self) -> Image:
        return Image("f32", (self.capacity,), 3 + 3 * len(self.image.shape))

    def compute(self, modules: Modules, *inputs: Any) -> Any:
        return modules.skimage("measure").regionprops_table(*inputs, self.PROPERTIES)

    def as_output(self, returned: Any, download: Callable[[Any], Array]) -> Array:
        """cuCIM gives the columns in an order of its own."""
        names = sorted(returned, key=lambda name: (self.PROPERTIES.index(name.partition("-")[0]), name))
        rows = np.column_stack([download(returned[name]) for name in names])
        table = np.zeros(self.output.array_shape)
        table[rows[:, 0].astype(int)] = rows
        return table

    def landmarks(self, inputs: Sequence[Array]) -> list[Array]:
        return [np.linspace(1, min(inputs[0].max(), self.capacity - 1), 1000, dtype=int)[:, None]]

    def expected(self, inputs: Sequence[Array], points: Array) -> Array:
        labels, intensity = inputs
        # Only the objects that are asked for get a box, since there may be millions.
        numbers = np.zeros(max(labels.max() + 1, self.capacity), np.int16)
        numbers[points[:, 0]] = np.arange(1, len(points) + 1)
        numbers[0] = 0
        boxes = EXACT.ndimage.find_objects(numbers[labels], len(points))
        rows = np.full((len(points), self.output.channels), np.nan)
        for row, (label,), box in zip(rows, points, boxes, strict=True):
            if box:
                inside, starts = labels[box] == label, [part.start for part in box]
                axes = range(inside.ndim)
                profiles = [inside.sum(axis=tuple(other for other in axes if other != axis)) for axis in axes]
                centroid = np.add([np.average(range(len(each)), weights=each) for each in profiles], starts)
                mean = intensity[box][inside].mean(dtype=float)
                row[:] = label, inside.sum(), *centroid, *starts, *(part.stop for part in box), mean
        return rows


class Coordinates(OfObjects):
    SHARE = 1e-3
    title = f"coordinates of {SHARE:.1%}"

    @property
    def random_inputs(self) -> tuple[Image, ...]:
        return (replace(self.image, type="u16", content="uniform"),)

    def arrays(self, data: RandomData) -> list[Array]:
        return [(super().arrays(data)[0] < self.SHARE * 2**16).view(np.uint8)]

    @property
    def output(self) -> Image:
        return Image("i32", (int(2 * self.SHARE * self.image.elements) + 16, len(self.image.shape)))

    @property
    def pipeline(self) -> str:
        return f"coordinates capacity={self.output.shape[0]}"

    def compute(self, modules: Modules, *inputs: Any) -> Any:
        return modules.numpy.argwhere(inputs[0])

    def as_output(self, returned: Any, download: Callable[[Any], Array]) -> Array:
        return np.pad(download(returned), [(0, self.output.shape[0] - len(returned)), (0, 0)], constant_values=-1)


class Distance(Symmetric):
    title = pipeline = "distance"
    is_released = False

    @property
    def output(self) -> Image:
        return replace(self.image, type="f32")

    def compute(self, modules: Modules, *inputs: Any) -> Any:
        return modules.ndimage.distance_transform_edt(inputs[0])


class DistanceToFew(Distance):
    """Of a mask with few zeros, which need not be symmetric."""

    def expected(self, inputs: Sequence[Array], points: Array) -> Array:
        zeros = np.column_stack(np.unravel_index(np.flatnonzero(inputs[0] == 0), self.image.shape))
        return np.array([[np.linalg.norm(zeros - point, axis=1).min()] for point in points])


class Reconstruct(Symmetric):
    DEPTH = 100 / 4095  # as 100 is of 12 bits
    title = "reconstruct from below itself"
    pipeline = f'lowered = expr f="a - {DEPTH}"; lowered,in0 | reconstruct'
    is_released = False

    def compute(self, modules: Modules, *inputs: Any) -> Any:
        return modules.skimage("morphology").reconstruction(inputs[0] - self.DEPTH, inputs[0])


class Watershed(OfObjects):
    """Of a mask's distances, from their peaks. Noise makes all heights differ, so that no rule for ties matters."""

    title = "watershed of distances"
    pipeline = "in0,in1,in2 | watershed"
    NOISE = 0.5

    @property
    def inputs(self) -> tuple[Image, ...]:
        return replace(self.image, type="f32"), self.output, self.image

    @property
    def random_inputs(self) -> tuple[Image, ...]:
        return (self.image,)

    @property
    def output(self) -> Image:
        return replace(self.image, type="i32")

    def arrays(self, data: RandomData) -> list[Array]:
        """A wall round the block keeps its mirror images apart."""
        mask = np.pad(block_of(super().arrays(data)[0])[(slice(1, -1),) * len(self.image.shape)], 1)
        rough = EXACT.ndimage.distance_transform_edt(mask) + self.NOISE * np.random.default_rng(7).random(mask.shape)
        heights = np.argsort(np.argsort(-rough, axis=None)).reshape(mask.shape).astype(np.float32)
        markers, _ = EXACT.ndimage.label((heights == EXACT.ndimage.minimum_filter(heights, 7)) & (mask > 0))
        return list(map(mirrored, (heights, markers, mask)))

    def compute(self, modules: Modules, *inputs: Any) -> Any:
        return modules.skimage("segmentation").watershed(*inputs[:2], mask=inputs[2])

    def expected(self, inputs: Sequence[Array], points: Array) -> Array:
        labels = self.compute(EXACT, *map(block_of, inputs))
        return np.asarray(labels[tuple(into_block(points, self.image.shape).T)][:, None], np.float64)
