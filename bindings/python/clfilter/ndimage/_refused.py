"""SciPy's functions that a device cannot serve."""

from collections.abc import Callable
from typing import Any, NoReturn

from .._calling import named


def _refused(name: str, why: str) -> Callable[..., NoReturn]:
    def function(*args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError(f"{name} is not offered, since {why}")

    return named(function, name, f"Not offered, since {why}.")


labeled_comprehension = _refused(
    "labeled_comprehension",
    "it would call Python from the device; combine sum_labels, mean and the like under clfilter.fuse",
)
watershed_ift = _refused(
    "watershed_ift",
    "its result depends on the order of a serial queue; use clfilter.run('in0,in1 | watershed', heights, markers)",
)
