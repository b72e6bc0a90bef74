#pragma once

#include <sys/types.h>

#include <csignal>
#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace clf::test {

/// Variables that a child gets on top of this process's.
using Environment = std::map<std::string, std::string>;

struct ProcessResult {
  int status = 0;  ///< The exit status, or 128 plus the number of the signal that ended it.
  std::string out, err;
};

/// A running child, started without a shell. One that nobody waited for is killed at the end of the scope.
class Process {
 public:
  explicit Process(std::vector<std::string> command, const Environment& environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void kill(int signal = SIGKILL) const;
  ProcessResult wait();

 private:
  int reap() noexcept;

  TemporaryDirectory captures_;
  pid_t id_ = 0;
};

[[nodiscard]] ProcessResult runProcess(std::vector<std::string> command, const Environment& environment = {});

/// The command that runs the matching tests of this executable, by default the current test, as a child.
[[nodiscard]] std::vector<std::string> rerunCommand(const std::string& filter = "");

/// Runs the current test again in a new process, where `isChild` is true.
[[nodiscard]] ProcessResult rerunAsChild(const Environment& environment = {});

/// Whether a test started this process.
[[nodiscard]] bool isChild();

/// Of this process.
[[nodiscard]] long residentBytes();

}  // namespace clf::test
