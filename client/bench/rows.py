"""The table's rows. Those of a family, such as U-odd and U-rgb, share the name before the dash."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .blobs import REPEATS
from .data import Image
from .fourier_works import Cosines, RichardsonLucy, SpectralFilter, Transform
from .geometry_works import BackProjection, Cumsum, Rotation, Sort
from .goals import (
    CPU_ROW_GOAL,
    CPU_TRANSFORM_GOALS,
    HARD_PICTURE_FACTOR,
    AheadOfPeer,
    AheadOfRelease,
    AtLeastRate,
    Goal,
    OneLaunch,
    ShareOfCopy,
    TimeOfRow,
)
from .method_works import Frangi, TotalVariation
from .object_works import Coordinates, Distance, DistanceToFew, FillHoles, Label, Measure, Reconstruct, Watershed
from .photo_works import Equalize, Halve, UnsharpMask
from .pictures import Picture
from .window_works import Blur, Derivatives, DifferenceOfGaussians, DilateByBall, Heat, Quantiles, Spots, TopHat
from .works import Box, Convolve, Dilate, Gaussian, Median, Product, Sum, Transpose, UnfusedWorkflow, Work, Workflow

FILTER_PEERS = ("npp", "opencv-opencl", "jax", "cucim", "cupy", "pyclesperanto", "opencv", "libvips", "cc3d", "scipy")
TRANSFORM_PEERS = ("cufft", "clfft", "fftw", "vkfft")
STREAMING_ROW = "ST"  # has a table of its own, and runs only when it is named
SWEEP = "FS"  # a family of seeded transforms, which also runs only when it is named
SWEEP_ROWS = 200


@dataclass(frozen=True)
class Row:
    name: str
    work: Work
    gpu_goals: list[Goal]  # none for a row that only serves as another's baseline
    offset: int = 0  # of our input and output in their buffers, in bytes
    peers: tuple[str, ...] = FILTER_PEERS
    cpu_goals: tuple[Goal, ...] = (CPU_ROW_GOAL,)

    @property
    def family(self) -> str:
        return self.name.partition("-")[0]


def transform_row(name: str, kind: str, shape: tuple[int, ...], rank: int, lead: float) -> Row:
    work = Transform(Image(kind, shape, content="signed"), rank)
    return Row(name, work, [AheadOfPeer(lead, "cuFFT")], peers=TRANSFORM_PEERS, cpu_goals=CPU_TRANSFORM_GOALS)


def transform_rows(side: int, volume_side: int) -> list[Row]:
    """On a GPU the batches have 2^25 points and the single transforms 2^24. On a CPU all have 2^22 to 2^24."""
    row = transform_row
    points = side * side // 2
    long = min(points, 2**20)
    square, cube = (side // 2,) * 2, (min(volume_side, 256),) * 3
    field = Image("f32", (volume_side * 3 // 4,) * 3, content="signed")
    return [
        row("F1-1024", "c64", (points // 1024, 1024), 1, 0.9),
        row("F1-4096", "c64", (points // 4096, 4096), 1, 0.9),
        row("F1-1000", "c64", (points // 1024, 1000), 1, 0.9),
        row("F2-prime", "c64", (points // 1024, 1009), 1, 0.6),
        row("F2-long", "c64", (points // long, long), 1, 0.6),
        row("F3-2d", "c64", square, 2, 1.15),
        row("F3-3d", "c64", cube, 3, 0.8),
        row("F4", "c64", (points // 1700, 1700), 1, 0.9),
        row("F5", "c64", (points // 16384, 16384), 1, 0.95),
        row("F6", "c64", (2000 * points // 2**25 or 1, 128, 128), 2, 1.5),
        Row("F7", SpectralFilter(field), [AheadOfPeer(1.7, "cuFFT")], peers=("cufft", "scipy")),
        Row("DCT", Cosines(Image("f32", square, content="signed")), [AheadOfPeer(5, "CuPy")]),
        row("FR-1024", "f32", (points // 1024, 1024), 1, 0.9),
        row("FR-2d", "f32", square, 2, 0.8),
        row("FD-1024", "c128", (points // 1024, 1024), 1, 0.9),
        row("FD-2d", "c128", square, 2, 0.8),
    ]


def sweep_rows(side: int) -> list[Row]:
    """On a GPU they have 2^21 to 2^23 elements. A third of the lengths are any number, a third have factors up to 7,
    and a third are powers of 2."""
    generator = np.random.default_rng(6)
    smooth = np.array([length for length in range(4, 2**15) if (2**15 * 3**9 * 5**6 * 7**5) % length == 0])
    rows = []
    for number in range(1, SWEEP_ROWS + 1):
        rank, elements = int(generator.integers(1, 4)), side * side / 2 ** generator.uniform(3, 5)
        longest = min(2 * elements ** (1 / rank), 2**15)
        wanted = np.exp(generator.uniform(np.log(longest) / 2, np.log(longest), rank))
        families = (wanted, smooth[np.abs(smooth[:, None] - wanted).argmin(axis=0)], 2 ** np.rint(np.log2(wanted)))
        lengths = tuple(map(int, families[number % 3]))
        batch = math.ceil(elements / math.prod(lengths))
        image = Image(str(generator.choice(["f32", "c64"])), lengths, content="signed", batch=batch)
        row = Row(f"{SWEEP}-{number}", Transform(image, rank), [AheadOfPeer(0.8, "cuFFT")], peers=("cufft", "fftw"))
        rows.append(row)
    return rows


def blob_images(side: int, volume_side: int) -> tuple[Image, Image]:
    """At full size on a GPU: 6000x7000 and 200x700x900, which no tile divides."""

    def scaled(scale: float, *shape: int) -> Image:
        return Image("f32", tuple(REPEATS * int(length * scale / REPEATS) for length in shape), content="blobs")

    return scaled(side / 8192, 6000, 7000), scaled(volume_side / 512, 200, 700, 900)


def window_rows(image: Image, volume: Image) -> list[Row]:
    stack = replace(volume, type="u16")
    half = replace(volume, shape=(REPEATS * (volume.shape[0] // (2 * REPEATS)), *volume.shape[1:]))
    cpu_heat = (CPU_ROW_GOAL, AheadOfRelease(2))
    return [
        Row("W-heat", Heat(image, 8), [AheadOfPeer(3, "JAX")], cpu_goals=cpu_heat),
        Row("W-stages", Heat(image, 8, written_out=True), [AheadOfPeer(3, "JAX")], cpu_goals=cpu_heat),
        Row("W-dog", DifferenceOfGaussians(image), [OneLaunch()]),
        Row("W-grad", Derivatives(volume, "gradient_magnitude", 1.5), [AheadOfRelease(1.8)]),
        Row("W-log", Derivatives(volume, "laplacian_of_gaussian", 2), [AheadOfRelease(1.4)]),
        Row("W-spots", Spots(stack), [AheadOfRelease(1.6)]),
        Row("G6", Blur(stack, (1, 3, 3)), [AheadOfRelease(1.5)]),
        Row("T", Blur(replace(image, fortran=True), (3, 3)), [TimeOfRow("T-c", 1.1)]),
        Row("T-c", Blur(image, (3, 3)), [], peers=(), cpu_goals=()),
        Row("D-ball", DilateByBall(replace(volume, type="u8"), 4), [AheadOfRelease(4)]),
        Row("D-disk", TopHat(replace(image, type="u16"), 15), [AheadOfRelease(2)]),
        Row("Q", Quantiles(stack), [AheadOfRelease(1.8)]),
        Row("TV", TotalVariation(half), [AheadOfPeer(10)], peers=("cucim", "scipy")),
        Row("FG", Frangi(half), [AheadOfPeer(15)], peers=("cucim", "scipy")),
    ]


def pair(name: str, make: Callable[[Image], Work], images: Sequence[Image], *leads: float) -> list[Row]:
    """On the image, and on the volume."""
    kinds = zip(("image", "volume"), images, leads, strict=True)
    return [Row(f"{name}-{kind}", make(image), [AheadOfPeer(lead)]) for kind, image, lead in kinds]


def geometry_rows(side: int, image: Image, volume: Image) -> list[Row]:
    def scaled(*shape: int) -> Image:
        return Image("f32", tuple(length * side // 8192 for length in shape))

    beams = BackProjection(scaled(1800, 64, 2048))
    updates = AtLeastRate(beams.image.shape[0] * beams.output.elements, 1e12, "updates")
    return [
        *pair("A1", lambda each: Rotation(each, 1), (image, volume), 2, 2),
        *pair("A3", lambda each: Rotation(each, 3), (image, volume), 12, 4),
        Row("SC", Cumsum(image), [AheadOfPeer(10)]),
        Row("SO", Sort(scaled(1800, 32, 2560)), [AheadOfPeer(8)]),
        Row("BP", beams, [updates], peers=(), cpu_goals=()),
    ]


def hard_rows(name: str, make: Callable[[Image], Work], mask: Image, *pictures: Picture) -> list[Row]:
    """Each is held against the same work on the blobs, in the row of this name."""
    goal = TimeOfRow(name, HARD_PICTURE_FACTOR)
    return [
        Row(f"{name}-{each}", make(replace(mask, content=each)), [goal], peers=(), cpu_goals=(goal,))
        for each in pictures
    ]


def object_rows(image: Image, volume: Image) -> list[Row]:
    masks = [replace(each, type="u8", content="mask") for each in (image, volume)]
    smaller = tuple(
        REPEATS * int(length / parts / REPEATS) for length, parts in zip(image.shape, (2, 1.75), strict=True)
    )
    return [
        *pair("L", Label, masks, 4, 4),
        *pair("DT", Distance, masks, 4, 8),
        *pair("FH", FillHoles, masks, 6, 6),
        *pair("ME", Measure, masks, 5, 20),
        *hard_rows("L-image", Label, masks[0], "spiral", "checks", "noise", "solid"),
        *hard_rows("L-volume", Label, masks[1], "checks", "noise"),
        *hard_rows("DT-image", DistanceToFew, masks[0], "solid", "slope"),
        *hard_rows("DT-volume", DistanceToFew, masks[1], "solid", "slope"),
        *hard_rows("FH-image", FillHoles, masks[0], "spiral", "checks", "pores"),
        *hard_rows("FH-volume", FillHoles, masks[1], "pores"),
        *hard_rows("ME-image", Measure, masks[0], "checks", "noise", "specks", "solid"),
        *hard_rows("ME-volume", Measure, masks[1], "noise"),
        Row("CO", Coordinates(masks[1]), [AheadOfPeer(5)]),
        Row("RE", Reconstruct(replace(image, shape=smaller)), [AheadOfPeer(10)], peers=("cucim", "scipy")),
        Row("WS", Watershed(masks[1]), [AheadOfPeer(200)], peers=("skimage", "scipy")),
    ]


def all_rows(side: int, volume_side: int) -> list[Row]:
    f32 = Image("f32", (side, side))
    u8 = Image("u8", (side, side))
    u16 = Image("u16", (side, side))
    rgba = Image("u8", (side, side), 4)
    stack = Image("f32", (volume_side // 2, volume_side, volume_side))
    image, volume = blob_images(side, volume_side)
    return [
        Row("G1", Gaussian(f32, 1), [AheadOfPeer(5), ShareOfCopy(0.8)]),
        Row("G2", Gaussian(f32, 2), [AheadOfPeer(5), ShareOfCopy(0.7)]),
        Row("G3", Gaussian(f32, 8), [AheadOfPeer(6)]),
        Row("G4", Gaussian(rgba, 2), [AheadOfRelease(1.8)]),
        Row("G5", Gaussian(Image("f32", (volume_side,) * 3), 2), [AheadOfPeer(12)]),
        Row("G7", Gaussian(rgba, 4), [AheadOfRelease(2)]),
        Row("C3", Convolve(f32, 3), [ShareOfCopy(0.9)]),
        Row("C5", Convolve(f32, 5), [ShareOfCopy(0.85)]),
        Row("C7", Convolve(f32, 7), [AheadOfPeer(4)]),
        Row("C15", Convolve(f32, 15), [AheadOfPeer(2.5)]),
        Row("U-odd", Gaussian(Image("f32", (side - 1, side - 1)), 2), [TimeOfRow("G2", 1.5)]),
        Row("U-offset", Gaussian(f32, 2), [TimeOfRow("G2", 1.5)], offset=4),
        Row("U-rgb", Gaussian(Image("u8", (side, side), 3), 2), [AheadOfRelease(1.5)]),
        Row("B", Box(f32, 31), [ShareOfCopy(0.45)]),
        Row("D", Dilate(u8, 15), [ShareOfCopy(1 / 8)]),
        Row("M3", Median(u8, 3), [AheadOfPeer(2)]),
        Row("M5", Median(u8, 5), [AheadOfPeer(2)]),
        Row("M7", Median(u8, 7), [AheadOfPeer(4)]),
        Row("M15", Median(u8, 15), [AheadOfRelease(1.7)]),
        Row("MF-3", Median(f32, 3), [AheadOfPeer(2)]),
        Row("MF-5", Median(f32, 5), [AheadOfPeer(2)]),
        Row("P-expr", Product(f32), [ShareOfCopy(0.85)]),
        Row("P-sum", Sum(f32), [AheadOfPeer(1, "CuPy")]),
        Row("FU", Workflow(u16), [OneLaunch(), TimeOfRow("FU-separate", 1 / 1.5)]),
        Row("FU-separate", UnfusedWorkflow(u16), [], peers=(), cpu_goals=()),
        Row("R", Halve(rgba), [AheadOfRelease(1.5)]),
        Row("S", UnsharpMask(rgba, 2), [AheadOfRelease(1.5)]),
        Row("E", Equalize(u8), [AheadOfPeer(2)]),
        Row("X-image", Transpose(image), [ShareOfCopy(0.8)], peers=("cupy", "opencv")),
        Row("X-volume", Transpose(volume), [ShareOfCopy(0.8)], peers=("cupy",)),
        *window_rows(image, volume),
        *geometry_rows(side, image, volume),
        *object_rows(image, volume),
        *transform_rows(side, volume_side),
        Row("C63", Convolve(f32, 63), [AheadOfPeer(3, "CuPy")], peers=("cupy", "cufft", "opencv")),
        Row("RL", RichardsonLucy(stack, 31, 10), [AheadOfPeer(1.5)], peers=("cufft",), cpu_goals=()),
    ]


def select_rows(rows: list[Row], names: list[str]) -> list[Row]:
    """The named rows and families, and the rows that their goals refer to."""
    wanted = set()
    for name in names:
        matches = [row for row in rows if name.lower() in (row.name.lower(), row.family.lower())]
        if not matches and name.upper() != STREAMING_ROW:
            known = ", ".join(row.name for row in rows if row.family != SWEEP)
            raise ValueError(f"there is no row '{name}'; the rows are {known}")
        wanted |= {row.name for row in matches}
        wanted |= {goal.row for row in matches for goal in row.gpu_goals if isinstance(goal, TimeOfRow)}
    return [row for row in rows if row.name in wanted]
