#include "mpi/profiling.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <numeric>
#include <string_view>
#include <utility>

namespace clf::test {

MpiTrace& mpiTrace() {
  static MpiTrace trace;
  return trace;
}

namespace {

/// The file whose lock is the turn, or -1.
int turnFile = -1;

bool failsNow(std::string_view function, bool isOfHalo = true) {
  for (MpiFault& fault : mpiTrace().faults) {
    if (fault.function != function || (fault.onlyOfHalos && !isOfHalo) || fault.spared-- > 0 || fault.times-- <= 0)
      continue;
    ++mpiTrace().failures;
    return true;
  }
  return false;
}

}  // namespace

// The launcher's folder under /proc is one that just these ranks share.
TakingTurns::TakingTurns() { turnFile = open(fmt::format("/proc/{}", getppid()).c_str(), O_RDONLY | O_CLOEXEC); }

TakingTurns::~TakingTurns() { close(std::exchange(turnFile, -1)); }

}  // namespace clf::test

using clf::test::failsNow;
using clf::test::mpiTrace;
using clf::test::turnFile;

int MPI_Irecv(void* buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Request* request) {
  const bool isHalo = source != MPI_ANY_SOURCE;
  if (failsNow("MPI_Irecv", isHalo)) return MPI_ERR_OTHER;
  const int code = PMPI_Irecv(buf, count, datatype, source, tag, comm, request);
  if (isHalo) mpiTrace().openMessages.insert(*request);
  return code;
}

int MPI_Issend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request* request) {
  if (failsNow("MPI_Issend")) return MPI_ERR_OTHER;
  mpiTrace().sentBytes.push_back(count);
  const int code = PMPI_Issend(buf, count, datatype, dest, tag, comm, request);
  mpiTrace().openMessages.insert(*request);
  return code;
}

/// It sleeps, and so leaves the processor to the ranks that work.
int MPI_Waitany(int count, MPI_Request* array_of_requests, int* index, MPI_Status* status) {
  if (failsNow("MPI_Waitany", mpiTrace().openMessages.contains(*array_of_requests))) return MPI_ERR_OTHER;
  MPI_Request first = *array_of_requests;
  if (turnFile >= 0) flock(turnFile, LOCK_UN);
  int code = MPI_SUCCESS;
  for (int done = 0, tries = 0; code == MPI_SUCCESS && done == 0; ++tries) {
    if (tries > 8) usleep(tries > 40 ? 2000 : 50);
    code = PMPI_Testany(count, array_of_requests, index, &done, status);
  }
  if (turnFile >= 0) flock(turnFile, LOCK_EX);
  if (*array_of_requests == MPI_REQUEST_NULL) mpiTrace().openMessages.erase(first);
  return code;
}

int MPI_Cancel(MPI_Request* request) { return failsNow("MPI_Cancel") ? MPI_ERR_OTHER : PMPI_Cancel(request); }

int MPI_Iallreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op, MPI_Comm comm,
                   MPI_Request* request) {
  if (failsNow("MPI_Iallreduce")) return MPI_ERR_OTHER;
  return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
}

int MPI_Ialltoallv(const void* sendbuf, const int* sendcounts, const int* sdispls, MPI_Datatype sendtype, void* recvbuf,
                   const int* recvcounts, const int* rdispls, MPI_Datatype recvtype, MPI_Comm comm,
                   MPI_Request* request) {
  if (failsNow("MPI_Ialltoallv")) return MPI_ERR_OTHER;
  int ranks = 0;
  MPI_Comm_size(comm, &ranks);
  mpiTrace().exchangedUnits.push_back(std::reduce(sendcounts, sendcounts + ranks));
  return PMPI_Ialltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm, request);
}

int MPI_Query_thread(int* provided) {
  const int code = PMPI_Query_thread(provided);
  *provided = mpiTrace().threadLevel.value_or(*provided);
  return code;
}
