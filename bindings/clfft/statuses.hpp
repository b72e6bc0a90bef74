#pragma once

#include <clFFT.h>

#include "base/error.hpp"
#include "runtime/last_error.hpp"

namespace clf::clfft {

/// For `fail`. clFFT's own numbers lie apart from clfilter's.
[[nodiscard]] constexpr Status refusal(clfftStatus status) { return static_cast<Status>(status); }

/// Throws the failure of a call of clfilter.
void check(clfilterStatus status);

[[nodiscard]] clfftStatus translated(clfilterStatus status);

/// The body of a C function.
template <typename Body>
[[nodiscard]] clfftStatus quietly(const Body& body) noexcept {
  return translated(guarded(body));
}

/// clFFT has no call that gives a cause or a compiler's log, so standard error must serve.
void printFailure(const char* call) noexcept;

/// The body of a C function whose status alone would not tell what is wrong.
template <typename Body>
[[nodiscard]] clfftStatus loudly(const char* call, const Body& body) noexcept {
  const clfftStatus status = quietly(body);
  if (status != CLFFT_SUCCESS) printFailure(call);
  return status;
}

template <typename T>
[[nodiscard]] T& pointee(T* pointer) {
  if (pointer == nullptr) fail(refusal(CLFFT_INVALID_HOST_PTR), "a pointer is NULL");
  return *pointer;
}

}  // namespace clf::clfft
