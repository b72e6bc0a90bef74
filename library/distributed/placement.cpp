#include "distributed/placement.hpp"

#include <algorithm>
#include <numeric>

#include "distributed/agreement.hpp"
#include "distributed/fingerprint.hpp"

namespace clf {
namespace {

/// Gives each slice to just one of the ranks that hold it. `missing` becomes the first slices that none holds.
Division withoutOverlaps(const Division& held, Interval& missing) {
  std::vector<std::size_t> ranks(held.size());
  std::iota(ranks.begin(), ranks.end(), 0);
  std::ranges::stable_sort(ranks, {}, [&](std::size_t rank) { return held[rank].begin; });
  Division served(held.size());
  for (const std::size_t rank : ranks) {
    if (held[rank].end <= missing.begin) continue;
    if (held[rank].begin > missing.begin) {
      missing.end = held[rank].begin;
      break;
    }
    served[rank] = {missing.begin, held[rank].end};
    missing.begin = held[rank].end;
  }
  return served;
}

/// An array that each rank has whole or not at all lies along any axis, so it takes that of the others.
void alignWholeArrays(std::vector<Placement>& arrays) {
  const auto isCut = [](const Placement& array) {
    return std::ranges::any_of(array.held, [&](Interval own) { return own.size() > 0 && own.size() < array.length(); });
  };
  const auto cut = std::ranges::find_if(arrays, isCut);
  const Dim axis = (cut != arrays.end() ? *cut : arrays.front()).axis;
  for (Placement& array : arrays) {
    if (isCut(array)) continue;
    array.axis = axis;
    for (Interval& own : array.held) own.end = own.size() > 0 ? array.length() : 0;
  }
}

}  // namespace

bool Placement::isShared() const {
  return !served.empty() && std::ranges::none_of(held, [&](Interval own) { return own.size() == length(); });
}

bool Placement::isEverywhere() const {
  return std::ranges::all_of(held, [&](Interval own) { return own.size() == length(); });
}

Layout givenLayout(const Graph& graph, std::size_t array) {
  const std::size_t inputs = graph.inputs().size();
  return array < inputs ? graph.valueLayout(graph.inputs()[array]) : graph.outputLayout(array - inputs);
}

std::string givenRole(const Graph& graph, std::size_t array) {
  const std::size_t inputs = graph.inputs().size();
  return array < inputs ? fmt::format("input {}", array) : fmt::format("output {}", array - inputs);
}

std::vector<Placement> gatherPlacements(Transport& transport, const Graph& graph, std::span<const Dim> axes,
                                        std::span<const Interval> own) {
  const std::size_t fingerprint = fingerprintOf(graph, axes);
  const bool samePlan = broadcastValue(transport, fingerprint, 0) == fingerprint;
  together(transport, [&] {
    if (!samePlan) reject("its plan or axis is not that of rank 0; every rank's plan describes the same whole arrays");
  });
  std::vector<Interval> all(own.size() * static_cast<std::size_t>(transport.ranks()));
  transport.gather(std::as_bytes(own), std::as_writable_bytes(std::span(all)));
  std::vector<Placement> arrays;
  together(transport, [&] {
    for (const Dim axis : axes) arrays.push_back({givenLayout(graph, arrays.size()), axis});
    for (std::size_t index = 0; index < all.size(); ++index) arrays[index % own.size()].held.push_back(all[index]);
    alignWholeArrays(arrays);
    for (std::size_t array = 0; array < arrays.size(); ++array) {
      Interval missing{0, arrays[array].length()};
      arrays[array].served = withoutOverlaps(arrays[array].held, missing);
      if (missing.size() == 0) continue;
      if (array < graph.inputs().size())
        reject("no rank holds slices {} to {} of input {}", missing.begin, missing.end - 1, array);
      arrays[array].served.clear();
    }
  });
  return arrays;
}

Division evenDivision(std::int64_t length, std::size_t ranks) {
  Division even;
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    const Interval part = evenPart(length, static_cast<std::int64_t>(rank), static_cast<std::int64_t>(ranks));
    even.push_back(part.size() > 0 ? part : Interval{});
  }
  return even;
}

Placement placeLike(std::span<const Placement> given, const Layout& layout, Dim axis) {
  const auto model = std::ranges::find_if(given, [&](const Placement& array) {
    return array.axis == axis && array.length() == layout.shape[axis] && array.isShared();
  });
  const Division division =
      model != given.end() ? model->served : evenDivision(layout.shape[axis], given.front().held.size());
  return {layout, axis, division, division};
}

}  // namespace clf
