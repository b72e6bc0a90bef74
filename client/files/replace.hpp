#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace clf::client {

/// Refuses now what `replaceFile` would refuse after the work.
void checkReplaceable(const std::string& path);

/// Whether two paths, which need not exist, lead to one place.
[[nodiscard]] bool isSameFile(const std::string& first, const std::string& second);

/// Is written beside a file and then renamed, so that the file is either whole or as it was. Links and permissions
/// stay. It is removed again unless it is committed.
class Draft {
 public:
  explicit Draft(const std::string& path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  /// Safe from many threads.
  void write(std::size_t offset, std::span<const std::byte> bytes) const;
  void commit();
  /// For other processes to write to.
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string destination_, path_;
  int file_;
};

/// Through a draft.
void replaceFile(const std::string& path, std::span<const std::byte> contents);

}  // namespace clf::client
