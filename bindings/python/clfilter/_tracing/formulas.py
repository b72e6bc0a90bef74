"""Work on each element by itself."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from .._layout import BOOL, DType, Shape, rank_of, spatial_letters, type_name, type_number
from .scalar import LARGEST_EXACT, Scalar
from .stages import stage
from .trace import Placed, Trace, Traced

Operand: TypeAlias = Traced | Scalar | complex | np.number[Any] | np.bool_

_INPUT_NAMES = "abcdefghijklmnop"
_COORDINATES = {"b": "batch", "z": "z", "y": "y", "x": "x", "c": "channel"}
#: Nothing is rounded to these between stages.
_WORKING_TYPES = (np.dtype(np.float32), np.dtype(np.complex64))


def _elementwise(arrays: Sequence[Traced], dtype: DType, add: Callable[[list[int], str], int]) -> Traced:
    """`add` gets the arrays' values and the result's dimensions, and adds the stages."""
    trace = arrays[0].trace
    for array in arrays:
        array.check_in(trace)
    shape = np.broadcast_shapes(*(array.shape for array in arrays))
    if 0 in shape:
        return trace.empty(shape, dtype)

    def place(dims: str) -> Placed:
        values = [array.at(dims[len(dims) - array.ndim :]).value for array in arrays]
        return Placed(trace, add(values, dims), shape, dtype, dims)

    made = Traced(trace, shape, dtype, place, arrays)
    for array in arrays:
        if array.shape == shape and array.dims is not None:
            made.placed(array.dims)
    return made


def _converted(trace: Trace, value: int, dtype: DType) -> int:
    if trace.plan.value_layout(value)[0] == type_number(dtype):
        return value
    return trace.add_stage("convert", [value], type=type_name(dtype))


def _number_text(trace: Trace, number: Any, index: int, is_whole: bool, constants: dict[str, float | str]) -> str:
    """Adds what the text names to the stage's constants. Their values, unlike a text's, compile nothing."""
    if isinstance(number, Scalar):
        if is_whole:
            number.pin()
        if not trace.declare(number):
            number = number.read()
        elif number.text.isidentifier() and not is_whole:
            return number.text
        else:
            # The library works this out in double precision, and plans exact integers for it.
            constants[f"k{index}"] = number.text
            return f"k{index}"
    if isinstance(number, int | np.integer) and LARGEST_EXACT < abs(int(number)) <= 2**64:
        return f"({number})"
    if isinstance(number, complex | np.complexfloating):
        constants |= {f"k{index}": float(number.real), f"j{index}": float(number.imag)}
        return f"complex(k{index}, j{index})"
    constants[f"k{index}"] = float(number)
    return f"k{index}"


def formula(text: str, *operands: Operand, dtype: DTypeLike) -> Traced:
    """A formula of `expr` in which {0}, {1} and so on are the operands: numbers, and at least one array.

    The arrays broadcast as in NumPy. The result is rounded to `dtype` and saturates; for bool it must be 0 or 1.
    """
    arrays = list({id(each): each for each in operands if isinstance(each, Traced)}.values())
    names = {id(array): name for array, name in zip(arrays, _INPUT_NAMES, strict=False)}
    trace = arrays[0].trace
    result_type = trace.type_for(dtype)

    def add(values: list[int], _dims: str) -> int:
        constants: dict[str, float | str] = {}
        texts = [
            names.get(id(each)) or _number_text(trace, each, index, result_type.kind in "iu", constants)
            if f"{{{index}}}" in text
            else ""
            for index, each in enumerate(operands)
        ]
        value = trace.add_stage("expr", values, f=text.format(*texts), **constants)
        is_complex = trace.plan.value_layout(value)[0] in (type_number(np.dtype("c8")), type_number(np.dtype("c16")))
        if result_type in _WORKING_TYPES and is_complex == (result_type.kind == "c"):
            return value
        return _converted(trace, value, result_type)

    return _elementwise(arrays, result_type, add)


def convert(array: Traced, dtype: DTypeLike) -> Traced:
    """As the library stores a result: to the nearest value, and saturating. To bool, whatever is not 0 is true."""
    wanted = array.trace.type_for(dtype)
    if wanted == array.dtype:
        return array
    if wanted == BOOL:
        return formula("{0} != 0", array, dtype=BOOL)
    if array.dtype.kind == "c" and wanted.kind != "c":
        raise TypeError(f"complex values cannot be stored as {wanted}")
    return _elementwise([array], wanted, lambda values, _: _converted(array.trace, values[0], wanted))


def coordinate(like: Traced, axis: int, dtype: DTypeLike = np.int32) -> Traced:
    """The index of each of the array's elements along an axis."""
    wanted = like.trace.type_for(dtype)

    def add(values: list[int], dims: str) -> int:
        return _converted(like.trace, like.trace.add_stage("expr", values, f=_COORDINATES[dims[axis]]), wanted)

    return _elementwise([like], wanted, add)


def broadcast_to(array: Traced, shape: Shape) -> Traced:
    """As `numpy.broadcast_to`. Formulas broadcast by themselves."""
    shape = np.broadcast_to(np.broadcast_to(False, array.shape), shape).shape
    if 0 in shape:
        return array.trace.empty(shape, array.dtype)
    source = array.reshape((1,) * (len(shape) - array.ndim) + array.shape)

    def place(dims: str) -> Placed:
        grown = source.at(dims)
        more = {letter: new - old for letter, old, new in zip(dims, source.shape, shape, strict=True) if new > old}
        for letter in sorted(more.keys() & {"b", "c"}):
            grown = stage("take", grown, axis=letter, indices=np.zeros(1 + more.pop(letter))).placed()
        if more:
            after = [more.get(letter, 0) for letter in spatial_letters(rank_of(dims))]
            grown = stage("pad", grown, after=after, border="nearest").placed()
        return grown

    return source if source.shape == shape else Traced(array.trace, shape, array.dtype, place, [source])


def full(trace: Trace, shape: Shape, value: Operand, dtype: DTypeLike) -> Traced:
    """An array of one number."""
    # Every stage needs an input, even if it reads none.
    seed = trace.arrays[0] if trace.arrays else trace.capture(np.zeros((), np.uint8))
    if seed.size > 1:
        home = seed.placed()
        seed = stage("slice", home, axes=home.dims, stop=1)
    return broadcast_to(formula("{1}", seed.reshape(()), value, dtype=dtype), shape)
