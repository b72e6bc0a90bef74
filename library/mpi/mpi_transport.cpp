#include "mpi/mpi_transport.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "clfilter/mpi_types.h"
#include "graph/error.hpp"

namespace clf {
namespace {

/// Reached only if the communicator's error handler returns.
void checkMpi(int code, std::string_view call) {
  if (code == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  fail(Status{CLFILTER_MPI_FAILED}, "{} failed: {}", call, text.data());
}

/// Calls `use(first, count)` for stretches of at most so many bytes.
template <typename T, typename Use>
void inParts(std::span<T> items, std::size_t mostBytes, const Use& use) {
  while (!items.empty()) {
    const std::size_t count = std::min(items.size(), mostBytes / sizeof(T));
    use(items.data(), static_cast<int>(count));
    items = items.subspan(count);
  }
}

/// Withdraws the messages that have not ended, since their memory is about to be freed.
struct Requests {
  std::vector<MPI_Request> list;

  ~Requests() {
    for (MPI_Request& request : list) {
      if (request != MPI_REQUEST_NULL && MPI_Cancel(&request) == MPI_SUCCESS) MPI_Request_free(&request);
    }
  }
  MPI_Request* next() { return &list.emplace_back(MPI_REQUEST_NULL); }
};

}  // namespace

MpiTransport::~MpiTransport() {
  if (own_ != MPI_COMM_NULL) MPI_Comm_free(&own_);
}

void MpiTransport::open() {
  const auto version = fmt::format("{}.{}.{}", CLFILTER_VERSION_MAJOR, CLFILTER_VERSION_MINOR, CLFILTER_VERSION_PATCH);
  if (version != clfilterVersion()) {
    fail(Status::Unsupported, "clfilter_mpi {} needs clfilter of the same version, not {}", version, clfilterVersion());
  }
  int initialised = 0, finalised = 0, joinsTwoGroups = 0;
  MPI_Initialized(&initialised);
  MPI_Finalized(&finalised);
  if (initialised == 0 || finalised != 0)
    reject("MPI is not running; this call belongs between MPI_Init and MPI_Finalize");
  if (given_ == MPI_COMM_NULL) reject("the communicator is MPI_COMM_NULL");
  checkMpi(MPI_Comm_test_inter(given_, &joinsTwoGroups), "MPI_Comm_test_inter");
  if (joinsTwoGroups != 0) reject("the communicator joins two groups; MPI_Intercomm_merge makes one of them");
  checkMpi(MPI_Comm_dup(given_, &own_), "MPI_Comm_dup");
}

int MpiTransport::rank() const {
  int rank = 0;
  checkMpi(MPI_Comm_rank(own_, &rank), "MPI_Comm_rank");
  return rank;
}

int MpiTransport::ranks() const {
  int ranks = 0;
  checkMpi(MPI_Comm_size(own_, &ranks), "MPI_Comm_size");
  return ranks;
}

std::unique_ptr<Transport> MpiTransport::node() {
  auto node = std::make_unique<MpiTransport>(MPI_COMM_NULL, messageBytes_);
  checkMpi(MPI_Comm_split_type(own_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node->own_), "MPI_Comm_split_type");
  return node;
}

void MpiTransport::broadcast(std::span<std::byte> bytes, int root) {
  inParts(bytes, messageBytes_,
          [&](std::byte* first, int count) { checkMpi(MPI_Bcast(first, count, MPI_BYTE, root, own_), "MPI_Bcast"); });
}

void MpiTransport::gather(std::span<const std::byte> own, std::span<std::byte> all) {
  const auto count = static_cast<int>(own.size());
  checkMpi(MPI_Allgather(own.data(), count, MPI_BYTE, all.data(), count, MPI_BYTE, own_), "MPI_Allgather");
}

void MpiTransport::combine(std::span<double> numbers, bool least) {
  inParts(numbers, messageBytes_, [&](double* first, int count) {
    checkMpi(MPI_Allreduce(MPI_IN_PLACE, first, count, MPI_DOUBLE, least ? MPI_MIN : MPI_SUM, own_), "MPI_Allreduce");
  });
}

void MpiTransport::exchange(const std::vector<Message>& sends, const std::vector<Message>& receives) {
  Requests requests;
  for (const Message& message : receives) {
    inParts(message.bytes, messageBytes_, [&](std::byte* first, int count) {
      checkMpi(MPI_Irecv(first, count, MPI_BYTE, message.peer, 0, own_, requests.next()), "MPI_Irecv");
    });
  }
  for (const Message& message : sends) {
    inParts(message.bytes, messageBytes_, [&](std::byte* first, int count) {
      checkMpi(MPI_Isend(first, count, MPI_BYTE, message.peer, 0, own_, requests.next()), "MPI_Isend");
    });
  }
  checkMpi(MPI_Waitall(static_cast<int>(requests.list.size()), requests.list.data(), MPI_STATUSES_IGNORE),
           "MPI_Waitall");
}

}  // namespace clf
