"""Times the library, and the copy that it is held against."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from ctypes import c_uint, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from . import opencl
from .clfilter import Buffer, Library, Plan
from .data import Array, Recipe
from .opencl import BUFFER_GRAIN, PROFILING_END, Queue
from .photo_filters import PhotoFilter
from .reference import Reference
from .results import RowResult
from .rows import Row
from .timing import Runs, median_ms, medians_by_turns
from .works import Work

COPY_SOURCE = """
kernel void copy(global const uint4* source, global uint4* target) {
  target[get_global_id(0)] = source[get_global_id(0)];
}

// For more input than output. The test of the value keeps the compiler from dropping the reads that are not copied.
kernel void copy_some(global const uint4* source, global uint4* target, uint written) {
  const size_t i = get_global_id(0);
  const uint4 value = source[i];
  if (i < written) target[i] = value;
  else if ((value.x ^ value.y) == 0x9E3779B9 && (value.z ^ value.w) == 0x7F4A7C15) target[0] = value;
}
"""
COPY_GROUP = BUFFER_GRAIN // 16

# Independent chains of multiply-adds, whose sum keeps the compiler from dropping them.
PEAK_SOURCE = """
kernel void peak(global float* target) {
  const float gain = 1 - get_global_id(0) * 0x1p-30f;
  float16 a = (float16)(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16), b = -a, c = 2 * a, d = 3 * a;
  _Pragma("unroll 8") for (int turn = 0; turn < 1024; ++turn) {
    a = a * gain + 1, b = b * gain + 1, c = c * gain + 1, d = d * gain + 1;
  }
  const float16 sum = a + b + c + d;
  if (any(sum == 0.125f)) target[0] = 1;
}
"""
PEAK_MULTIPLY_ADDS, PEAK_ITEMS_PER_UNIT = 64 * 1024, 4096


def device_runs(queue: Queue, enqueue: Callable[[], c_void_p]) -> Runs:
    """A run is timed from the end of the one before, behind which it was waiting in the queue. That counts the gaps
    between launches, and none of the host's time."""

    def runs(count: int) -> list[float]:
        queue.give_head_start(count + 1)
        events = [enqueue() for _ in range(count + 1)]
        queue.finish()
        ends = [opencl.event_ns(event, PROFILING_END) for event in events]
        for event in events:
            opencl.call("clReleaseEvent", event)
        return [(end - start) / 1e6 for start, end in itertools.pairwise(ends)]

    return runs


class Job(ExitStack):
    """A row's baked plans and its buffers. The inputs lie in one buffer, which the copy can then read in one sweep."""

    def __init__(self, library: Library, queue: Queue, recipes: Sequence[Recipe], solver: str, offset: int) -> None:
        super().__init__()
        self._queue, self._offset, self._output = queue, offset, recipes[-1].output
        images = recipes[0].inputs
        with ExitStack() as owner:
            *offsets, end = itertools.accumulate((image.nbytes for image in images), initial=offset)
            self.source = queue.buffer(owner, end)
            self.inputs = [Buffer(self.source, start) for start in offsets]
            self.plans: list[Plan] = []
            self._outputs: list[Buffer] = []
            for recipe in recipes:
                self.plans.append(Plan(owner, library, queue, recipe, {"solver": solver}))
                self.target = queue.buffer(owner, offset + recipe.output.nbytes)
                self._outputs.append(Buffer(self.target, offset))
            self.push(owner.pop_all())
        self.bake_ms = sum(plan.bake_ms for plan in self.plans)

    @property
    def passes(self) -> list[dict[str, Any]]:
        return [each for plan in self.plans for each in plan.passes]

    @property
    def compiled(self) -> bool:
        return any(each["program"] == "compiled" for each in self.passes)

    def upload(self, arrays: Sequence[Array]) -> None:
        for buffer, array in zip(self.inputs, arrays, strict=True):
            self._queue.write(self.source, buffer.offset, array)

    def download(self) -> Array:
        return self._queue.read(self.target, self._offset, np.empty(self._output.array_shape, self._output.dtype))

    def enqueue(self) -> c_void_p:
        inputs = self.inputs
        for plan, output in zip(self.plans[:-1], self._outputs, strict=False):
            opencl.call("clReleaseEvent", plan.enqueue(inputs, output))
            inputs = [output]
        return self.plans[-1].enqueue(inputs, self._outputs[-1])


