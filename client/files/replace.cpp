#include "files/replace.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <utility>

#include "support/refuse.hpp"

namespace clf::client {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded, const char* action) {
  if (!succeeded) refuse("cannot {}: {}", action, std::strerror(errno));
}

fs::path destinationOf(const std::string& path) { return fs::weakly_canonical(fs::absolute(path)); }

mode_t permissionsFor(const fs::path& destination) {
  struct stat existing {};
  if (stat(destination.c_str(), &existing) == 0) return existing.st_mode & 0777U;
  const mode_t mask = umask(0);
  umask(mask);
  return 0666U & ~mask;
}

}  // namespace

Draft::Draft(const std::string& path)
    : destination_(destinationOf(path)),
      path_(fs::path(destination_).parent_path() / ".clfilter-XXXXXX"),
      file_(mkstemp(path_.data())) {
  require(file_ >= 0, "write in its directory");
  std::signal(SIGXFSZ, SIG_IGN);  // past a size limit, fail and clean up instead of dying
}

Draft::~Draft() {
  if (file_ >= 0) close(file_);
  if (!path_.empty()) unlink(path_.c_str());
}

void Draft::write(std::size_t offset, std::span<const std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written = pwrite(file_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (written < 0 && errno == EINTR) continue;
    require(written > 0, "write");
    done += static_cast<std::size_t>(written);
  }
}

void Draft::commit() {
  fchmod(file_, permissionsFor(destination_));  // some file systems have no permissions
  require(fsync(file_) == 0 && close(std::exchange(file_, -1)) == 0, "write");
  require(std::rename(path_.c_str(), destination_.c_str()) == 0, "put the file in place");
  path_.clear();
}

void checkReplaceable(const std::string& path) {
  const fs::path destination = destinationOf(path);
  if (fs::exists(destination)) {
    if (!fs::is_regular_file(destination)) refuse("it exists and is not a regular file");
    require(access(destination.c_str(), W_OK) == 0, "replace it");
  }
  const Draft trial(path);
}

bool isSameFile(const std::string& first, const std::string& second) {
  const auto place = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  return place(first) == place(second);
}

void replaceFile(const std::string& path, std::span<const std::byte> contents) {
  Draft draft(path);
  draft.write(0, contents);
  draft.commit();
}

}  // namespace clf::client
