#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "ir/dataflow.hpp"
#include "ops/fourier/lengths.hpp"

// Roots of unity, and the tables of them that transforms read. Equal tables are one node.
namespace clf {

using Root = std::complex<double>;

/// `exp(-2 pi i power / order)`, exact at the quarter turns.
[[nodiscard]] Root rootOfUnity(std::int64_t power, std::int64_t order);

/// The powers from 0 to `count - 1`.
[[nodiscard]] NodeId rootTable(Dataflow& flow, std::int64_t order, std::int64_t count);

/// A split table gives any power as a product of two entries: the first `1 << fineBits` are single steps, and the rest
/// are multiples of that many.
[[nodiscard]] std::int64_t fineBits(std::int64_t order);
[[nodiscard]] NodeId splitRootTable(Dataflow& flow, std::int64_t order);

/// The twiddle factors of a cosine transform of so many elements; see kernels/fourier/fourier_cosines.cl.
[[nodiscard]] std::int64_t cosineFineBits(std::int64_t reals);
[[nodiscard]] NodeId cosineRootTable(Dataflow& flow, std::int64_t reals, int type);

/// For each stage in turn, where `done` is the product of the radices before it: for each `q` from 1 to `radix - 1`,
/// and each `j` below `done`, the power `q j` of the root of order `done * radix`. A stage so begins at entry `done -
/// 1`. The tables of several transforms follow one another, and each has as many entries as its length.
[[nodiscard]] NodeId stageRootTable(Dataflow& flow, const std::vector<Factors>& transforms);

/// Bluestein's `exp(-pi i j^2 / length)`, for `j` below `length`.
[[nodiscard]] NodeId chirpTable(Dataflow& flow, std::int64_t length);

/// The conjugate of that chirp, for `j` from `1 - inputs` to `outputs - 1`, round a circle of `period` elements along
/// `axis`.
[[nodiscard]] NodeId chirpFilterTable(Dataflow& flow, std::int64_t length, std::int64_t inputs, std::int64_t outputs,
                                      std::int64_t period, Dim axis);

}  // namespace clf
