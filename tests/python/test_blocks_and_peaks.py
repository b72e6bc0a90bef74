"""Statistics of blocks, peaks between elements, and sizes that a second input lends."""

import clfilter
import numpy as np
import pytest
from skimage.measure import block_reduce
from support import assert_same, random_array, thorough


@pytest.mark.parametrize(
    ("stage", "statistic", "shape", "block"),
    [
        ("reduce op=mean", np.nanmean, (7, 10, 13), (3, 4, 5)),
        thorough("quantile q=0.5", np.nanmedian, (20, 33), (8, 8)),
        thorough("reduce op=max", np.nanmax, (6, 8, 12), (1, 4, 3)),
        thorough("reduce op=std", np.nanstd, (50,), (64,)),
    ],
)
def test_each_block_gives_one_element(rng, stage, statistic, shape, block):
    values = random_array(rng, shape)
    found = clfilter.run(f"{stage} block={','.join(map(str, block))}", values)
    assert_same(found, block_reduce(values, block, statistic, cval=np.nan))


@pytest.mark.thorough
def test_blocks_keep_masks_channels_batches_and_exact_sums(rng):
    values, mask = random_array(rng, (2, 9, 11, 3), "i4"), rng.random((9, 11)) < 0.5
    found = clfilter.run("in0,in1 | reduce op=sum block=4", values, mask, axes=["byxc", "yx"], dtype="i8")
    assert_same(found, block_reduce(values.astype("i8") * mask[..., None], (1, 4, 4, 1), np.sum))


def paraboloid(shape, top):
    return -sum((index - place) ** 2 for index, place in zip(np.indices(shape), top, strict=True)).astype("f4")


@pytest.mark.thorough
def test_a_peak_is_the_top_of_a_paraboloid():
    for top, expected in ((2.25, 3.5, 6.875), (2.25, 3.5, 6.875)), ((-1, 6.25, 0.75), (0, 6, 0.75)):
        np.testing.assert_allclose(clfilter.run("peak", paraboloid((5, 7, 9), top)).ravel(), expected, atol=1e-5)
    assert clfilter.run("peak", np.ones((5, 7, 9), "f4")).ravel().tolist() == [0, 0, 0]
    assert np.isnan(clfilter.run("peak", np.where(np.arange(315).reshape(5, 7, 9) == 8, np.float32("nan"), 0))).all()


@pytest.mark.thorough
def test_a_peak_wraps_round_and_is_exact_past_2_to_the_24():
    plane = np.roll(paraboloid((8, 10), (4.25, 3.75)), (-4, -5), (0, 1))
    np.testing.assert_allclose(clfilter.run("peak border=wrap", plane).ravel(), [0.25, -1.25], atol=1e-5)
    large = np.zeros((4500, 4001), "u1")
    large[4498, 3999] = 1
    assert clfilter.run("peak", large).ravel().tolist() == [4498, 3999]


def test_a_second_input_lends_its_size():
    image, mesh = ((30, 41), "f4"), ((3, 4), "f4")
    assert clfilter.Plan("s = rfft; s,in0 | irfft", image).outputs[0].shape == (30, 41)
    assert clfilter.Plan("in0,in1 | zoom", mesh, image).outputs[0].shape == (30, 41)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("reduce op=sum block=2 axes=x", "either axes or block"),
        ("quantile q=0.1,0.9 block=2", "one number"),
        ("peak axes=y", "x, yx or zyx"),
        ("s = rfft; s,in0 | irfft size=4", "either"),
        ("in0,in0 | zoom zoom=2", "either"),
    ],
)
def test_contradictions_are_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        clfilter.Plan(text, ((4, 4), "f4"))
