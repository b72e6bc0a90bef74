#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "tiling/host_array.hpp"
#include "tiling/tile_loop.hpp"
#include "tiling/totals.hpp"

namespace clf {

/// Carries a run's reductions from phase to phase: the totals of one phase at a time, and the arrays that they become.
class Merger {
 public:
  /// The most that it holds for these phases.
  [[nodiscard]] static std::int64_t bytes(std::span<const Phase> phases);

  /// The phase must last until `finish`.
  void begin(const Phase& phase);
  /// Safe from many threads.
  void add(const FinishedTile& tile);
  [[nodiscard]] std::deque<Totals>& totals() { return totals_; }
  void finish();
  /// Forgets the arrays, for another run of the same phases.
  void clear() {
    totals_.clear();
    arrays_.clear();
    memory_.clear();
  }

  /// What an earlier phase has made, by the array's number.
  [[nodiscard]] const HostArray& array(std::size_t number) const { return arrays_.at(number); }

 private:
  const Phase* phase_ = nullptr;
  std::mutex adding_;
  std::deque<Totals> totals_;
  std::deque<std::vector<std::byte>> memory_;
  std::map<std::size_t, HostArray> arrays_;
};

}  // namespace clf
