#pragma once

#include <cstdint>

#include "ir/window.hpp"
#include "ops/fourier/line_pass.hpp"

namespace clf {

/// How a convolution cuts one axis into overlapping segments. Each yields the outputs whose windows lie within it.
struct Segments {
  /// Where the border comes from. All but the first take the axis as it is, for the one segment.
  enum class Ends {
    Padded,
    Periodic,  ///< The axis wraps round, as its transform does.
    Zeros,     ///< The zeros that fill up the transform serve both ends.
  };

  std::int64_t length = 1, step = 1, count = 1;
  Ends ends = Ends::Padded;
};

/// How the transforms along an axis take their real elements.
enum class RealsAs { Spectra, Neighbours, SegmentPairs };

/// The segments whose transforms cost least.
[[nodiscard]] Segments chooseSegments(const Problem& problem, const LineSchedule& schedule, Dim axis,
                                      const Window& window, const Border& border, RealsAs reals);

}  // namespace clf
