"""An object in a process of its own, whose crash or hang the benchmark survives."""

import contextlib
import multiprocessing
import os
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

PATIENCE_S = 60
START_S = 30  # more for a new process, which may load large libraries from a cold disk


class NoAnswerError(RuntimeError):
    pass


def serve(connection: Connection, make: Callable[[], object]) -> None:
    served = None
    with contextlib.suppress(EOFError, KeyboardInterrupt):
        while True:
            method, arguments = connection.recv()
            try:
                served = served or make()
                connection.send((getattr(served, method)(*arguments), None))
            except Exception as error:  # a peer's library may raise anything
                connection.send((None, summary(error)))


def summary(error: Exception) -> str:
    return " ".join(str(error).split())[:300] or type(error).__name__


def spawning() -> multiprocessing.context.SpawnContext:
    """OpenCL and CUDA do not survive a fork."""
    # Some OpenCL loaders cut OCL_ICD_FILENAMES short in place, which would hide platforms from a child.
    os.environ.update(os.environ)
    return multiprocessing.get_context("spawn")


class Worker:
    """The process starts with the first request, and again after `stop` or a failure."""

    def __init__(self, make: Callable[[], object], patience_s: float = PATIENCE_S) -> None:
        self._make, self._patience_s = make, patience_s
        self._deadline = 0.0
        self._running: tuple[multiprocessing.context.SpawnProcess, Connection] | None = None

    def request(self, method: str, *arguments: object) -> None:
        if self._running and not self._running[0].is_alive():
            self.stop()
        self._deadline = time.monotonic() + self._patience_s + (0 if self._running else START_S)
        if not self._running:
            context = spawning()
            near, far = context.Pipe()
            process = context.Process(target=serve, args=(far, self._make), daemon=True)
            process.start()
            far.close()
            self._running = process, near
        with contextlib.suppress(ConnectionError):  # `answer` reports it
            self._running[1].send((method, arguments))

    def answer(self) -> Any:
        """Raises RuntimeError for any failure. The patience counts from the request, so waits do not add up."""
        assert self._running
        process, connection = self._running
        if not connection.poll(max(self._deadline - time.monotonic(), 0)):
            self.stop()
            raise NoAnswerError("it gave no answer in time")
        try:
            value, failure = connection.recv()
        except (EOFError, ConnectionError):
            process.join()
            value, failure = None, f"its process ended with status {process.exitcode}"
        if failure:
            self.stop()
            raise RuntimeError(failure)
        return value

    def call(self, method: str, *arguments: object) -> Any:
        self.request(method, *arguments)
        return self.answer()

    def stop(self) -> None:
        if self._running:
            process, connection = self._running
            process.kill()
            process.join()
            connection.close()
            self._running = None
