"""The command line, and the order in which things are measured."""

import argparse
import dataclasses
import json
import platform
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from . import overheads, photo_table, streaming
from .bakery import bake_ahead
from .chart import lead_chart
from .clfilter import Library
from .cliffs import seek_cliffs
from .data import RandomData
from .efforts import compare_efforts
from .opencl import Device, Queue, choose_device
from .ours import Ours
from .peers.panel import PEERS, Panel
from .photo_filters import photo_filters
from .reference import Reference
from .report import figure, markdown, progress
from .results import Results
from .rows import STREAMING_ROW, Row, all_rows, select_rows, sweep_rows

GPU_SIDES = (8192, 512)
CPU_SIDES = (4096, 256)
GPU_PHOTO_SIDE, CPU_PHOTO_SIDE = 4096, 1024
GPU_PATIENCE_S, CPU_PATIENCE_S = 20, 120
MAGICK = "libMagickWand-7.Q16HDRI.so.10"
LIBRARY = "library/libclfilter.so"
ENQUEUE_PROGRAM = "bin/clfilter-enqueue-cost"


def comma_list(text: str) -> list[str]:
    return text.split(",")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python3 client/bench", description="Times clfilter beside a copy and its peers.")
    add = parser.add_argument
    add("--device", default="", help="an index, gpu, cpu or part of a name (default: a GPU if there is one)")
    add(
        "--rows",
        type=comma_list,
        metavar="LIST",
        help="such as G2,C3,U (default: all but the seeded transforms FS, and ST, which needs 32 GiB on a GPU)",
    )
    add("--peers", type=comma_list, metavar="LIST", help=f"of {', '.join(PEERS)} (default: those for the device)")
    add("--no-peers", dest="peers", action="store_const", const=[], help="time only clfilter and the copy")
    add("--release", type=Path, metavar="DIR", help="the build folder of release 0.1, to time that too")
    add("--patience", type=int, metavar="SECONDS", help="when to give a peer up (default: 20, or 120 on a CPU)")
    add("--no-overheads", dest="overheads", action="store_false", help="skip the overheads and keep the usual caches")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--efforts", action="store_true", help="compare the planning efforts estimate and measure on the rows")
    mode("--cliffs", action="store_true", help="sweep sizes, types and shapes for points that cost too much")
    mode("--photo", action="store_true", help="time the 17 photographic filters in place of the rows")
    mode(
        "--workflows", action="store_true", help="time the example workflows beside CuPy and cuCIM in place of the rows"
    )
    mode("--python", action="store_true", help="time the installed Python package beside CuPy in place of the rows")
    add("--time-limit", type=float, metavar="SECONDS", help="for measuring each row (default: 12, or 40 on a CPU)")
    add("--winners", type=Path, metavar="FILE", help="with --efforts, also write the winners to this tuning file")
    add("--magick", default=MAGICK, metavar="FILE", help="ImageMagick 7's MagickWand library, for --photo on a CPU")
    add("--solver", default="auto", metavar="LIST", help="solvers to force")
    add("--shrink", type=int, default=1, choices=(1, 2, 4, 8, 16), help="divide every side by this, for a quick check")
    add("--json", type=Path, metavar="FILE", help="also write the measurements to this file, after each row")
    add("--chart", type=Path, metavar="FILE", help="also draw the leads over the peers, as SVG")
    build = Path(__file__).parents[2] / "build"
    add("--build", type=Path, default=build, metavar="DIR", help="CMake's build folder")
    return parser


def describe(device: Device, ours: Ours, solver: str) -> dict[str, str]:
    release = {"The release": ours.release.version} if ours.release else {}
    return {
        "Device": f"{device.name}, {device.compute_units} compute units",
        "Driver": f"{device.platform} {device.driver}",
        "Peak": f"{2e-9 * ours.multiply_adds_per_ms:.3g} TFLOP/s in f32 multiply-adds",
        "Host": f"{platform.system()} {platform.machine()}, Python {platform.python_version()}",
        "clfilter": f"{ours.library.version}, solver {solver}",
    } | release


def save(results: Results, file: Path | None) -> None:
    if file:
        file.write_text(json.dumps(dataclasses.asdict(results), indent=1) + "\n")


def start_panel(options: argparse.Namespace, device: Device, rows: list[Row], data: RandomData) -> Panel:
    suited = [name for name, kind in PEERS.items() if ("cpu" if device.is_cpu else "gpu") in kind.devices]
    names = {name for row in rows for name in row.peers}.intersection(
        suited if options.peers is None else options.peers
    )
    patience_s = options.patience or (CPU_PATIENCE_S if device.is_cpu else GPU_PATIENCE_S)
    return Panel(names, device, data, options.build, patience_s)


def measure_rows(options: argparse.Namespace, device: Device, rows: list[Row], data: RandomData) -> Results:
    start = time.perf_counter()
    with ExitStack() as stack:
        panel = start_panel(options, device, rows, data)
        stack.callback(panel.stop)
        release = options.release and options.release / LIBRARY
        if not options.overheads:
            bake_ahead(options.build / LIBRARY, device, [row.work.recipes for row in rows], options.solver)
            if release:
                bake_ahead(release, device, [row.work.released_recipes for row in rows], "auto")
        ours = Ours(options.build / LIBRARY, stack.enter_context(Queue(device)), options.solver, release)
        data.generate([row.work.random_inputs for row in rows])
        results = Results(device.is_cpu, describe(device, ours, options.solver) | panel.versions())
        for row in rows:
            inputs = row.work.arrays(data)
            reference = Reference(row.work, inputs)
            try:
                result = results.rows[row.name] = ours.measure(row, inputs, reference)
            except RuntimeError as error:
                results.failures.append(f"{row.name}: {error}")
                line = str(error)
            else:
                if result.error:
                    results.failures.append(f"{row.name}: the output {result.error}")
                result.peers = panel.measure(row.peers, row.work, reference)
                line = progress(row, results)
            print(f"[{time.perf_counter() - start:3.0f} s] {row.name}: {line}", file=sys.stderr)
            save(results, options.json)
    return results


