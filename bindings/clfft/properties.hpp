#pragma once

#include <clFFT.h>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "runtime/opencl.hpp"

namespace clf::clfft {

struct Callback {
  clfftCallbackType type = PRECALLBACK;
  std::string name, source;
  std::size_t localBytes = 0;
  cl::Buffer userData;  ///< May be null.
};

/// The properties that the input and the output each have.
struct Side {
  clfftLayout layout = CLFFT_COMPLEX_INTERLEAVED;
  std::vector<std::size_t> strides{};
  std::size_t distance = 0;
  std::shared_ptr<const Callback> callback{};

  [[nodiscard]] bool isReal() const { return layout == CLFFT_REAL; }
  [[nodiscard]] bool isPlanar() const { return layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR; }
  [[nodiscard]] bool isHermitian() const {
    return layout == CLFFT_HERMITIAN_INTERLEAVED || layout == CLFFT_HERMITIAN_PLANAR;
  }
};

/// What the setters have set. They change one property at a time, so only a bake checks that these agree.
struct Properties {
  std::vector<std::size_t> lengths{};
  Side input{}, output{};
  std::size_t batch = 1;
  clfftPrecision precision = CLFFT_SINGLE;
  clfftResultLocation location = CLFFT_INPLACE;
  clfftResultTransposed transposed = CLFFT_NOTRANSPOSE;
  double forwardScale = 1, backwardScale = 1;
};

/// Both check their arguments.
[[nodiscard]] std::vector<std::size_t> readLengths(clfftDim dim, const std::size_t* lengths);
[[nodiscard]] Properties defaultProperties(clfftDim dim, const std::size_t* lengths);

}  // namespace clf::clfft
