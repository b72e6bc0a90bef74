#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clf::test {

[[nodiscard]] std::string readFile(const std::string& path);
void writeFile(const std::string& path, std::string_view contents);

/// A new directory, removed with all that it holds.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] const std::string& path() const { return path_; }
  /// The path of an entry.
  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ + "/" + name; }
  /// The names of its entries, or of those of a folder in it, sorted.
  [[nodiscard]] std::vector<std::string> entries(const std::string& folder = "") const;

 private:
  std::string path_;
};

}  // namespace clf::test