def run_photo(options: argparse.Namespace, device: Device, data: RandomData) -> Results:
    works = photo_filters((CPU_PHOTO_SIDE if device.is_cpu else GPU_PHOTO_SIDE) // options.shrink)
    titles = [work.title for work in works]
    if unknown := set(options.rows or []) - set(titles):
        raise ValueError(f"there is no filter '{min(unknown)}'; the filters are {', '.join(titles)}")
    works = [work for work in works if work.title in (options.rows or titles)]
    with ExitStack() as stack:
        ours = Ours(options.build / LIBRARY, stack.enter_context(Queue(device)), options.solver)
        data.generate([work.inputs for work in works])
        results = Results(device.is_cpu, describe(device, ours, options.solver))
        magick = None
        if device.is_cpu and options.peers != []:
            magick = photo_table.start_magick(stack, options.magick, device.compute_units, data, results)
        for work in works:
            try:
                result = results.rows[work.title] = photo_table.measure(work, ours, magick, data)
            except RuntimeError as error:
                results.failures.append(f"{work.title}: {error}")
                continue
            if result.error:
                results.failures.append(f"{work.title}: the output {result.error}")
            print(f"{work.title}: {figure(result.ms)} ms", file=sys.stderr)
            save(results, options.json)
    print("\n".join(photo_table.markdown(works, results)).rstrip())
    return results


def measure_overheads(options: argparse.Namespace, device: Device, rows: list[Row], results: Results) -> None:
    try:
        baked = [row for row in rows if row.name in results.rows]
        results.restarts = overheads.measure_restarts(options.build / LIBRARY, device, options.solver, baked)
        results.enqueue = overheads.measure_enqueue(options.build / ENQUEUE_PROGRAM, device)
    except RuntimeError as error:
        results.failures.append(f"overheads: {error}")


def chosen_rows(options: argparse.Namespace, device: Device) -> list[Row]:
    side, volume_side = (side // options.shrink for side in (CPU_SIDES if device.is_cpu else GPU_SIDES))
    rows = all_rows(side, volume_side)
    return select_rows(rows + sweep_rows(side), options.rows) if options.rows else rows


def run_tuning(options: argparse.Namespace, device: Device) -> list[str]:
    library = options.build / LIBRARY
    if options.cliffs:
        failures = seek_cliffs(options, library, device)
    else:
        failures = compare_efforts(options, library, device, chosen_rows(options, device))
    for failure in failures:
        print(f"failed: {failure}")
    return failures


def measure_streaming(options: argparse.Namespace, device: Device, results: Results) -> None:
    side = (streaming.CPU_SIDE if device.is_cpu else streaming.GPU_SIDE) // options.shrink
    with Queue(device) as queue:
        results.streaming = streaming.measure(Library(options.build / LIBRARY), queue, options.solver, side)
    if results.streaming.error:
        results.failures.append(f"{STREAMING_ROW}: the output {results.streaming.error}")


def run_rows(options: argparse.Namespace, device: Device, data: RandomData) -> Results:
    rows = chosen_rows(options, device)
    results = measure_rows(options, device, rows, data)
    if options.overheads:
        measure_overheads(options, device, rows, results)
    if STREAMING_ROW in map(str.upper, options.rows or []):
        measure_streaming(options, device, results)
    print("\n".join(markdown(rows, results)).rstrip())
    return results


def run(options: argparse.Namespace, folder: Path) -> list[str]:
    """Returns what failed."""
    if options.workflows:
        from . import workflow_rows  # it needs the package, CuPy and cuCIM

        return workflow_rows.measure(options.device, options.rows or list(workflow_rows.SHAPES), options.shrink)
    if options.python:
        from . import python_rows  # it needs the package and CuPy, which nothing else does

        sides = (side // options.shrink for side in GPU_SIDES)
        return python_rows.measure(options.device, options.rows or python_rows.ROWS, *sides)
    options.overheads = options.overheads and not (options.photo or options.efforts or options.cliffs)
    for needed in [LIBRARY, ENQUEUE_PROGRAM] if options.overheads else [LIBRARY]:
        if not (options.build / needed).exists():
            raise ValueError(f"{options.build / needed} is missing: build the project first, or give --build")
    for name in options.peers or []:
        if name not in PEERS:
            raise ValueError(f"there is no peer '{name}'; the peers are {', '.join(PEERS)}")
    if options.efforts or options.cliffs:
        return run_tuning(options, choose_device(options.device))
    if options.overheads:
        overheads.use_empty_caches(folder)
    results = (run_photo if options.photo else run_rows)(options, choose_device(options.device), RandomData(folder))
    save(results, options.json)
    if options.chart:
        options.chart.write_text(lead_chart(results))
    return results.failures


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory(prefix="clfilter-bench-") as folder:
            return 1 if run(options, Path(folder)) else 0
    except ValueError as error:
        parser.error(str(error))
    except (ImportError, OSError, RuntimeError) as error:
        parser.exit(1, f"{parser.prog}: {error}\n")
