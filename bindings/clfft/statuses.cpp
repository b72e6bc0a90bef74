#include "statuses.hpp"

#include <cstdio>

namespace clf::clfft {

void check(clfilterStatus status) {
  if (status != CLFILTER_SUCCESS) throw Error(static_cast<Status>(status), clfilterLastError());
}

clfftStatus translated(clfilterStatus status) {
  switch (status) {
    case CLFILTER_DEVICE_MISMATCH:
      return CLFFT_DEVICE_MISMATCH;
    case CLFILTER_CONTEXT_MISMATCH:
      return CLFFT_INVALID_CONTEXT;
    case CLFILTER_DEVICE_NO_DOUBLE:
      return CLFFT_DEVICE_NO_DOUBLE;
    case CLFILTER_BUFFER_TOO_SMALL:
      return CLFFT_INVALID_BUFFER_SIZE;
    case CLFILTER_BUFFER_OVERLAP:
      return CLFFT_MEM_COPY_OVERLAP;
    case CLFILTER_INVALID_PARAMETER:
      return CLFFT_INVALID_ARG_VALUE;
    case CLFILTER_BUILD_FAILED:
      return CLFFT_BUILD_PROGRAM_FAILURE;
    case CLFILTER_UNSUPPORTED:
      return CLFFT_NOTIMPLEMENTED;
    default:
      return status > 0 && status < CLFFT_BUGCHECK ? CLFFT_BUGCHECK : static_cast<clfftStatus>(status);
  }
}

void printFailure(const char* call) noexcept { std::fprintf(stderr, "%s (clfilter): %s\n", call, lastError()); }

}  // namespace clf::clfft
