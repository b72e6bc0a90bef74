#include "distributed/agreement.hpp"

#include <string>

#include "runtime/last_error.hpp"

namespace clf {
void together(Transport& transport, const std::function<void()>& step) {
  const clfilterStatus own = guarded(step);
  double lowest = own == CLFILTER_SUCCESS ? transport.ranks() : transport.rank();
  transport.combine({&lowest, 1}, true);
  const auto failed = static_cast<int>(lowest);
  if (failed == transport.ranks()) return;
  const auto status = static_cast<Status>(broadcastValue(transport, own, failed));
  const std::string message = broadcastList(transport, std::string(lastError()), failed);
  throw SharedError(status, fmt::format("rank {}: {}", failed, message));
}

void withAlarm(Transport& transport, const std::function<void()>& call) {
  try {
    call();
  } catch (const SharedError&) {
    throw;
  } catch (...) {
    const auto status = static_cast<Status>(recordFailure());
    transport.abandon(status, lastError());
  }
}

}  // namespace clf
