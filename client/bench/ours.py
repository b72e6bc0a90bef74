"""Times the library, and the copy that it is held against."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from ctypes import c_void_p
from pathlib import Path

from . import opencl
from .clfilter import Buffer, Library, Plan
from .data import Array
from .opencl import BUFFER_GRAIN, PROFILING_END, PROFILING_START, Queue
from .reference import Reference
from .results import RowResult
from .rows import Row
from .timing import median_ms

COPY_SOURCE = """
kernel void copy(global const uint4* source, global uint4* target) {
  target[get_global_id(0)] = source[get_global_id(0)];
}
"""
COPY_GROUP = BUFFER_GRAIN // 16


class Job(ExitStack):
    """A row's baked plan and its buffers. The inputs lie in one buffer, which the copy can then read in one sweep."""

    def __init__(self, library: Library, queue: Queue, row: Row, solver: str) -> None:
        super().__init__()
        work = row.work
        with ExitStack() as owner:
            self.plan = Plan(owner, library, queue, work.pipeline, work.inputs, work.output, solver)
            *offsets, end = itertools.accumulate((image.nbytes for image in work.inputs), initial=row.offset)
            self.source = queue.buffer(owner, end)
            self.target = queue.buffer(owner, row.offset + work.output.nbytes)
            self.inputs = [Buffer(self.source, offset) for offset in offsets]
            self.output = Buffer(self.target, row.offset)
            self.push(owner.pop_all())

    def enqueue(self) -> c_void_p:
        return self.plan.enqueue(self.inputs, self.output)


class Ours:
    def __init__(self, library: Path, queue: Queue, solver: str) -> None:
        self.library, self._queue, self._solver = Library(library), queue, solver
        # Built first, so that the compiler's start-up is not charged to the first row's bake.
        self._copy = queue.kernel(COPY_SOURCE, "copy")

    def measure(self, row: Row, inputs: Sequence[Array], reference: Reference) -> RowResult:
        work = row.work
        with Job(self.library, self._queue, row, self._solver) as job:
            for buffer, array in zip(job.inputs, inputs, strict=True):
                self._queue.write(job.source, buffer.offset, array)
            ms = self._device_ms(job.enqueue, job.plan.launches)
            output = self._queue.read(job.target, row.offset, work.output)
            return RowResult(
                work=f"{work.title}, {work.image}" + (f", at a {row.offset}-byte offset" if row.offset else ""),
                elements=work.image.elements,
                ms=ms,
                copy_ms=self._copy_ms(job, work.output.nbytes),
                launches=job.plan.launches,
                scratch_bytes=job.plan.scratch_bytes,
                bake_ms=job.plan.bake_ms,
                compiled=job.plan.compiled,
                plan=job.plan.description,
                error=reference.difference(reference.sample(output)),
            )

    def _copy_ms(self, job: Job, size: int) -> float:
        items = -(-size // BUFFER_GRAIN) * COPY_GROUP
        return self._device_ms(lambda: self._queue.launch(self._copy, items, COPY_GROUP, job.source, job.target), 1)

    def _device_ms(self, enqueue: Callable[[], c_void_p], launches: int) -> float:
        """An event times only the last launch. Several launches are therefore timed from the end of the run before,
        behind which they were waiting in the queue: that adds one gap between launches, and none of the host's time."""

        def runs(count: int) -> list[float]:
            events = [enqueue() for _ in range(count + 1)]
            self._queue.finish()
            ends = [opencl.event_ns(event, PROFILING_END) for event in events]
            if launches == 1 and opencl.is_launch(events[0]):
                starts = [opencl.event_ns(event, PROFILING_START) for event in events[1:]]
            else:
                starts = ends[:-1]
            for event in events:
                opencl.call("clReleaseEvent", event)
            return [(end - start) / 1e6 for start, end in zip(starts, ends[1:], strict=True)]

        return median_ms(runs, runs(1)[0])
