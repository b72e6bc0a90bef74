#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reference/array.hpp"
#include "reference/border.hpp"

namespace reference {

/// A stage, with NumPy's conventions.
struct Transform {
  std::string filter = "fft";  ///< Or ifft, rfft or irfft.
  std::string axes{};          ///< Of z, y and x. Empty means all that the input has.
  std::string norm = "backward";
  std::int64_t size = 0;  ///< For irfft; 0 is the default.

  /// The dimensions that it transforms, slowest first.
  [[nodiscard]] std::vector<std::size_t> dimsIn(const Dims& dims) const;
};

/// By FFTW.
[[nodiscard]] Array transformed(const Array& input, const Transform& transform);

/// From a flat estimate, by direct sums. A divisor that is not positive gives a quotient of 0.
[[nodiscard]] Result richardsonLucy(const Array& data, const Array& psf, int iterations, const Border& border = {});

}  // namespace reference
