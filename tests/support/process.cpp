#include "support/process.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <system_error>
#include <utility>

namespace clf::test {
namespace {

constexpr const char* childMarker = "CLFILTER_TEST_CHILD";

// Some OpenCL loaders cut this list short in place, which would hide platforms from a child.
constexpr const char* driverList = "OCL_ICD_FILENAMES";
const std::string driversAtStart = std::getenv(driverList) != nullptr ? std::getenv(driverList) : "";

std::vector<std::string> childEnvironment(Environment changes) {
  if (!driversAtStart.empty()) changes.try_emplace(driverList, driversAtStart);
  changes[childMarker] = "1";
  std::vector<std::string> entries;
  for (const auto& [name, value] : changes) entries.emplace_back(name + "=") += value;
  for (char** inherited = environ; *inherited; ++inherited) {
    const std::string entry = *inherited;
    // GoogleTest's own variables would shard or repeat a child's tests.
    if (!entry.starts_with("GTEST_") && !changes.contains(entry.substr(0, entry.find('=')))) entries.push_back(entry);
  }
  return entries;
}

std::vector<char*> nullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t index = 0; index < strings.size(); ++index) pointers[index] = strings[index].data();
  return pointers;
}

}  // namespace

Process::Process(std::vector<std::string> command, const Environment& environment) {
  std::vector<std::string> variables = childEnvironment(environment);
  const std::string out = captures_ / "out", err = captures_ / "err";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, S_IRUSR | S_IWUSR);
  const int error = posix_spawnp(&id_, command.at(0).c_str(), &actions, nullptr, nullTerminated(command).data(),
                                 nullTerminated(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
}

Process::~Process() {
  if (id_ == 0) return;
  kill();
  reap();
}

void Process::kill(int signal) const {
  if (id_ != 0) ::kill(id_, signal);
}

int Process::reap() noexcept {
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
  id_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

ProcessResult Process::wait() { return {reap(), readFile(captures_ / "out"), readFile(captures_ / "err")}; }

ProcessResult runProcess(std::vector<std::string> command, const Environment& environment) {
  return Process(std::move(command), environment).wait();
}

std::vector<std::string> rerunCommand(const std::string& filter) {
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  const std::string tests = filter.empty() ? std::string(test->test_suite_name()) + "." + test->name() : filter;
  return {std::filesystem::read_symlink("/proc/self/exe"), "--gtest_filter=" + tests};
}

ProcessResult rerunAsChild(const Environment& environment) { return runProcess(rerunCommand(), environment); }

bool isChild() { return std::getenv(childMarker) != nullptr; }

long residentBytes() {
  long total = 0, resident = 0;
  std::istringstream(readFile("/proc/self/statm")) >> total >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace clf::test
