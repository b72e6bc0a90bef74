// The getters and setters.

#include "properties.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "plan.hpp"
#include "statuses.hpp"

namespace clf::clfft {
namespace {

std::size_t axesOf(clfftDim dim) {
  if (dim < CLFFT_1D || dim > CLFFT_3D) fail(refusal(CLFFT_NOTIMPLEMENTED), "a transform has 1 to 3 axes");
  return dim;
}

std::vector<std::size_t> readList(clfftDim dim, const std::size_t* list) {
  const std::size_t* const first = &pointee(list);
  return {first, first + axesOf(dim)};
}

void returnList(const std::vector<std::size_t>& list, clfftDim dim, std::size_t* destination) {
  std::size_t* const first = &pointee(destination);
  if (static_cast<std::size_t>(dim) > list.size()) fail(refusal(CLFFT_INVALID_ARG_INDEX), "the plan has fewer axes");
  std::copy_n(list.begin(), axesOf(dim), first);
}

/// These enums begin at 1.
template <typename Enum>
Enum below(Enum end, Enum value) {
  if (value < 1 || value >= end) reject("no such constant");
  return value;
}

double Properties::*scaleOf(clfftDirection direction) {
  if (direction != CLFFT_FORWARD && direction != CLFFT_BACKWARD) reject("no such direction");
  return direction == CLFFT_FORWARD ? &Properties::forwardScale : &Properties::backwardScale;
}

template <typename Getter>
clfftStatus get(clfftPlanHandle plan, const Getter& getter) {
  return quietly([&] { getter(livePlan(plan)->properties()); });
}

clfftStatus set(clfftPlanHandle plan, const std::function<void(Properties&)>& setter) {
  return quietly([&] { livePlan(plan)->change(setter); });
}

bool isIdentifier(std::string_view name) {
  const auto fits = [](unsigned char each) { return std::isalnum(each) != 0 || each == '_'; };
  return !name.empty() && std::ranges::all_of(name, fits);
}

}  // namespace

std::vector<std::size_t> readLengths(clfftDim dim, const std::size_t* lengths) {
  std::vector<std::size_t> list = readList(dim, lengths);
  if (std::ranges::count(list, 0) > 0) reject("a length is 0");
  return list;
}

Properties defaultProperties(clfftDim dim, const std::size_t* lengths) {
  Properties properties{.lengths = readLengths(dim, lengths)};
  std::size_t elements = 1;
  for (const std::size_t length : properties.lengths) {
    properties.input.strides.push_back(elements);
    elements *= length;
  }
  properties.input.distance = elements;
  properties.output = properties.input;
  properties.backwardScale = 1 / static_cast<double>(elements);
  return properties;
}

}  // namespace clf::clfft

using namespace clf;
using namespace clf::clfft;

clfftStatus clfftGetPlanContext(clfftPlanHandle plan, cl_context* context) {
  return quietly([&] { pointee(context) = livePlan(plan)->context(); });
}

clfftStatus clfftGetPlanPrecision(clfftPlanHandle plan, clfftPrecision* precision) {
  return get(plan, [&](const Properties& all) { pointee(precision) = all.precision; });
}

clfftStatus clfftSetPlanPrecision(clfftPlanHandle plan, clfftPrecision precision) {
  return set(plan, [&](Properties& all) {
    all.precision = below(ENDPRECISION, precision);
    if (precision > CLFFT_DOUBLE) fail(refusal(CLFFT_NOTIMPLEMENTED), "there is no fast precision");
  });
}

clfftStatus clfftGetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float* scale) {
  return get(plan, [&](const Properties& all) { pointee(scale) = static_cast<cl_float>(all.*scaleOf(direction)); });
}

clfftStatus clfftSetPlanScale(clfftPlanHandle plan, clfftDirection direction, cl_float scale) {
  return set(plan, [&](Properties& all) { all.*scaleOf(direction) = scale; });
}

clfftStatus clfftGetPlanBatchSize(clfftPlanHandle plan, size_t* batch) {
  return get(plan, [&](const Properties& all) { pointee(batch) = all.batch; });
}

clfftStatus clfftSetPlanBatchSize(clfftPlanHandle plan, size_t batch) {
  return set(plan, [&](Properties& all) { all.batch = batch; });
}

