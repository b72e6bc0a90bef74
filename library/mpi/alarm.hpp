#pragma once

#include <mpi.h>

#include <array>
#include <memory>
#include <string_view>

#include "base/error.hpp"

namespace clf {

/// Tells all ranks of a failure that they cannot agree on, such as that of a collective call. Each rank keeps a receive
/// open for it, and waits for nothing without watching that.
class Alarm {
 public:
  /// The communicator must outlive it. It takes the tag 1 there.
  explicit Alarm(MPI_Comm comm);
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm();

  [[nodiscard]] bool hasSounded() const { return cause_ != nullptr; }
  /// Fails with the cause, if it has sounded.
  void check() const;
  /// Fails with this cause, or with an earlier one.
  [[noreturn]] void raise(Status status, std::string_view message);

  /// Waits until the request has ended or the alarm has sounded, and returns MPI's code.
  [[nodiscard]] int wait(MPI_Request& request) noexcept;

 private:
  /// It is short, so that MPI sends it without waiting for the receiver.
  struct Cause {
    Status status{};
    std::array<char, 252> message{};
  };

  MPI_Comm comm_;
  Cause own_;
  std::unique_ptr<Cause> received_ = std::make_unique<Cause>();
  const Cause* cause_ = nullptr;  ///< One of those.
  MPI_Request watch_ = MPI_REQUEST_NULL;
};

}  // namespace clf
