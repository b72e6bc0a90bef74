"""Stores ImageMagick's result for each case in the *.cases files here. README.md describes the formats."""

import argparse
import shlex
import subprocess
import tempfile
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PHOTOGRAPH = HERE.parents[1] / "client" / "samples" / "coffee.png"
WIDTH, HEIGHT = 64, 48
CORNERS = {"first": (150, 80), "second": (290, 150)}
CHANNELS = {"gray": [1], "graya": [1, 3], "rgb": [0, 1, 2], "rgba": [0, 1, 2, 3]}
RAW_FLOATS = ["-depth", "32", "-endian", "LSB", "-define", "quantum:format=floating-point"]


@dataclass(frozen=True)
class Case:
    name: str
    picture: str
    options: dict[str, str]
    operation: list[str]


def read_cases(path: Path) -> Iterator[Case]:
    for line in path.read_text().splitlines():
        if line and not line.startswith("#"):
            head, _, operation = line.split(" :: ")
            name, picture, *options = head.split()
            yield Case(name, picture, dict(option.split("=") for option in options), shlex.split(operation))


def run(magick: str, *arguments: str) -> bytes:
    return subprocess.run([magick, *arguments], check=True, stdout=subprocess.PIPE).stdout


def write_input(magick: str, name: str) -> None:
    """A crop of the photograph. Its alpha is a set of slanted ramps with fully transparent and opaque bands."""
    left, top = CORNERS[name]
    colours = run(magick, str(PHOTOGRAPH), "-crop", f"{2 * WIDTH}x{2 * HEIGHT}+{left}+{top}", "-sample", "50%", "rgb:-")
    pixels = bytearray()
    for i in range(WIDTH * HEIGHT):
        y, x = divmod(i, WIDTH)
        ramp = (19 * x + 11 * y if name == "first" else 23 * y - 7 * x) % 400
        pixels += colours[3 * i : 3 * i + 3] + bytes([min(max(ramp - 60, 0), 255)])
    (HERE / f"{name}.rgba").write_bytes(pixels)


def input_arguments(name: str, picture: str, folder: Path) -> list[str]:
    layout, size = picture.split(":")
    width, height = map(int, size.split("x"))
    if width > WIDTH or height > HEIGHT:
        raise ValueError(f"{picture} is larger than {WIDTH}x{HEIGHT}")
    pixels = (HERE / f"{name}.rgba").read_bytes()
    places = [4 * (y * WIDTH + x) + c for y in range(height) for x in range(width) for c in CHANNELS[layout]]
    (folder / name).write_bytes(array("f", [pixels[place] / 255 for place in places]).tobytes())
    return ["-size", size, f"{layout}:{folder / name}"]


def write_result(magick: str, case: Case, results: Path) -> None:
    layout = case.options.get("out", case.picture.split(":")[0])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arguments = [*RAW_FLOATS, *input_arguments("first", case.picture, folder)]
        if "second" in case.options:
            arguments += input_arguments("second", case.options["second"], folder)
        size = run(magick, *arguments, *case.operation, "-print", "%w %h", f"{layout}:{folder / 'result'}")
        header = size + f" {len(CHANNELS[layout])}\n".encode()
        (results / f"{case.name}.raw").write_bytes(header + (folder / "result").read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="*", type=Path, default=sorted(HERE.glob("*.cases")), help="default: all")
    parser.add_argument("--magick", default="magick", help="the program of ImageMagick 7, built with Q16 and HDRI")
    arguments = parser.parse_args()
    if b"Q16-HDRI" not in run(arguments.magick, "-version"):
        parser.error(f"{arguments.magick} is not built with Q16 and HDRI")
    for name in CORNERS:
        write_input(arguments.magick, name)
    for path in arguments.lists:
        results = HERE / path.stem
        results.mkdir(exist_ok=True)
        for stale in results.glob("*.raw"):
            stale.unlink()
        for case in read_cases(path):
            write_result(arguments.magick, case, results)


if __name__ == "__main__":
    main()