clfftStatus clfftGetPlanDim(clfftPlanHandle plan, clfftDim* dim, cl_uint* numAxes) {
  return get(plan, [&](const Properties& all) {
    pointee(numAxes) = static_cast<cl_uint>(all.lengths.size());
    pointee(dim) = static_cast<clfftDim>(all.lengths.size());
  });
}

clfftStatus clfftSetPlanDim(clfftPlanHandle plan, clfftDim dim) {
  return set(plan, [&](Properties& all) {
    for (auto* list : {&all.lengths, &all.input.strides, &all.output.strides}) list->resize(axesOf(dim));
  });
}

clfftStatus clfftGetPlanLength(clfftPlanHandle plan, clfftDim dim, size_t* lengths) {
  return get(plan, [&](const Properties& all) { returnList(all.lengths, dim, lengths); });
}

clfftStatus clfftSetPlanLength(clfftPlanHandle plan, clfftDim dim, const size_t* lengths) {
  return set(plan, [&](Properties& all) { all.lengths = readLengths(dim, lengths); });
}

clfftStatus clfftGetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return get(plan, [&](const Properties& all) { returnList(all.input.strides, dim, strides); });
}

clfftStatus clfftSetPlanInStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return set(plan, [&](Properties& all) { all.input.strides = readList(dim, strides); });
}

clfftStatus clfftGetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return get(plan, [&](const Properties& all) { returnList(all.output.strides, dim, strides); });
}

clfftStatus clfftSetPlanOutStride(clfftPlanHandle plan, clfftDim dim, size_t* strides) {
  return set(plan, [&](Properties& all) { all.output.strides = readList(dim, strides); });
}

clfftStatus clfftGetPlanDistance(clfftPlanHandle plan, size_t* input, size_t* output) {
  return get(plan, [&](const Properties& all) {
    pointee(input) = all.input.distance;
    pointee(output) = all.output.distance;
  });
}

clfftStatus clfftSetPlanDistance(clfftPlanHandle plan, size_t input, size_t output) {
  return set(plan, [&](Properties& all) {
    all.input.distance = input;
    all.output.distance = output;
  });
}

clfftStatus clfftGetLayout(clfftPlanHandle plan, clfftLayout* input, clfftLayout* output) {
  return get(plan, [&](const Properties& all) {
    pointee(input) = all.input.layout;
    pointee(output) = all.output.layout;
  });
}

clfftStatus clfftSetLayout(clfftPlanHandle plan, clfftLayout input, clfftLayout output) {
  return set(plan, [&](Properties& all) {
    all.input.layout = below(ENDLAYOUT, input);
    all.output.layout = below(ENDLAYOUT, output);
    if (all.input.isReal() != all.output.isHermitian() || all.input.isHermitian() != all.output.isReal())
      fail(refusal(CLFFT_NOTIMPLEMENTED), "real data pairs with Hermitian data");
  });
}

clfftStatus clfftGetResultLocation(clfftPlanHandle plan, clfftResultLocation* location) {
  return get(plan, [&](const Properties& all) { pointee(location) = all.location; });
}

clfftStatus clfftSetResultLocation(clfftPlanHandle plan, clfftResultLocation location) {
  return set(plan, [&](Properties& all) { all.location = below(ENDPLACE, location); });
}

clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed* transposed) {
  return get(plan, [&](const Properties& all) { pointee(transposed) = all.transposed; });
}

clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle plan, clfftResultTransposed transposed) {
  return set(plan, [&](Properties& all) { all.transposed = below(ENDTRANSPOSED, transposed); });
}

clfftStatus clfftSetPlanCallback(clfftPlanHandle plan, const char* name, const char* source, int localBytes,
                                 clfftCallbackType type, cl_mem* userData, int numUserData) {
  return set(plan, [&](Properties& all) {
    if (name == nullptr || source == nullptr || !isIdentifier(name)) reject("a callback needs a name and a source");
    if (type != PRECALLBACK && type != POSTCALLBACK) reject("no such type of callback");
    if (numUserData > 1) fail(refusal(CLFFT_NOTIMPLEMENTED), "a callback takes one buffer of user data");
    (type == PRECALLBACK ? all.input : all.output).callback = std::make_shared<const Callback>(
        Callback{type, name, source, static_cast<std::size_t>(std::max(localBytes, 0)),
                 cl::Buffer(userData != nullptr && numUserData == 1 ? *userData : nullptr, true)});
  });
}
