"""Whole functions as one plan."""

import math

import clfilter
import numpy as np
import pytest
import scipy.ndimage
from clfilter import ndimage
from support import assert_fuses, assert_same, random_array


def counting_traces(function):
    traces = []

    def counted(a, *args, **kwargs):
        traces.append(a.shape)
        return function(a, *args, **kwargs)

    return clfilter.fuse(counted), traces


def test_numbers_are_constants_of_one_plan(rng):
    def scaled(a, gain, offset):
        return a * gain + (1 - offset) * 1e6

    fused, traces = counting_traces(scaled)
    a = random_array(rng, (8, 9))
    for gain, offset in ((2.0, 0.9999999), (-0.5, 1.0000003), (np.inf, 1.0)):
        assert_same(fused(a, gain, offset=offset), scaled(a, gain, offset))
    assert traces == [(8, 9)]
    fused(a[1:], 2.0, offset=1.0)
    assert traces == [(8, 9), (7, 9)]


def test_a_number_that_python_reads_has_a_plan_for_each_value(rng):
    def scaled(a, gain):
        return a * (math.sqrt(gain) if gain > 1 else gain / 2)

    fused, traces = counting_traces(scaled)
    a = random_array(rng, (8, 9))
    for gain in (4.0, 9.0, 0.5, 4.0):
        assert_same(fused(a, gain), scaled(a, gain))
    assert len(traces) == 3


def test_results_keep_their_structure_and_side(rng):
    a, flat = random_array(rng, (2, 30, 41))

    @clfilter.fuse
    def corrected(a, sigma):
        return {"soft": ndimage.gaussian_filter(a - flat, sigma), "others": [a.shape, None, sigma]}

    for given, kind in ((a, np.ndarray), (clfilter.asarray(a), clfilter.Array)):
        found = corrected(given, 2)
        assert type(found["soft"]) is kind
        assert found["others"] == [(30, 41), None, 2]
        assert_same(found["soft"], scipy.ndimage.gaussian_filter(a - flat, 2))


def test_arrays_in_a_dictionary_are_inputs(rng):
    a, b = random_array(rng, (2, 8, 9))
    traces = []
    fused = clfilter.fuse(lambda given: traces.append(given["name"]) or given["images"][0] * 2.5)
    assert_same([fused({"images": [each], "name": "a"}) for each in (a, b)], [a * 2.5, b * 2.5])
    assert traces == ["a"]


def test_a_static_array_is_part_of_the_key(rng):
    a = random_array(rng, (8, 9))
    fused = clfilter.fuse(static="weights")(lambda a, weights: a * float(weights.sum()))
    weights = np.ones(3)
    assert_same(fused(a, weights), a * 3)
    weights[0] = 2
    assert_same(fused(a, weights), a * 4)


def test_single_precision_takes_the_place_of_double(rng):
    def scaled(a):
        joined = np.concatenate([a / 255, a.astype(np.int32)]) * np.linspace(1, 2, 9)
        return clfilter.repeat(2, lambda u: u * np.float64(0.5), joined)

    a = random_array(rng, (8, 9), "u1")
    fused = clfilter.fuse(precision="single")(scaled)
    assert_same(fused(a), scaled(a).astype(np.float32))
    measured = clfilter.fuse(lambda a: ndimage.mean(ndimage.distance_transform_edt(a), a), precision="single")
    assert "f64" not in measured.plan(a).save()
    with pytest.raises(TypeError, match="convert it to float32"):
        fused(a / 2)


@pytest.mark.parametrize("misuse", [bool, float, np.asarray, lambda a: range(a), lambda a: max(a, 1)])
def test_branching_on_a_traced_value_is_an_error(misuse):
    with pytest.raises(TypeError, match="cannot branch"):
        clfilter.fuse(lambda a: misuse(a.sum()))(np.ones(3, np.int32))


def test_a_traced_array_cannot_leave_its_function():
    kept = []
    clfilter.fuse(kept.append)(np.ones(3))
    with pytest.raises(ValueError, match="outside the call"):
        kept[0] + 1
    with pytest.raises(ValueError, match="outside the call"):
        clfilter.fuse(lambda a: a + kept[0])(np.ones(3))


def test_a_loop_runs_until_its_test(rng):
    def halved(a, count):
        def step(state):
            return state[0] / 2, state[1] + 1

        start = a, np.float32(0)
        return clfilter.repeat(count, step, start, until=lambda _, new: new[0][0, 0] < 1)

    a = 1000 + random_array(rng, (8, 9))
    assert_fuses(halved, a, 50)
    assert clfilter.fuse(halved)(a, 3)[1] == 3


@pytest.mark.thorough
def test_a_loop_may_begin_with_plain_arrays_and_numbers(rng):
    def summed(a):
        start = {"total": np.zeros(a.shape, a.dtype), "steps": 0}
        return list(clfilter.repeat(2000, lambda s: {"total": s["total"] + a, "steps": s["steps"] + 1}, start).values())

    assert_fuses(summed, random_array(rng, (8, 9), "i4"))


def test_a_loop_keeps_its_types():
    with pytest.raises(ValueError, match="must keep the types and shapes"):
        clfilter.fuse(lambda a: clfilter.repeat(2, lambda u: u / 2, a))(np.ones(3, np.uint8))


@pytest.mark.thorough
def test_a_long_chain_of_operations(rng):
    def chain(a):
        for _ in range(400):
            a = a + 0.25
        return a

    assert_fuses(chain, np.arange(5, dtype=np.float32))
