"""Finds the peers, and times each on its fastest route."""

import functools
import importlib
import itertools
import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from ..data import RandomData
from ..opencl import Device
from ..reference import Reference
from ..results import PeerResult
from ..timing import median_ms
from ..worker import NoAnswerError, Worker, summary
from ..works import Work
from .peer import DeclinedError, Peer, Route


@dataclass(frozen=True)
class PeerKind:
    title: str
    module: str
    class_name: str
    devices: tuple[Literal["cpu", "gpu"], ...]  # where it runs by default
    helper: str = ""  # a file in the build folder, whose path the class takes after the device
    patience_factor: int = 1


# Those that are usually fastest come first, so that the hopeless routes of the others are known as such.
PEERS = {
    "npp": PeerKind("NPP", "npp", "Npp", ("gpu",)),
    "opencv-opencl": PeerKind("OpenCV OpenCL", "opencv", "OpenCvOnDevice", ("gpu",)),
    "jax": PeerKind("JAX", "jax", "Jax", ("gpu",)),
    "cucim": PeerKind("cuCIM", "cucim", "CuCim", ("gpu",), patience_factor=3),  # it compiles many kernels at first
    "cupy": PeerKind("CuPy", "cupy", "CuPy", ("gpu",)),
    "pyclesperanto": PeerKind("pyclesperanto", "clesperanto", "Clesperanto", ("gpu",)),
    "cufft": PeerKind("cuFFT", "cufft", "CuFft", ("gpu",)),
    "opencv": PeerKind("OpenCV", "opencv", "OpenCv", ("cpu",)),
    "libvips": PeerKind("libvips", "libvips", "Libvips", ("cpu",)),
    "clfft": PeerKind("clFFT", "clfft", "ClFft", ("cpu",)),
    "fftw": PeerKind("FFTW", "fftw", "Fftw", ("cpu",)),
    "vkfft": PeerKind("VkFFT", "vkfft", "VkFft", ("cpu", "gpu"), helper="client/bench/libclfilter-vkfft.so"),
    "cc3d": PeerKind("cc3d, edt", "components", "Components", ("cpu",)),
    "skimage": PeerKind("scikit-image on the host", "scipy", "SciPy", ("gpu",), patience_factor=15),
    "scipy": PeerKind("SciPy", "scipy", "SciPy", ("cpu",)),
}

# A route this slow, and this many times behind the best so far, cannot decide a ratio and is timed only once.
HOPELESS_MS = 30
HOPELESS_FACTOR = 4
# A run this long hardly varies.
STEADY_MS = 2000


class Contestant:
    """Lives in the peer's process."""

    def __init__(self, kind: PeerKind, device: Device, data: RandomData, build: Path) -> None:
        module = importlib.import_module(f"{__package__}.{kind.module}")
        self._peer: Peer = getattr(module, kind.class_name)(device, *([build / kind.helper] if kind.helper else []))
        self._data = data
        self._routes: list[tuple[Route, list[str]]] = []
        self._failures: list[str] = []

    def version(self) -> str:
        return self._peer.version

    def prepare(self, work: Work, reference: Reference, most_routes: int | None = None) -> None:
        """Uploads the data, then runs each route once, which compiles its kernels, and checks the result."""
        self._routes, self._failures = [], []
        self._peer.release()
        if not self._peer.accepts(work):
            return
        inputs = [self._peer.upload(array) for array in work.arrays(self._data)]
        output = self._peer.upload(np.zeros(work.output.array_shape, work.output.dtype))
        try:
            routes = list(itertools.islice(self._peer.routes(work, inputs, output), most_routes))
        except DeclinedError as error:
            self._failures.append(str(error))
            return
        for route in routes:
            try:
                self._peer.clear(output)
                returned = route.call()
            except Exception as error:  # the other routes may still work
                self._failures.append(f"{route.name} failed: {summary(error)}")
                continue
            result = np.asarray(route.result(returned)) if route.result else self._peer.download(output)
            samples = reference.sample(result)
            difference = reference.difference(samples)
            if reference.resembles(samples):
                self._routes.append((route, [f"{route.name} {difference}"] if difference else []))
            else:
                self._failures.append(f"{route.name} is not counted: it {difference}")

    def measure(self, best_ms: float) -> PeerResult:
        best = PeerResult()
        for route, notes in self._routes:
            runs = functools.partial(self._peer.runs, route.call)
            ms = runs(1)[0]
            if ms > max(HOPELESS_MS, HOPELESS_FACTOR * best_ms):
                notes.append("far behind, so timed only once")
            else:
                ms = ms if ms > STEADY_MS else median_ms(runs, ms)
                best_ms = min(best_ms, ms)
            if best.ms is None or ms < best.ms:
                best = PeerResult(ms, route.name, notes)
        best.notes += self._failures
        return best


class Panel:
    """The peers start at once, and `versions` waits for them."""

    def __init__(self, names: Collection[str], device: Device, data: RandomData, build: Path, patience_s: int) -> None:
        self._workers = {
            kind.title: Worker(
                functools.partial(Contestant, kind, device, data, build), kind.patience_factor * patience_s
            )
            for name, kind in PEERS.items()
            if name in names
        }
        for worker in self._workers.values():
            worker.request("version")

    def versions(self) -> dict[str, str]:
        """Drops the peers that cannot run here, and says why."""
        versions = {}
        for title, worker in list(self._workers.items()):
            try:
                versions[title] = worker.answer()
            except RuntimeError as error:
                versions[title] = f"not measured ({error})"
                del self._workers[title]
        return versions

    def measure(self, names: Collection[str], work: Work, reference: Reference) -> dict[str, PeerResult]:
        """All prepare together. Then they are timed one by one, while the others sleep."""
        titles = {PEERS[name].title for name in names}
        workers = {title: worker for title, worker in self._workers.items() if title in titles}
        for worker in workers.values():
            worker.request("prepare", work, reference)
        failures = {}
        for title, worker in workers.items():
            try:
                worker.answer()
            except RuntimeError as error:
                failures[title] = error
        results: dict[str, PeerResult] = {}
        for title, worker in workers.items():
            best_ms = min((result.ms for result in results.values() if result.ms), default=math.inf)
            try:
                if isinstance(failures.get(title), NoAnswerError):
                    raise failures[title]
                if title in failures:  # a route that ends the process must not cost the peer its usual one
                    worker.call("prepare", work, reference, 1)
                results[title] = worker.call("measure", best_ms)
                if title in failures:
                    results[title].notes.append(f"only its first route ran, as another failed: {failures[title]}")
            except RuntimeError as error:
                results[title] = PeerResult(notes=[f"failed: {error}"])
        return results

    def stop(self) -> None:
        for worker in self._workers.values():
            worker.stop()
