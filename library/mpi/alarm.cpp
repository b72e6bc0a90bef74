#include "mpi/alarm.hpp"

#include "mpi/status.hpp"

namespace clf {
namespace {

constexpr int alarmTag = 1;

}  // namespace

Alarm::Alarm(MPI_Comm comm) : comm_(comm) {
  const int code = MPI_Irecv(received_.get(), sizeof(Cause), MPI_BYTE, MPI_ANY_SOURCE, alarmTag, comm_, &watch_);
  if (code != MPI_SUCCESS) raise(mpiFailed, failureText(code, "MPI_Irecv"));
}

Alarm::~Alarm() {
  if (watch_ == MPI_REQUEST_NULL || !isMpiRunning()) return;
  // Memory that MPI may still use is never freed.
  if (MPI_Cancel(&watch_) != MPI_SUCCESS || MPI_Wait(&watch_, MPI_STATUS_IGNORE) != MPI_SUCCESS)
    static_cast<void>(received_.release());
}

void Alarm::check() const {
  if (hasSounded()) throw Error(cause_->status, cause_->message.data());
}

void Alarm::raise(Status status, std::string_view message) {
  check();
  int rank = 0, ranks = 0;
  MPI_Comm_rank(comm_, &rank);
  MPI_Comm_size(comm_, &ranks);
  own_.status = status;
  fmt::format_to_n(own_.message.data(), own_.message.size() - 1, "rank {}: {}", rank, message);
  cause_ = &own_;
  for (int other = 0; other < ranks; ++other) {
    if (other != rank) MPI_Send(&own_, sizeof(own_), MPI_BYTE, other, alarmTag, comm_);
  }
  throw Error(status, own_.message.data());
}

int Alarm::wait(MPI_Request& request) noexcept {
  if (hasSounded()) return MPI_SUCCESS;
  std::array requests{request, watch_};
  int ended = 0;
  const int code = MPI_Waitany(static_cast<int>(requests.size()), requests.data(), &ended, MPI_STATUS_IGNORE);
  request = requests.front();
  watch_ = requests.back();
  if (watch_ == MPI_REQUEST_NULL) cause_ = received_.get();
  return code;
}

}  // namespace clf
