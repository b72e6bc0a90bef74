#include "mpi/mpi_transport.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "base/error.hpp"
#include "clfilter/mpi_types.h"
#include "mpi/status.hpp"

namespace clf {
namespace {

/// Collective calls work on copies, which need not be large.
constexpr std::size_t mostCopiedBytes = 1 << 20;

/// Calls `use(first, count)` for chunks of at most so many bytes.
template <typename T, typename Use>
void inParts(std::span<T> items, std::size_t mostBytes, const Use& use) {
  while (!items.empty()) {
    const std::size_t count = std::min(items.size(), mostBytes / sizeof(T));
    use(items.data(), static_cast<int>(count));
    items = items.subspan(count);
  }
}

/// Calls `start(request)`, and keeps the request unless that fails.
template <typename Start>
void addRequest(std::vector<MPI_Request>& requests, std::string_view call, const Start& start) {
  const int code = start(&requests.emplace_back(MPI_REQUEST_NULL));
  if (code != MPI_SUCCESS) requests.pop_back();
  checkMpi(code, call);
}

int threadLevel() {
  int level = MPI_THREAD_SINGLE;
  checkMpi(MPI_Query_thread(&level), "MPI_Query_thread");
  return level;
}

}  // namespace

MpiTransport::~MpiTransport() {
  const bool isAbandoned = alarm_ && alarm_->hasSounded();
  alarm_.reset();
  if (isAbandoned) {
    static_cast<void>(operands_.release());
  } else if (own_ != MPI_COMM_NULL && isMpiRunning()) {
    if (unit_ != MPI_DATATYPE_NULL) MPI_Type_free(&unit_);
    MPI_Comm_free(&own_);
  }
}

void MpiTransport::open() {
  const auto version = fmt::format("{}.{}.{}", CLFILTER_VERSION_MAJOR, CLFILTER_VERSION_MINOR, CLFILTER_VERSION_PATCH);
  if (version != clfilterVersion()) {
    fail(Status::Unsupported, "clfilter_mpi {} needs clfilter of the same version, not {}", version, clfilterVersion());
  }
  if (!isMpiRunning()) reject("MPI is not running; this call belongs between MPI_Init and MPI_Finalize");
  int isMainThread = 0;
  checkMpi(MPI_Is_thread_main(&isMainThread), "MPI_Is_thread_main");
  if (isMainThread == 0 && threadLevel() < MPI_THREAD_SERIALIZED) {
    reject(
        "only the thread that initialised MPI may make this call, unless MPI_Init_thread gave MPI_THREAD_SERIALIZED or "
        "more");
  }
  if (alarm_) return;
  if (given_ == MPI_COMM_NULL) reject("the communicator is MPI_COMM_NULL");
  int joinsTwoGroups = 0;
  checkMpi(MPI_Comm_test_inter(given_, &joinsTwoGroups), "MPI_Comm_test_inter");
  if (joinsTwoGroups != 0) reject("the communicator joins two groups; MPI_Intercomm_merge makes one of them");
  checkMpi(MPI_Comm_dup(given_, &own_), "MPI_Comm_dup");
  alarm_ = std::make_shared<Alarm>(own_);
}

bool MpiTransport::allowsThreads() const { return threadLevel() >= MPI_THREAD_FUNNELED; }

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
  node->alarm_ = alarm_;
  return node;
}

template <typename Start>
void MpiTransport::runCollective(std::string_view call, const Start& start) {
  alarm_->check();
  if (!operands_) operands_ = std::make_unique<Operands>();
  MPI_Request request = MPI_REQUEST_NULL;
  int code = start(&request);
  if (code == MPI_SUCCESS) code = alarm_->wait(request);
  if (code != MPI_SUCCESS) alarm_->raise(mpiFailed, failureText(code, call));
  alarm_->check();
}

void MpiTransport::broadcast(std::span<std::byte> bytes, int root) {
  inParts(bytes, std::min(messageBytes_, mostCopiedBytes), [&](std::byte* first, int count) {
    runCollective("MPI_Ibcast", [&](MPI_Request* request) {
      operands_->received.assign(first, first + count);
      return MPI_Ibcast(operands_->received.data(), count, MPI_BYTE, root, own_, request);
    });
    std::ranges::copy(operands_->received, first);
  });
}

