#include "clfft/trial.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>

#include "reference/fourier.hpp"
#include "support/random.hpp"

namespace clf::test {
namespace {

constexpr double gapFiller = -777;

bool hasPlanes(clfftLayout layout) { return layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR; }

double weightAt(std::size_t offset) { return static_cast<double>(1 << offset % 3); }

std::string callbackSource(const FftSide& side, bool isPre, bool isDouble) {
  const std::string real = isDouble ? "double" : "float", value = real + (side.layout == CLFFT_REAL ? "" : "2");
  const bool planar = hasPlanes(side.layout), local = side.callback == FftCallback::Local;
  std::string body = "__global Entry* entry = (__global Entry*)user + offset;\nfloat weight = entry->weight;\n";
  if (!isPre || side.callback != FftCallback::Plain) body += "entry->calls += 1;\n";
  if (local) {
    body += R"(__local float* shared = (__local float*)memory;
      const size_t own = get_local_id(0), next = (own + 1) % get_local_size(0);
      shared[own] = weight; barrier(CLK_LOCAL_MEM_FENCE);
      shared[64 + next] = shared[next]; barrier(CLK_LOCAL_MEM_FENCE);
      weight = shared[64 + own]; barrier(CLK_LOCAL_MEM_FENCE);)";
  }
  const auto at = [&](const char* buffer) {
    return fmt::format("((global {}*){})[offset]", planar ? real : value, buffer);
  };
  std::string parameters;
  if (isPre) {
    body += planar ? fmt::format("return weight * ({})({}, {});", value, at("a"), at("b"))
                   : fmt::format("return weight * {};", at("a"));
  } else {
    parameters = planar ? fmt::format(", {0} x, {0} y", real) : fmt::format(", {} x", value);
    body += at("a") + " = weight * x;" + (planar ? at("b") + " = weight * y;" : "");
  }
  return fmt::format(
      "typedef struct {{ float weight, calls; }} Entry;\n"
      "{} {}(__global void* a, {}uint offset, __global void* user{}{}) {{\n{}\n}} // the end",
      isPre ? value : "void", isPre ? "before" : "after", planar ? "__global void* b, " : "", parameters,
      local ? ", __local void* memory" : "", body);
}

/// The buffers of one side on the host, as real numbers.
using HostPlanes = std::vector<std::vector<double>>;

/// Where the elements of one side lie.
struct FftArray {
  FftArray(const FftTrial& trial, const FftSide& given) : side(given), strides(given.strides) {
    Sizes lengths = trial.lengths;
    if (side.layout == CLFFT_HERMITIAN_INTERLEAVED || side.layout == CLFFT_HERMITIAN_PLANAR)
      lengths[0] = lengths[0] / 2 + 1;
    dims = reference::Dims({lengths.rbegin(), lengths.rend()}, 1, static_cast<std::int64_t>(trial.batch));
    if (strides.empty()) {
      strides = {1};
      for (const std::size_t length : lengths) strides.push_back(strides.back() * length);
    }
    Sizes steps = strides;
    if (trial.transposed && &given == &trial.output) steps[0] = lengths[1], steps[1] = 1;
    for (std::size_t position = 0; position < dims.count(); ++position) {
      const reference::Index index = dims.indexOf(position);
      std::size_t offset = index[reference::batchDim] * steps.back();
      for (std::size_t axis = 0; axis < lengths.size(); ++axis) offset += index[reference::xDim - axis] * steps[axis];
      offsets.push_back(offset);
      span = std::max(span, offset + 1);
    }
  }

  [[nodiscard]] std::size_t parts() const { return side.layout == CLFFT_REAL ? 1 : 2; }
  [[nodiscard]] std::size_t planes() const { return hasPlanes(side.layout) ? 2 : 1; }
  [[nodiscard]] std::size_t reals() const { return span * parts() / planes(); }
  [[nodiscard]] double& at(HostPlanes& memory, std::size_t position, std::size_t part) const {
    return planes() == 2 ? memory[part][offsets[position]] : memory[0][offsets[position] * parts() + part];
  }
  [[nodiscard]] double weight(std::size_t position) const {
    return side.callback == FftCallback::None ? 1 : weightAt(offsets[position]);
  }

