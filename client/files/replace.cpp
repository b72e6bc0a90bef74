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

/// Removed again unless it is committed.
class Draft {
 public:
  explicit Draft(const fs::path& directory) : path_(directory / ".clfilter-XXXXXX"), file_(mkstemp(path_.data())) {
    require(file_ >= 0, "write in its directory");
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (file_ >= 0) close(file_);
    if (!path_.empty()) unlink(path_.c_str());
  }

  void append(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(file_, bytes.data(), bytes.size());
      if (written < 0 && errno == EINTR) continue;
      require(written > 0, "write");
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
  }

  void commit(const fs::path& destination) {
    fchmod(file_, permissionsFor(destination));  // some file systems have no permissions
    require(fsync(file_) == 0 && close(std::exchange(file_, -1)) == 0, "write");
    require(std::rename(path_.c_str(), destination.c_str()) == 0, "put the file in place");
    path_.clear();
  }

 private:
  std::string path_;
  int file_;
};

}  // namespace

void checkReplaceable(const std::string& path) {
  const fs::path destination = destinationOf(path);
  if (fs::exists(destination)) {
    if (!fs::is_regular_file(destination)) refuse("it exists and is not a regular file");
    require(access(destination.c_str(), W_OK) == 0, "replace it");
  }
  const Draft trial(destination.parent_path());
}

bool isSameFile(const std::string& first, const std::string& second) {
  const auto place = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  return place(first) == place(second);
}

void replaceFile(const std::string& path, std::initializer_list<std::span<const std::byte>> parts) {
  std::signal(SIGXFSZ, SIG_IGN);  // past a size limit, fail and clean up instead of dying
  const fs::path destination = destinationOf(path);
  Draft draft(destination.parent_path());
  for (const auto& part : parts) draft.append(part);
  draft.commit(destination);
}

}  // namespace clf::client