void MpiTransport::gather(std::span<const std::byte> own, std::span<std::byte> all) {
  const auto count = static_cast<int>(own.size());
  runCollective("MPI_Iallgather", [&](MPI_Request* request) {
    operands_->sent.assign(own.begin(), own.end());
    operands_->received.resize(all.size());
    return MPI_Iallgather(operands_->sent.data(), count, MPI_BYTE, operands_->received.data(), count, MPI_BYTE, own_,
                          request);
  });
  std::ranges::copy(operands_->received, all.begin());
}

void MpiTransport::combine(std::span<double> numbers, bool least) {
  inParts(numbers, std::min(messageBytes_, mostCopiedBytes), [&](double* first, int count) {
    const auto bytes = std::as_writable_bytes(std::span(first, static_cast<std::size_t>(count)));
    runCollective("MPI_Iallreduce", [&](MPI_Request* request) {
      operands_->received.assign(bytes.begin(), bytes.end());
      return MPI_Iallreduce(MPI_IN_PLACE, operands_->received.data(), count, MPI_DOUBLE, least ? MPI_MIN : MPI_SUM,
                            own_, request);
    });
    std::ranges::copy(operands_->received, bytes.begin());
  });
}

void MpiTransport::allToAll(const Bundle& sent, const Bundle& received) {
  if (unit_ == MPI_DATATYPE_NULL) {
    checkMpi(MPI_Type_contiguous(Bundle::unit, MPI_BYTE, &unit_), "MPI_Type_contiguous");
    checkMpi(MPI_Type_commit(&unit_), "MPI_Type_commit");
  }
  runCollective("MPI_Ialltoallv", [&](MPI_Request* request) {
    std::vector<int>& numbers = operands_->numbers;
    numbers.clear();
    for (const std::span<const int> units : {sent.units, received.units}) {
      numbers.insert(numbers.end(), units.begin(), units.end());
      std::exclusive_scan(units.begin(), units.end(), std::back_inserter(numbers), 0);
    }
    const auto list = [&](std::size_t k) { return &numbers[k * sent.units.size()]; };
    return MPI_Ialltoallv(sent.data, list(0), list(1), unit_, received.data, list(2), list(3), unit_, own_, request);
  });
}

/// Waits for each, whatever happens to the others, and keeps only those that have not ended. Gives the first failure.
int MpiTransport::waitForEach(std::vector<MPI_Request>& requests) noexcept {
  int first = MPI_SUCCESS;
  for (MPI_Request& request : requests) {
    const int code = alarm_->wait(request);
    if (first == MPI_SUCCESS) first = code;
  }
  std::erase(requests, MPI_REQUEST_NULL);
  return first;
}

void MpiTransport::startReceiving(const std::vector<Message>& messages) {
  for (const Message& message : messages) {
    inParts(message.bytes, messageBytes_, [&](std::byte* first, int count) {
      addRequest(receives_, "MPI_Irecv", [&](MPI_Request* request) {
        return MPI_Irecv(first, count, MPI_BYTE, message.peer, 0, own_, request);
      });
    });
  }
}

void MpiTransport::send(const std::vector<Message>& messages) {
  try {
    for (const Message& message : messages) {
      inParts(message.bytes, messageBytes_, [&](std::byte* first, int count) {
        // A synchronous send ends only once it is matched, so none is in flight when a receive is withdrawn.
        addRequest(sends_, "MPI_Issend", [&](MPI_Request* request) {
          return MPI_Issend(first, count, MPI_BYTE, message.peer, 0, own_, request);
        });
      });
    }
  } catch (...) {
    static_cast<void>(waitForEach(sends_));
    throw;
  }
  const int code = waitForEach(sends_);
  static_cast<void>(waitForEach(sends_));  // A wait that fails may leave its send under way.
  checkMpi(code, "MPI_Waitany");
  alarm_->check();
}

void MpiTransport::finishReceiving() {
  checkMpi(waitForEach(receives_), "MPI_Waitany");
  alarm_->check();
}

bool MpiTransport::endMessages() noexcept {
  // Without its withdrawal, a receive might be waited for in vain.
  const auto lost = std::erase_if(receives_, [](MPI_Request request) { return MPI_Cancel(&request) != MPI_SUCCESS; });
  static_cast<void>(waitForEach(receives_));
  return lost == 0 && receives_.empty() && sends_.empty() && !alarm_->hasSounded();
}

}  // namespace clf