  FftSide side;
  Sizes strides, offsets;
  std::size_t span = 0;
  reference::Dims dims;
};

/// The same on the device.
struct DevicePlanes {
  DevicePlanes(const HostPlanes& host, bool asDouble) : isDouble(asDouble) {
    for (const std::vector<double>& plane : host) {
      buffers.push_back(isDouble ? Buffer(plane) : Buffer(std::vector<float>(plane.begin(), plane.end())));
      handles.push_back(buffers.back().get());
    }
  }

  [[nodiscard]] HostPlanes download() const {
    HostPlanes host;
    for (const Buffer& buffer : buffers) {
      const std::vector<float> singles = buffer.download<float>();
      host.push_back(isDouble ? buffer.download<double>() : std::vector<double>(singles.begin(), singles.end()));
    }
    return host;
  }

  bool isDouble;
  std::vector<Buffer> buffers;
  std::vector<cl_mem> handles;
};

class FftRun {
 public:
  explicit FftRun(const FftTrial& trial)
      : trial_(trial), from_(trial, trial.input), to_(trial, trial.output), plan_(trial.lengths) {
    const auto dim = static_cast<clfftDim>(trial.lengths.size());
    checkCl(clfftSetPlanPrecision(plan_, trial.precision), "setting the precision");
    checkCl(clfftSetLayout(plan_, trial.input.layout, trial.output.layout), "setting the layouts");
    checkCl(clfftSetResultLocation(plan_, trial.location), "setting the location");
    checkCl(clfftSetPlanBatchSize(plan_, trial.batch), "setting the batch");
    checkCl(clfftSetPlanInStride(plan_, dim, from_.strides.data()), "setting strides");
    checkCl(clfftSetPlanOutStride(plan_, dim, to_.strides.data()), "setting strides");
    checkCl(clfftSetPlanDistance(plan_, from_.strides.back(), to_.strides.back()), "setting the distances");
    if (trial.scale) checkCl(clfftSetPlanScale(plan_, direction(), *trial.scale), "setting the scale");
    if (trial.transposed) checkCl(clfftSetPlanTransposeResult(plan_, CLFFT_TRANSPOSED), "transposing");
    before_ = addCallback(from_, PRECALLBACK);
    after_ = addCallback(to_, POSTCALLBACK);
  }

  /// Empty if there is none.
  std::string fault() {
    const bool shares = trial_.location == CLFFT_INPLACE || trial_.sharesBuffers;
    HostPlanes given(from_.planes(), std::vector(std::max(from_.reals(), shares ? to_.reals() : 0) + 3, gapFiller));
    HostPlanes blank(to_.planes(), std::vector(to_.reals() + 3, gapFiller));
    const reference::Array expected = fillAndTransform(given);
    DevicePlanes input(given, isDouble()), output(blank, isDouble());
    if (std::string refusal = transform(input, shares ? input : output); !refusal.empty()) return refusal;
    if (!shares && input.download() != given) return "the input has changed";
    if (trial_.input.callback > FftCallback::Plain && !isCalledOnce(from_, *before_)) return "pre-callbacks repeat";
    if (after_ && !isCalledOnce(to_, *after_)) return "post-callbacks repeat";
    return compare((shares ? input : output).download(), shares ? given : blank, expected);
  }

 private:
  [[nodiscard]] bool isDouble() const { return trial_.precision == CLFFT_DOUBLE; }
  [[nodiscard]] clfftDirection direction() const {
    return from_.parts() == 1 ? CLFFT_FORWARD : to_.parts() == 1 ? CLFFT_BACKWARD : trial_.direction;
  }

  std::unique_ptr<Buffer> addCallback(const FftArray& array, clfftCallbackType type) {
    if (array.side.callback == FftCallback::None) return nullptr;
    std::vector<float> entries(2 * array.span);
    for (std::size_t offset = 0; offset < array.span; ++offset)
      entries[2 * offset] = static_cast<float>(weightAt(offset));
    auto buffer = std::make_unique<Buffer>(entries);
    cl_mem user = buffer->get();
    const int localBytes = array.side.callback == FftCallback::Local ? 512 : 0;
    checkCl(clfftSetPlanCallback(plan_, type == PRECALLBACK ? "before" : "after",
                                 callbackSource(array.side, type == PRECALLBACK, isDouble()).c_str(), localBytes, type,
                                 &user, 1),
            "setting a callback");
    return buffer;
  }

