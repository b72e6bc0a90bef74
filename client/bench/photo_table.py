"""Measures and reports the photographic filters."""

import functools
import statistics
from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np

from .data import RandomData
from .magick import Magick
from .ours import Ours
from .photo_filters import MEAN_LEAD, POINT_SHARE_OF_COPY, PhotoFilter
from .report import figure, outcome, table
from .results import PeerResult, Results, RowResult
from .worker import Worker

PEER = "ImageMagick"
CHECKED_ROW_STEP = 61


def start_magick(owner: ExitStack, library: str, threads: int, data: RandomData, results: Results) -> Worker | None:
    worker = Worker(functools.partial(Magick, library, threads, data))
    owner.callback(worker.stop)
    try:
        results.setting[PEER] = worker.call("version")
    except RuntimeError as error:
        results.setting[PEER] = f"not used: {error}"
        return None
    return worker


def measure(work: PhotoFilter, ours: Ours, magick: Worker | None, data: RandomData) -> RowResult:
    result, output = ours.run(work, data.arrays(work.inputs))
    rows = output[::CHECKED_ROW_STEP]
    if not np.isfinite(rows).all():
        result.error = "is not finite everywhere"
    if magick:
        try:
            ms, theirs = magick.call("measure", work, CHECKED_ROW_STEP)
        except RuntimeError as error:
            result.peers[PEER] = PeerResult(notes=[str(error)])
            return result
        result.peers[PEER] = PeerResult(ms)
        # Thresholds, bins and nearest pixels let rounding decide a few samples either way.
        differing = np.mean(np.abs(rows - theirs) > 1e-4)
        if work.comparable and differing > 0.01:
            result.error = f"differs from ImageMagick's in {differing:.0%} of the samples"
    return result


def cells(work: PhotoFilter, result: RowResult) -> list[str]:
    peer = result.peers.get(PEER, PeerResult())
    verdict = outcome(result.copy_ms / result.ms >= POINT_SHARE_OF_COPY) if work.is_point else ""
    return [
        "`" + work.pipeline.replace("|", "\\|") + "`",
        figure(result.ms),
        figure(result.copy_ms),
        f"{result.ms / result.copy_ms:.2f}x",
        f"{POINT_SHARE_OF_COPY:.0%} of copy" if work.is_point else "",
        "**WRONG**" if result.error else verdict,
        figure(peer.ms) if peer.ms else " ".join(peer.notes) or "-",
        f"{result.lead:.1f}x" if result.lead else "-",
        str(result.launches),
    ]


def markdown(works: list[PhotoFilter], results: Results) -> Iterator[str]:
    yield from (f"- {name}: {value}" for name, value in results.setting.items())
    yield from ("", f"Times are in milliseconds, on {works[0].inputs[0]}.", "")
    header = ["filter", "clfilter", "copy", "times copy", "required", "result", PEER, "lead", "launches"]
    yield from table(header, [cells(work, results.rows[work.title]) for work in works if work.title in results.rows])
    if leads := [result.lead for result in results.rows.values() if result.lead and not result.error]:
        mean = statistics.geometric_mean(leads)
        yield (
            f"Against {PEER}, the geometric mean of {len(leads)} filters is {mean:.1f}x "
            f"({MEAN_LEAD}x required: {outcome(mean >= MEAN_LEAD)})."
        )
        yield ""
    yield from (f"- **Failed**: {failure}" for failure in results.failures)
