#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "distributed/slab_course.hpp"
#include "tiling/phases.hpp"

namespace clf {

/// A block of an array that goes between this rank and another. It lies without gaps in the memory for messages.
struct Parcel {
  int peer = 0;
  std::size_t array = 0;
  Block block;
  Layout layout;
  std::int64_t offset = 0;

  [[nodiscard]] HostBlock in(std::byte* messages) const { return {block, View::filling(messages + offset, layout)}; }
  [[nodiscard]] Message message(std::byte* messages) const {
    return {peer, {messages + offset, static_cast<std::size_t>(spannedBytes(layout))}};
  }
};

/// One side of an all-to-all.
struct Shipment {
  std::vector<Parcel> parcels;
  std::int64_t offset = 0;
  std::vector<int> units;  ///< As in a Bundle.

  [[nodiscard]] Bundle in(std::byte* messages) const { return {messages + offset, units}; }
};

/// One rank's work in a phase of a step. Every rank works out the others' needs too, so no message has to ask for data.
struct Share {
  /// Slices of the phase's domain that are computed in one go.
  struct Portion {
    Interval slices;              ///< In a transpose there may be none.
    Shipment sent{}, received{};  ///< The results of this portion of each rank, in a transpose.
  };

  /// A transpose goes in portions of about `portionBytes`, so that one travels while the next is computed.
  Share(const SlabCourse& course, std::size_t stepIndex, Phase ownPhase, std::size_t rank, std::int64_t portionBytes);

  /// The numbers of the arrays in the course. A read has none if it is of a merged array.
  [[nodiscard]] std::optional<std::size_t> arrayRead(std::size_t array) const;
  [[nodiscard]] std::size_t arrayWritten(std::size_t result) const { return step.outputs[phase.outputs[result]]; }
  [[nodiscard]] Block blockOf(const Portion& portion) const { return slicesOf(phase.domain, axis, portion.slices); }

  const Rounds::Step& step;
  Phase phase;
  Dim axis;
  /// The halos, which travel before the work. Sends of one block have the same offset.
  std::vector<Parcel> sends, receives;
  bool hasHalos = false;    ///< On any rank.
  bool transposes = false;  ///< Its results go to other ranks.
  std::vector<Portion> portions;
  bool hasInterior = false;  ///< The first portion needs no halo.
  std::int64_t messageBytes = 0;
};

}  // namespace clf
