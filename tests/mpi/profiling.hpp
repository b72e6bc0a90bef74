// Stands between the library and MPI, by MPI's profiling interface.
#pragma once

#include <mpi.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace clf::test {

/// Makes calls of one function on this rank return an error.
struct MpiFault {
  std::string function;
  int spared = 0;  ///< So many of its calls succeed first.
  int times = 1;
  bool onlyOfHalos = false;  ///< For a wait.
};

/// What this rank has seen since the last `mpiTrace() = {}`.
struct MpiTrace {
  std::vector<MpiFault> faults{};
  std::optional<int> threadLevel{};      ///< Replaces the one that MPI gave.
  std::vector<int> sentBytes{};          ///< Of each message.
  std::vector<int> exchangedUnits{};     ///< What it has sent in each all-to-all.
  std::set<MPI_Request> openMessages{};  ///< Halos that have started, and that no wait has ended.
  int failures = 0;
};

/// While it lives, this rank works between two waits only when no other does, and so finds what they have compiled.
class TakingTurns {
 public:
  TakingTurns();
  TakingTurns(const TakingTurns&) = delete;
  TakingTurns& operator=(const TakingTurns&) = delete;
  ~TakingTurns();
};

[[nodiscard]] MpiTrace& mpiTrace();

}  // namespace clf::test