class Ours:
    def __init__(self, library: Path, queue: Queue, solver: str, release: Path | None = None) -> None:
        self.library, self._queue, self._solver = Library(library), queue, solver
        self.release = Library(release) if release else None
        # Built first, so that the compiler's start-up is not charged to the first row's bake.
        self._copy = queue.kernel(COPY_SOURCE, "copy")
        self._copy_some = queue.kernel(COPY_SOURCE, "copy_some")
        self.multiply_adds_per_ms = self._measure_peak()

    def measure(self, row: Row, inputs: Sequence[Array], reference: Reference) -> RowResult:
        result, output = self.run(row.work, inputs, row.offset, row.work.released_recipes)
        result.error = reference.difference(reference.sample(output))
        return result

    def run(
        self, work: Work | PhotoFilter, inputs: Sequence[Array], offset: int = 0, released: Sequence[Recipe] = ()
    ) -> tuple[RowResult, Array]:
        """The times, and the output, which is still to be checked."""
        with ExitStack() as owner:
            job = owner.enter_context(Job(self.library, self._queue, work.recipes, self._solver, offset))
            jobs = [job]
            if self.release and released:
                jobs.append(owner.enter_context(Job(self.release, self._queue, released, "auto", offset)))
            for each in jobs:
                each.upload(inputs)
            ms, *release_ms = medians_by_turns([device_runs(self._queue, each.enqueue) for each in jobs])
            output = job.download()  # before the copy overwrites it
            copy_ms = self._copy_ms(job, sum(image.nbytes for image in work.inputs), work.output.nbytes)
            multiply_adds = work.multiply_adds * work.output.elements if isinstance(work, Work) else 0
            result = RowResult(
                work=f"{work.title}, {work.inputs[0]}" + (f", at a {offset}-byte offset" if offset else ""),
                elements=work.inputs[0].elements,
                ms=ms,
                copy_ms=copy_ms,
                floor_ms=max(copy_ms, multiply_adds / self.multiply_adds_per_ms),
                launches=len(job.passes),
                scratch_bytes=sum(plan.scratch_bytes for plan in job.plans),
                bake_ms=job.bake_ms,
                compiled=job.compiled,
                choices=[choice for plan in job.plans for choice in plan.choices],
                error=None,
                release_ms=next(iter(release_ms), None),
            )
            return result, output

    def _measure_peak(self) -> float:
        queue = self._queue
        units = opencl.number_info("clGetDeviceInfo", queue.device, opencl.DEVICE_MAX_COMPUTE_UNITS, c_uint)
        kernel, target, items = queue.kernel(PEAK_SOURCE, "peak"), queue.buffer(queue, 4), units * PEAK_ITEMS_PER_UNIT
        return items * PEAK_MULTIPLY_ADDS / self._device_ms(lambda: queue.launch(kernel, items, 128, target))

    def _copy_ms(self, job: Job, input_bytes: int, output_bytes: int) -> float:
        read, written = (-(-size // BUFFER_GRAIN) * COPY_GROUP for size in (input_bytes, output_bytes))
        kernel, extra = (self._copy, []) if read == written else (self._copy_some, [c_uint(written)])
        return self._device_ms(lambda: self._queue.launch(kernel, read, COPY_GROUP, job.source, job.target, *extra))

    def _device_ms(self, enqueue: Callable[[], c_void_p]) -> float:
        runs = device_runs(self._queue, enqueue)
        return median_ms(runs, runs(1)[0])