  static bool isCalledOnce(const FftArray& array, const Buffer& user) {
    std::vector<float> entries = user.download<float>();
    for (const std::size_t offset : array.offsets) entries[2 * offset + 1] -= 1;
    for (std::size_t offset = 0; offset < array.span; ++offset) {
      if (entries[2 * offset + 1] != 0) return false;
    }
    return true;
  }

  reference::Array fillAndTransform(HostPlanes& memory) const {
    Random random;
    reference::Array signal(from_.dims);
    signal.imaginary.resize(signal.values.size());
    for (std::size_t part = 0; part < from_.parts(); ++part) {
      std::vector<double>& values = part == 0 ? signal.values : signal.imaginary;
      // Elements of an input may share a place, so all are written before any is read.
      for (std::size_t k = 0; k < values.size(); ++k)
        from_.at(memory, k, part) = static_cast<float>(random.real(-1, 1));
      for (std::size_t k = 0; k < values.size(); ++k) values[k] = from_.at(memory, k, part) * from_.weight(k);
    }
    const bool forward = direction() == CLFFT_FORWARD, real = from_.parts() != to_.parts();
    const reference::Array result =
        reference::transformed(signal, {.filter = fmt::format("{}{}fft", forward ? "" : "i", real ? "r" : ""),
                                        .norm = trial_.scale && !forward ? "forward" : "backward",
                                        .size = static_cast<std::int64_t>(trial_.lengths[0])});
    return reference::mapped(result, [&](double value) { return value * trial_.scale.value_or(1); });
  }

  std::string transform(DevicePlanes& input, DevicePlanes& output) {
    std::size_t bytes = 0;
    if (trial_.temporary != FftTemporary::None || trial_.temporaryBytes) {
      checkCl(plan_.bake(), "clfftBakePlan");
      checkCl(clfftGetTmpBufSize(plan_, &bytes), "clfftGetTmpBufSize");
      if (bytes != trial_.temporaryBytes.value_or(bytes)) return fmt::format("it asks for {} temporary bytes", bytes);
    }
    const Buffer temporary(trial_.temporary == FftTemporary::Given && bytes > 0 ? bytes : 4);
    cl_command_queue queue = testDevice().queue();
    const clfftStatus status =
        clfftEnqueueTransform(plan_, trial_.direction, 1, &queue, 0, nullptr, nullptr, input.handles.data(),
                              trial_.location == CLFFT_INPLACE ? nullptr : output.handles.data(),
                              trial_.temporary == FftTemporary::None ? nullptr : temporary.get());
    return status == CLFFT_SUCCESS ? "" : fmt::format("the status is {}", static_cast<int>(status));
  }

  [[nodiscard]] std::string compare(HostPlanes actual, HostPlanes earlier, const reference::Array& expected) const {
    double error = 0, norm = 0;
    for (std::size_t part = 0; part < to_.parts(); ++part) {
      for (std::size_t k = 0; k < expected.values.size(); ++k) {
        const double right = (part == 0 ? expected.values : expected.imaginary)[k];
        error += std::pow(to_.at(actual, k, part) / to_.weight(k) - right, 2);
        norm += right * right;
        to_.at(earlier, k, part) = to_.at(actual, k, part);
      }
    }
    const double relative = std::sqrt(error / norm);
    if (!(relative <= (isDouble() ? 1e-14 : 2e-6))) return fmt::format("the relative error is {}", relative);
    return actual == earlier ? "" : "a gap of the output has changed";
  }

  const FftTrial& trial_;
  FftArray from_, to_;
  FftPlan plan_;
  std::unique_ptr<Buffer> before_, after_;
};

std::string textOf(const FftSide& side) {
  return fmt::format("layout {} strides {} callback {}", static_cast<int>(side.layout), side.strides,
                     static_cast<int>(side.callback));
}

}  // namespace

FftPlan::FftPlan(const Sizes& lengths, cl_context context) {
  checkCl(clfftCreateDefaultPlan(&handle_, context, static_cast<clfftDim>(lengths.size()), lengths.data()),
          "clfftCreateDefaultPlan");
}

testing::AssertionResult agreesWithFftw(const FftTrial& trial) {
  const std::string fault = FftRun(trial).fault();
  if (fault.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format(
             "{}: lengths {}, batch {}, from {} to {}, location {}, direction {}, precision {}", fault, trial.lengths,
             trial.batch, textOf(trial.input), textOf(trial.output), static_cast<int>(trial.location),
             static_cast<int>(trial.direction), static_cast<int>(trial.precision));
}

}  // namespace clf::test
