"""Whole functions as one plan."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, NoReturn, ParamSpec, Protocol, TypeAlias, TypeVar, get_args, overload

from ._calling import Function
from ._calling.arguments import OPERAND, STATIC, is_array, trace_among
from ._device import default_device
from ._layout import DType, Shape
from ._pipeline import Recipe
from ._plan import Plan
from ._tracing import loop
from ._tracing.loops import check_carried
from ._tracing.results import leaves_of, map_leaves

_P = ParamSpec("_P")
_State = TypeVar("_State")
_Precision: TypeAlias = Literal["auto", "single"]


class Fused(Protocol[_P]):
    """What `fuse` makes of a function."""

    def __call__(self, *args: _P.args, **kwargs: _P.kwargs) -> Any: ...

    def plan(self, *args: _P.args, **kwargs: _P.kwargs) -> Plan:
        """The plan for arguments such as these. Of arrays, only the shape and the type count."""


@dataclass
class _Example:
    """Stands for any array of a shape and a type, in C's order."""

    shape: Shape
    dtype: DType

    def __getitem__(self, key: Any) -> NoReturn:
        raise TypeError("an example has no values")


def _example_of(value: Any) -> Any:
    return _Example(tuple(value.shape), value.dtype) if is_array(value) else value


def _plan_of(function: Function, /, *args: Any, **kwargs: Any) -> Plan:
    args, kwargs = function.changed(
        lambda role, _, value: value if role is STATIC else map_leaves(_example_of, value), args, kwargs
    )
    call, _ = function.describe(args, kwargs)
    program = function.trace(default_device(), call, args, kwargs, {})
    # Setting such a constant would change only a part of what depends on that number.
    if plain := {index for index, each in enumerate(program.numbers) if each.is_read and each.is_declared}:
        program = function.trace(default_device(), call, args, kwargs, {}, plain)
    if not all(isinstance(each.source, int) for each in program.inputs):
        raise ValueError("a plan holds no arrays, so the function must take each of its arrays as an argument")
    if not program.has_work or len(program.inputs) < len(call.arrays):
        raise ValueError("a plan needs inputs and a result that have elements")
    outputs = tuple((each.dims, each.spec.dtype) for each in program.outputs if not each.is_empty)
    return Plan._from(Recipe(program.plan.save(), tuple(each.dims for each in program.inputs), outputs, is_fixed=True))


@overload
def fuse(
    function: Callable[_P, Any], /, *, static: str | Iterable[str] = (), precision: _Precision = "auto"
) -> Fused[_P]: ...
@overload
def fuse(
    *, static: str | Iterable[str] = (), precision: _Precision = "auto"
) -> Callable[[Callable[_P, Any]], Fused[_P]]: ...
def fuse(
    function: Callable[..., Any] | None = None, /, *, static: str | Iterable[str] = (), precision: _Precision = "auto"
) -> Any:
    """Decorates a function on arrays so that all of it runs as one plan.

    The function is traced once for each shape and type of its arrays: it runs on stand-ins, which take NumPy's
    operators and functions and those of `clfilter.ndimage` and `clfilter.fft`. It cannot branch on their values.
    Number arguments become constants of the plan. Any other argument, and each one that `static` names, has a plan
    for each of its values. What the function takes from elsewhere is read only when it is traced.

    One float64 anywhere makes the whole plan work in double precision. With `precision="single"`, whatever would be
    float64 or complex128 is float32 or complex64, the results too.

    `function.plan(*arguments)` gives the `Plan`, which can be saved.
    """
    if precision not in get_args(_Precision):
        raise ValueError(f'the precision is "auto" or "single", not {precision!r}')
    names = [static] if isinstance(static, str) else list(static)
    if function is None:
        return functools.partial(fuse, static=names, precision=precision)
    traced = Function(function, dict.fromkeys(names, STATIC), OPERAND, is_single=precision == "single")

    @functools.wraps(function)
    def fused(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs) if trace_among((*args, *kwargs.values())) else traced(args, kwargs)

    vars(fused)["plan"] = functools.partial(_plan_of, traced)
    return fused


def repeat(
    count: int, step: Callable[[_State], _State], state: _State, *, until: Callable[[_State, _State], Any] | None = None
) -> _State:
    """Repeats `state = step(state)` `count` times, or until the one element of `until(old, new)` is true.

    The state is an array, or a tuple, list or dictionary of arrays, and keeps its shapes and types. Inside a fused
    function `step` is traced once, and the loop and its test run on the device. Elsewhere it is a loop of Python's.
    """
    count = operator.index(count)
    if trace_among(leaves_of(state)):
        return loop(count, step, state, until)
    for done in range(count):
        old, state = state, step(state)
        if trace := trace_among(leaves_of(state)):
            # The step has taken a traced array from elsewhere.
            return loop(count - done, step, old, until, trace)
        check_carried(leaves_of(old), leaves_of(state))
        if until is not None and until(old, state):
            break
    return state
