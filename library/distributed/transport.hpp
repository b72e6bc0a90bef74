#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace clf {

struct Message {
  int peer = 0;
  std::span<std::byte> bytes;
};

/// One rank's side of an all-to-all: a part for each rank, in their order and without gaps.
struct Bundle {
  /// MPI counts in `int`, so the sizes are in units of so many bytes.
  static constexpr int unit = 512;

  std::byte* data = nullptr;
  std::span<const int> units;
};

/// What the ranks of a run need of MPI, which this library does not link. All ranks make the same calls in the same
/// order, on the thread that began the run. Sizes have no limit.
class Transport {
 public:
  /// Begins each call. It is apart from construction so that its failure becomes a status like any other.
  virtual void open() = 0;
  virtual ~Transport() = default;
  /// Whether other threads may work while this one calls MPI.
  [[nodiscard]] virtual bool allowsThreads() const = 0;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int ranks() const = 0;
  /// Of the ranks that share this one's memory. It is open.
  [[nodiscard]] virtual std::unique_ptr<Transport> node() = 0;

  virtual void broadcast(std::span<std::byte> bytes, int root) = 0;
  /// `all` receives every rank's few bytes, in the order of the ranks.
  virtual void gather(std::span<const std::byte> own, std::span<std::byte> all) = 0;
  /// Replaces each number by its minimum or its sum over the ranks.
  virtual void combine(std::span<double> numbers, bool least) = 0;
  virtual void allToAll(const Bundle& sent, const Bundle& received) = 0;

  // These are not collective. Messages between two ranks match in their order.

  virtual void startReceiving(const std::vector<Message>& messages) = 0;
  /// Starts all at once. When it returns or fails, each that it started has met its receive.
  virtual void send(const std::vector<Message>& messages) = 0;
  virtual void finishReceiving() = 0;
  /// Withdraws the messages that a failure has left, and waits for that. False if MPI may still use their memory.
  [[nodiscard]] virtual bool endMessages() noexcept = 0;

  /// Raises the alarm: whatever any rank waits for, now or later, fails with this error, as this call does. Only the
  /// first alarm counts.
  [[noreturn]] virtual void abandon(Status status, std::string_view message) = 0;
};

}  // namespace clf
