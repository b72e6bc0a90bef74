#pragma once

#include <clFFT.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <optional>
#include <vector>

#include "support/device.hpp"

namespace clf::test {

using Sizes = std::vector<std::size_t>;

/// Owns a handle.
class FftPlan {
 public:
  explicit FftPlan(const Sizes& lengths, cl_context context = testDevice().context());
  FftPlan(const FftPlan&) = delete;
  FftPlan& operator=(const FftPlan&) = delete;
  ~FftPlan() { clfftDestroyPlan(&handle_); }

  operator clfftPlanHandle() const { return handle_; }

  [[nodiscard]] clfftStatus bake(cl_command_queue queue = testDevice().queue()) const {
    return clfftBakePlan(handle_, 1, &queue, nullptr, nullptr);
  }
  [[nodiscard]] clfftStatus forward(cl_mem input, cl_mem output = nullptr,
                                    cl_command_queue queue = testDevice().queue()) const {
    return clfftEnqueueTransform(handle_, CLFFT_FORWARD, 1, &queue, 0, nullptr, nullptr, &input, &output, nullptr);
  }

 private:
  clfftPlanHandle handle_ = 0;
};

/// Each callback multiplies by a weight from its user data. A post-callback also counts its calls there.
enum class FftCallback {
  None,
  Plain,
  Counting,  ///< So does this pre-callback, by plain stores.
  Local,     ///< It counts, and gets its weight from another work-item's store to local memory.
};

struct FftSide {
  clfftLayout layout = CLFFT_COMPLEX_INTERLEAVED;
  Sizes strides{};  ///< Of each axis, and then the distance. Empty means no gaps.
  FftCallback callback = FftCallback::None;
};

enum class FftTemporary { None, Given, TooSmall };

struct FftTrial {
  Sizes lengths;
  std::size_t batch = 1;
  FftSide input{}, output{};
  clfftResultLocation location = CLFFT_OUTOFPLACE;
  clfftDirection direction = CLFFT_FORWARD;
  clfftPrecision precision = CLFFT_SINGLE;
  std::optional<float> scale{};
  bool transposed = false;
  FftTemporary temporary = FftTemporary::None;
  bool sharesBuffers = false;                   ///< Although the plan is out of place.
  std::optional<std::size_t> temporaryBytes{};  ///< What the plan must ask for.
};

/// Runs it on random data. Nothing but the output's elements may change, and the counts must be 1.
[[nodiscard]] testing::AssertionResult agreesWithFftw(const FftTrial& trial);

}  // namespace clf::test
