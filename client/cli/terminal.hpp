// What a person sees and can do during long work.
#pragma once

#include <chrono>

namespace clf::client {

/// On standard error, if that is a terminal and the work takes a while. It is wiped at the end of the scope.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double done);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_ = Clock::now(), nextDrawing_ = start_ + std::chrono::milliseconds(500);
  bool drawn_ = false;
};

/// Holds the first SIGINT, SIGTERM or SIGHUP back until the end of the scope, so that work can clean up.
class Interruptible {
 public:
  Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();

  [[nodiscard]] static bool wasInterrupted();
};

}  // namespace clf::client
