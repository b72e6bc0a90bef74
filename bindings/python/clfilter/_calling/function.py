"""Makes a function on any arrays of an implementation on traced ones."""

from __future__ import annotations

import functools
import inspect
import threading
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, ParamSpec, TypeAlias

import numpy as np

from .._device import Device, default_device
from .._errors import OutOfMemoryError
from .._tracing import OnHost, Trace
from .._tracing.results import map_leaves
from .arguments import ARRAY, OPERAND, OUTPUT, STATIC, WEIGHTS, Call, Role, StandIns, trace_among, within
from .execution import run_in_host_memory, run_on_device, store
from .program import Program, Results
from .tiles import Tiling, needs_tiles, run_in_tiles

#: To the caller, an array of any kind. To the implementation, a `Traced`.
Data: TypeAlias = Any

#: From the role, the name and the value of an argument.
_Change: TypeAlias = Callable[[Role, str, Any], Any]
_P = ParamSpec("_P")
#: The oldest plans of a function beyond these are dropped.
_MAX_KEYS = 256
_MAX_VARIANTS = 32
_lock = threading.Lock()
#: Those of all threads.
_open_traces: set[Trace] = set()


@contextmanager
def _opened(trace: Trace) -> Iterator[Trace]:
    _open_traces.add(trace)
    try:
        yield trace
    finally:
        trace.has_ended = True
        _open_traces.remove(trace)


def _run(program: Program, call: Call, tiling: Tiling | None) -> Results:
    if call.device is not None:
        if tiling is not None:
            raise ValueError("`memory` and `progress` are for arrays of the host, which run in tiles")
        return run_on_device(program, call)
    if tiling is None and not needs_tiles(program, call):
        # The scratch may be what does not fit.
        with suppress(OutOfMemoryError):
            return (run_in_host_memory if program.device._in_host_memory else run_on_device)(program, call)
    return run_in_tiles(program, call, tiling or Tiling())


class Function:
    """Parameters that `roles` does not name have the role `otherwise`."""

    def __init__(
        self, implementation: Callable[..., Any], roles: Mapping[str, Role], otherwise: Role, is_single: bool = False
    ) -> None:
        parameters = inspect.signature(implementation).parameters
        if unknown := roles.keys() - parameters.keys():
            raise TypeError(f"the function has no parameter {unknown.pop()!r}")
        kinds = {parameter.kind: name for name, parameter in parameters.items()}
        self._implementation = implementation
        self._is_single = is_single
        all_roles = {name: roles.get(name, otherwise) for name in parameters}
        named = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
        self._by_name = {name: role for name, role in all_roles.items() if parameters[name].kind in named}
        self._names = [name for name, each in parameters.items() if each.kind <= each.POSITIONAL_OR_KEYWORD]
        self._roles = [all_roles[name] for name in self._names]
        self._further_name = kinds.get(inspect.Parameter.VAR_POSITIONAL, "")
        self._further_role = roles.get(self._further_name, otherwise)
        self._keyword_role = roles.get(kinds.get(inspect.Parameter.VAR_KEYWORD, ""), otherwise)
        self._required = {name for name in self._names if parameters[name].default is inspect.Parameter.empty}
        self._programs: dict[object, list[Program]] = {}

    def __call__(self, args: tuple[Any, ...], kwargs: dict[str, Any], tiling: Tiling | None = None) -> Any:
        if _open_traces and (trace := trace_among((*args, *kwargs.values()))):
            returned = self._apply(lambda role, _, value: within(trace, role, value), args, kwargs)
            return map_leaves(_inside, returned)
        call, key = self.describe(args, kwargs)
        device = call.device or default_device()
        for program in self._programs.get((key, device), ()):
            if program.serves(call):
                break
        else:
            program = self._remember((key, device), self.trace(device, call, args, kwargs, {}), None)
        results = _run(program, call, tiling)
        while program.may_run_again and (capacities := program.better_capacities(results)) is not None:
            program = self._remember((key, device), self.trace(device, call, args, kwargs, capacities), program)
            results = _run(program, call, tiling)
        for destination, slot in program.destinations:
            store(call.outputs[destination], results[slot])
        for guest in call.guests:
            guest.finish()
        return program.returned(call, results)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_programs": {}}

    def _roles_for(self, count: int) -> list[Role]:
        return self._roles if count <= len(self._roles) else self._roles + [self._further_role] * count

    def describe(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Call, object]:
        call = Call()
        key = tuple(map(call.describe, self._roles_for(len(args)), args))
        if not kwargs:
            return call, key
        roles = [self._by_name.get(name, self._keyword_role) for name in kwargs]
        return call, (key, STATIC, *kwargs, *map(call.describe, roles, kwargs.values()))

    def changed(
        self, change: _Change, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        names = self._names + [f"{self._further_name}{index}" for index in range(len(args))]
        positional = tuple(map(change, self._roles_for(len(args)), names, args))
        named = {name: change(self._by_name.get(name, self._keyword_role), name, kwargs[name]) for name in kwargs}
        return positional, named

    def _apply(self, change: _Change, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        for name, value in (dict(zip(self._names, args, strict=False)) | kwargs).items():
            if value is None and name in self._required and self._by_name.get(name) is ARRAY:
                raise TypeError(f"{name} must be an array, not None")
        args, kwargs = self.changed(change, args, kwargs)
        return self._implementation(*args, **kwargs)

    def trace(
        self,
        device: Device,
        call: Call,
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
        capacities: Mapping[int, int],
        plain: Container[int] = (),
    ) -> Program:
        with _opened(Trace(device, capacities, plain, self._is_single)) as trace:
            return Program(trace, call, self._apply(StandIns(trace, call).of, args, kwargs))

    def _remember(self, key: object, program: Program, replaced: Program | None) -> Program:
        with _lock:
            others = [each for each in self._programs.pop(key, ()) if each is not replaced]
            self._programs[key] = [program, *others][:_MAX_VARIANTS]
            if len(self._programs) > _MAX_KEYS:
                del self._programs[next(iter(self._programs))]
        return program


def _inside(leaf: Any) -> Any:
    return leaf.inside if isinstance(leaf, OnHost) and leaf.inside is not None else leaf


def traceable(
    *arrays: str, outputs: tuple[str, ...] = (), operands: tuple[str, ...] = (), weights: tuple[str, ...] = ()
) -> Callable[[Callable[_P, object]], Callable[_P, Any]]:
    """Decorates an implementation on traced arrays, and names its parameters that are not static; see `Role`.

    On traced arrays the function adds to their plan. On any others it finds or makes a plan, and runs that.
    """
    named = ((arrays, ARRAY), (outputs, OUTPUT), (operands, OPERAND), (weights, WEIGHTS))

    def decorate(implementation: Callable[_P, object]) -> Callable[_P, Any]:
        function = Function(implementation, {name: role for names, role in named for name in names}, STATIC).__call__

        @functools.wraps(implementation)
        def on_any_arrays(*args: _P.args, **kwargs: _P.kwargs) -> Any:
            returned = function(args, kwargs)
            # What could have gone to an output array is an array, even without axes.
            return np.asarray(returned) if outputs and isinstance(returned, np.generic) else returned

        return on_any_arrays

    return decorate
