#include "copiers.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <thread>

#include "errors.hpp"

namespace clf::python {
namespace {

constexpr std::size_t pieceBytes = std::size_t{128} << 10, mostThreads = 10;
/// Longer than the pause between two chunks of a transfer.
constexpr std::chrono::microseconds wakefulness{300};

}  // namespace

class Copiers::Work {
 public:
  void share(std::span<const std::byte> from, std::byte* to, std::size_t pieces) {
    from_ = from;
    to_ = to;
    unfinished_ = pieces;
    {
      const std::scoped_lock lock(mutex_);
      unclaimed_ = pieces;
    }
    changed_.notify_all();
    copyPieces();
    while (unfinished_ > 0) std::this_thread::yield();
  }

  void help() {
    using Clock = std::chrono::steady_clock;
    while (!hasEnded_) {
      copyPieces();
      const Clock::time_point drowsy = Clock::now() + wakefulness;
      while (unclaimed_ == 0 && Clock::now() < drowsy) std::this_thread::yield();
      if (unclaimed_ > 0) continue;
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return unclaimed_ > 0 || hasEnded_; });
    }
  }

  void end() {
    const std::scoped_lock lock(mutex_);
    hasEnded_ = true;
    changed_.notify_all();
  }

 private:
  void copyPieces() {
    for (std::size_t left = unclaimed_; left > 0; left = unclaimed_) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      const std::size_t start = (left - 1) * pieceBytes;
      const std::span piece = from_.subspan(start, std::min(pieceBytes, from_.size() - start));
      std::memcpy(to_ + start, piece.data(), piece.size());
      --unfinished_;
    }
  }

  // Only a thread that has claimed a piece may read these two.
  std::span<const std::byte> from_;
  std::byte* to_ = nullptr;
  std::atomic<std::size_t> unclaimed_ = 0, unfinished_ = 0;
  std::atomic<bool> hasEnded_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
};

Copiers::Copiers() : work_(std::make_shared<Work>()) {}

Copiers::~Copiers() {
  if (!isForkedChild()) work_->end();
}

void Copiers::copy(std::span<const std::byte> from, std::byte* to) {
  static const std::size_t cores = std::thread::hardware_concurrency();
  const std::size_t pieces = (from.size() + pieceBytes - 1) / pieceBytes;
  // A forked child could not join them.
  for (; threads_ < std::min({pieces, cores, mostThreads}); ++threads_) std::thread(&Work::help, work_).detach();
  work_->share(from, to, pieces);
}

}  // namespace clf::python
