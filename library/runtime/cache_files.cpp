#include "runtime/cache_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace clf {

std::string readStart(const std::string& path, std::size_t bytes) {
  std::string content(bytes, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(content.data(), static_cast<std::streamsize>(bytes));
  content.resize(static_cast<std::size_t>(file.gcount()));
  return content;
}

void makePrivateDirectory(const std::string& directory) {
  std::error_code ignored;
  if (std::filesystem::create_directories(directory, ignored)) {
    std::filesystem::permissions(directory, std::filesystem::perms::owner_all, ignored);
  }
}

bool writeByRename(const std::string& path, std::string_view content) {
  std::string draft = std::string(path).append(draftSuffix);
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0) return false;
  const bool written = write(file, content.data(), content.size()) == std::ssize(content);
  const bool done = close(file) == 0 && written && std::rename(draft.c_str(), path.c_str()) == 0;
  if (!done) unlink(draft.c_str());
  return done;
}

}  // namespace clf
