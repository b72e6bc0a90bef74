#pragma once

#include "clfilter/clfilter.h"

namespace clf {

/// Keeps the message of the exception being handled as this thread's last error, and returns its status.
[[nodiscard]] clfilterStatus recordFailure() noexcept;

[[nodiscard]] const char* lastError() noexcept;

/// Runs a body from which no exception may escape, such as that of a C function.
template <typename Body>
[[nodiscard]] clfilterStatus guarded(const Body& body) noexcept {
  try {
    body();
    return CLFILTER_SUCCESS;
  } catch (...) {
    return recordFailure();
  }
}

}  // namespace clf
