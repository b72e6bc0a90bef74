"""Tracing: running a function on stand-ins for its arrays, each operation on which adds stages to a plan.

These are the tools with which a function such as `ndimage.gaussian_filter` is written.
"""

from .batched import Batched
from .formulas import Operand, broadcast_to, convert, coordinate, formula, full
from .frame import Frame, in_threes
from .loops import loop
from .results import Destination, Listed, OnHost, deliver, output_type, with_room
from .scalar import Scalar
from .stages import result, stage
from .trace import Placed, Trace, Traced

__all__ = [
    "Batched",
    "Destination",
    "Frame",
    "Listed",
    "OnHost",
    "Operand",
    "Placed",
    "Scalar",
    "Trace",
    "Traced",
    "broadcast_to",
    "convert",
    "coordinate",
    "deliver",
    "formula",
    "full",
    "in_threes",
    "loop",
    "output_type",
    "result",
    "stage",
    "with_room",
]
