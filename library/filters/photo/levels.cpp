#include <limits>

#include "filters/photo/colour.hpp"

// The filters that map each sample by a histogram of its image.
namespace clf {
namespace {

constexpr double topBin = 65535;

/// Each sample's bin, and the counts of the bins.
struct Levels {
  NodeId bins = 0, counts = 0;
};

Levels countLevels(const Call& call) {
  Dataflow& flow = call.flow;
  Shape shape = call.shape();
  if (shape[Y] * shape[X] > std::numeric_limits<std::uint32_t>::max()) {
    reject("an image has {} pixels, more than a 32-bit count holds", shape[Y] * shape[X]);
  }
  const Formula samples = samplesOf(call);
  const bool byChannel = call.parameters.text("histogram") == "channel";
  const Formula counted = byChannel ? samples : lumaOf(grayOrRgbOf(samples, call.alpha));
  const auto binsOf = [&](const Formula& values) {
    return flow.convert(floor(values * values.constant(topBin / call.white) + 0.5).node(), Type::U16);
  };

  // Samples that span their type are their own bins: those of u8 lie in every 257th, which gives the same map.
  const Type type = flow[call.input()].type;
  const bool spansType = (type == Type::U8 || type == Type::U16) && call.white == traits(type).highest;
  const bool mixes = !byChannel && countColours(shape, call.alpha) > 1;
  const bool ownBins = spansType && !(mixes && type == Type::U8);
  const NodeId bins = ownBins ? call.input() : binsOf(samples);
  const NodeId countedBins = mixes ? binsOf(counted) : byChannel || !call.alpha ? bins : flow.channel(bins, 0);

  const Histogram histogram{{{false, false, true, true, false}, true}, 0, traits(flow[bins].type).highest + 1};
  shape[Y] = 1;
  shape[X] = static_cast<std::int64_t>(histogram.high);
  shape[Channel] = counted.shape()[Channel];
  const NodeId mask = isInteger(type) ? flow.literal(1) : (!isnan(counted)).node();
  return {bins, flow.add(histogram, {countedBins, mask}, Type::U32, shape)};
}

Formula lookUp(Dataflow& flow, NodeId table, NodeId index) {
  Shape rows = flow[table].shape;
  rows[X] = 1;
  return {flow, flow.add(Lookup{}, {table, index}, flow[table].type, broadcast(rows, flow[index].shape))};
}

/// A sample stays as it is if it is NaN, or if its image has no map.
NodeId mappedUnless(const Call& call, const Formula& lacksMap, const Formula& share) {
  const Formula samples = samplesOf(call);
  const Formula stays = isInteger(call.flow[call.input()].type) ? lacksMap : lacksMap || isnan(samples);
  return withInputAlpha(call, select(stays, samples, share * samples.constant(call.white)));
}

NodeId lowerEqualize(const Call& call) {
  Dataflow& flow = call.flow;
  const auto [bins, counts] = countLevels(call);
  const Formula share = lookUp(flow, flow.add(Cumulative{}, {counts}, flow.working(), flow[counts].shape), bins);
  return mappedUnless(call, isnan(share), share);
}

NodeId lowerContrastStretch(const Call& call) {
  Dataflow& flow = call.flow;
  const Cumulative cuts{Cumulative::Reading::Ends, call.parameters.number("low"), call.parameters.number("high")};
  if (cuts.low + cuts.high >= 1)
    reject("low and high are shares of the pixels, and must sum to less than 1, not {}", cuts.low + cuts.high);
  const auto [bins, counts] = countLevels(call);
  Shape shape = flow[counts].shape;
  shape[X] = 2;
  const NodeId ends = flow.add(cuts, {counts}, flow.working(), shape);
  const auto end = [&](double which) { return lookUp(flow, ends, flow.convert(flow.literal(which), Type::U8)); };
  const Formula lowest = end(0), span = end(1) - lowest, above = Formula(flow, bins) - lowest;
  const Formula share = above * elementary(call, "quotient", {Formula(flow, flow.literal(1)), span});
  return mappedUnless(call, span == 0, select(above >= span, 1, max(share, 0)));
}

ParameterSpec histogramParameter() {
  return {.name = "histogram",
          .form = Form::Word,
          .help = "One map for all colours, from the Rec. 709 luma of gray or RGB; or one for each channel.",
          .fallback = "luma",
          .words = {"luma", "channel"}};
}

ParameterSpec shareParameter(std::string_view name, std::string_view help) {
  return {.name = name, .help = help, .fallback = Numbers{0}, .lowest = 0, .highest = 1};
}

}  // namespace

Filter equalizeFilter() {
  return {.name = "equalize",
          .help =
              "Maps each sample to the share of its image's pixels, of those above bin 0, that lie in or below its "
              "bin. There are 65536 bins over 0..1. Keeps alpha, NaN, and an image that is all in bin 0.",
          .parameters = {histogramParameter()},
          .lower = lowerEqualize};
}

Filter contrastStretchFilter() {
  return {.name = "contrast_stretch",
          .help =
              "Stretches each image, in 65536 bins over 0..1, from its lowest to its highest bin once shares of the "
              "pixels are cut off. Limits the result to 0..1. Keeps alpha, NaN, and an image whose two ends meet.",
          .parameters = {shareParameter("low", "The share of the pixels that is cut off the dark end."),
                         shareParameter("high", "The share of the pixels that is cut off the bright end."),
                         histogramParameter()},
          .lower = lowerContrastStretch};
}

}  // namespace clf
