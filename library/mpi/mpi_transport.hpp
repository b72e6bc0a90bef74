#pragma once

#include <mpi.h>

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "distributed/transport.hpp"
#include "mpi/alarm.hpp"

namespace clf {

/// Works on a duplicate of the communicator, so that its messages cannot meet the caller's. Its collective calls are
/// the nonblocking ones, so that an alarm ends the wait for them.
class MpiTransport final : public Transport {
 public:
  /// MPI counts in `int`, so what is longer than `messageBytes` goes in parts.
  explicit MpiTransport(MPI_Comm comm, std::size_t messageBytes = std::size_t{1} << 30)
      : given_(comm), messageBytes_(messageBytes) {}
  MpiTransport(const MpiTransport&) = delete;
  MpiTransport& operator=(const MpiTransport&) = delete;
  ~MpiTransport() override;

  void open() override;
  [[nodiscard]] bool allowsThreads() const override;

  [[nodiscard]] int rank() const override;
  [[nodiscard]] int ranks() const override;
  [[nodiscard]] std::unique_ptr<Transport> node() override;

  void broadcast(std::span<std::byte> bytes, int root) override;
  void gather(std::span<const std::byte> own, std::span<std::byte> all) override;
  void combine(std::span<double> numbers, bool least) override;
  void allToAll(const Bundle& sent, const Bundle& received) override;

  void startReceiving(const std::vector<Message>& messages) override;
  void send(const std::vector<Message>& messages) override;
  void finishReceiving() override;
  [[nodiscard]] bool endMessages() noexcept override;

  [[noreturn]] void abandon(Status status, std::string_view message) override { alarm_->raise(status, message); }

 private:
  /// What MPI uses during a collective call. One that was abandoned never ends, so this is then never freed.
  struct Operands {
    std::vector<std::byte> sent, received;
    std::vector<int> numbers;
  };

  /// Calls `start(request)` and waits. A failure raises the alarm.
  template <typename Start>
  void runCollective(std::string_view call, const Start& start);
  [[nodiscard]] int waitForEach(std::vector<MPI_Request>& requests) noexcept;

  MPI_Comm given_, own_ = MPI_COMM_NULL;
  std::size_t messageBytes_;
  MPI_Datatype unit_ = MPI_DATATYPE_NULL;  ///< Of a Bundle.
  std::vector<MPI_Request> receives_, sends_;
  std::shared_ptr<Alarm> alarm_;
  std::unique_ptr<Operands> operands_;
};

}  // namespace clf
