#include "runtime/last_error.hpp"

#include <array>
#include <new>
#include <string_view>

#include "runtime/opencl.hpp"
#include "runtime/status.hpp"

namespace clf {
namespace {

/// An array needs neither memory to report that there is none, nor a destructor that could run before a late call.
thread_local std::array<char, 16384> lastMessage{};

clfilterStatus record(clfilterStatus status, std::string_view message) {
  lastMessage[message.copy(lastMessage.data(), lastMessage.size() - 1)] = '\0';
  return status;
}

void rethrowAsOurs() {
  try {
    throw;
  } catch (const cl::Error& error) {
    failCall(error.err(), error.what());
  }
}

}  // namespace

clfilterStatus recordFailure() noexcept {
  try {
    rethrowAsOurs();
  } catch (const Error& error) {
    return record(static_cast<clfilterStatus>(error.status()), error.what());
  } catch (const std::bad_alloc&) {
    return record(CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return record(CLFILTER_INTERNAL_ERROR, error.what());
  } catch (...) {
    record(CLFILTER_INTERNAL_ERROR, "an exception of unknown type");
  }
  return CLFILTER_INTERNAL_ERROR;
}

const char* lastError() noexcept { return lastMessage.data(); }

}  // namespace clf
