"""What a row is required to reach."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from .results import RowResult


class Verdict(NamedTuple):
    required: str
    met: bool | None  # None where what it compares with was not measured


class Goal(Protocol):
    def judge(self, result: RowResult, rows: Mapping[str, RowResult]) -> Verdict: ...


@dataclass(frozen=True)
class AheadOfPeer:
    """Of the fastest, unless one is named."""

    factor: float
    peer: str = ""

    def judge(self, result: RowResult, rows: Mapping[str, RowResult]) -> Verdict:
        required = f"{self.factor}x {self.peer or 'peer'}"
        lead = result.lead_over(self.peer) if self.peer else result.lead
        if lead is None:
            return Verdict(required, None)
        return Verdict(required if lead == result.lead else f"{required} (is {lead:.2f}x)", lead >= self.factor)


@dataclass(frozen=True)
class ShareOfCopy:
    share: float

    def judge(self, result: RowResult, rows: Mapping[str, RowResult]) -> Verdict:
        return Verdict(f"{100 * self.share:g}% of copy", result.copy_ms / result.ms >= self.share)


@dataclass(frozen=True)
class TimeOfRow:
    """At most a multiple of another row's time for each element."""

    row: str
    factor: float

    def judge(self, result: RowResult, rows: Mapping[str, RowResult]) -> Verdict:
        required = f"at most {self.factor:.3g}x the time of {self.row}"
        if self.row not in rows:
            return Verdict(required, None)
        ratio = (result.ms / result.elements) / (rows[self.row].ms / rows[self.row].elements)
        return Verdict(f"{required} (is {ratio:.2f}x)", ratio <= self.factor)


@dataclass(frozen=True)
class AheadOfRelease:
    factor: float

    def judge(self, result: RowResult, rows: Mapping[str, RowResult]) -> Verdict:
        return Verdict(f"{self.factor}x the release", None if result.gain is None else result.gain >= self.factor)


@dataclass(frozen=True)
class AtLeastRate:
    """`count` things are done in a run."""

    count: int
    per_second: float
    things: str

    def judge(self, result: RowResult, rows: Mapping[str, RowResult]) -> Verdict:
        rate = self.count / result.ms * 1e3
        return Verdict(f"{self.per_second:g} {self.things} a second (is {rate:.3g})", rate >= self.per_second)


class OneLaunch:
    def judge(self, result: RowResult, rows: Mapping[str, RowResult]) -> Verdict:
        return Verdict("one launch", result.launches == 1 and result.scratch_bytes == 0)


CPU_ROW_GOAL = AheadOfPeer(0.8)
CPU_TRANSFORM_GOALS = AheadOfPeer(2, "clFFT"), AheadOfPeer(0.8, "FFTW")
KEEPS_RELEASED_SPEED = AheadOfRelease(0.95)
HARD_PICTURE_FACTOR = 4  # over the time of the blobs
LEAD_CAP = 10  # in the mean, so that a peer's weak spot cannot carry it
CPU_MEAN_LEAD = 1.5
CPU_MEAN_OVER_SCIPY = 4
SWEEP_MEAN_LEAD = 1.1
CPU_CACHED_BAKE_SPEEDUP = 20
GPU_STREAMING_FACTOR = 1.5
GPU_CACHED_BAKE_MS = 50
GPU_COLD_BAKE_MS = 5000
ENQUEUE_ADDED_MS = 0.005
CONSTANT_CHANGE_MS = 0.02
WORKFLOW_MEAN_LEAD, WORKFLOW_LEAST_LEAD = 10, 3
PYTHON_CALL_MS = 0.03
PYTHON_NUMPY_LEAD = 1.5
PYTHON_CUPY_LEAD = 5
PYTHON_LEAST_LEAD = 0.9
PYTHON_MEAN_LEAD = 8
