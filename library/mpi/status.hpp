#pragma once

#include <mpi.h>

#include <array>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "clfilter/mpi_types.h"

namespace clf {

inline constexpr Status mpiFailed{CLFILTER_MPI_FAILED};

[[nodiscard]] inline std::string failureText(int code, std::string_view call) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  return fmt::format("{} failed: {}", call, text.data());
}

/// It fails only if the communicator's error handler returns.
inline void checkMpi(int code, std::string_view call) {
  if (code != MPI_SUCCESS) throw Error(mpiFailed, failureText(code, call));
}

[[nodiscard]] inline bool isMpiRunning() {
  int initialised = 0, finalised = 0;
  MPI_Initialized(&initialised);
  MPI_Finalized(&finalised);
  return initialised != 0 && finalised == 0;
}

}  // namespace clf
