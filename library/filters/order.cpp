#include "ops/order/order.hpp"

#include <limits>

#include "filters/axes.hpp"

namespace clf {
namespace {

ParameterSpec lineAxisParameter() {
  return axisParameter("The dimension. Without it: the slowest of z, y and x that the input has.");
}

bool runsAlongChannels(const Parameters& given) { return given.has("axis") && given.text("axis") == "c"; }

/// Ranks are the argsort of an argsort, whose indices sort much faster in 32 bits.
NodeId shortKeys(const Call& call) {
  const auto* earlier = call.flow[call.input()].primitive.getIf<Sort>();
  const bool areShort = earlier != nullptr && earlier->givesIndices &&
                        call.shape()[earlier->axis] <= std::numeric_limits<std::int32_t>::max();
  return areShort ? call.flow.convert(call.input(), Type::I32) : call.input();
}

NodeId lowerSort(const Call& call, bool givesIndices) {
  const Type type = call.flow[call.input()].type;
  if (isComplex(type)) reject("the values are {}, which have no order", traits(type).name);
  return call.flow.add(Sort{{readAxis(call)}, givesIndices}, {givesIndices ? shortKeys(call) : call.input()},
                       givesIndices ? Type::I64 : type, call.shape());
}

NodeId lowerCumsum(const Call& call) {
  Dataflow& flow = call.flow;
  const Type from = flow[call.input()].type;
  const Type ofIntegers = traits(from).lowest < 0 ? Type::I64 : Type::U64;
  const Type type = isInteger(from) ? ofIntegers : isComplex(from) ? flow.workingComplex() : flow.working();
  return flow.add(Cumsum{{readAxis(call)}}, {flow.convert(call.input(), type)}, type, call.shape());
}

}  // namespace

Filter sortFilter() {
  return {.name = "sort",
          .help = "Puts each line along a dimension into rising order, with NaN last. Exact in the input's type.",
          .parameters = {lineAxisParameter()},
          .lower = [](const Call& call) { return lowerSort(call, false); },
          .movesAlpha = runsAlongChannels};
}

Filter argsortFilter() {
  return {.name = "argsort",
          .help =
              "The i64 indices that sort each line along a dimension. Equal values keep their order, and NaN comes "
              "last.",
          .parameters = {lineAxisParameter()},
          .lower = [](const Call& call) { return lowerSort(call, true); },
          .movesAlpha = runsAlongChannels};
}

Filter cumsumFilter() {
  return {.name = "cumsum",
          .help =
              "The running sums along a dimension, each of which includes its own element. An integer type gives "
              "exact sums as i64, or as u64 if it has no sign; they wrap round at the end of that type.",
          .parameters = {lineAxisParameter()},
          .lower = lowerCumsum,
          .movesAlpha = runsAlongChannels};
}

}  // namespace clf
